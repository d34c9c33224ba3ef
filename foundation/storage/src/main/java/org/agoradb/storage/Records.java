package org.agoradb.storage;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.error.Problem;

/** One module's small durable records, by name. A change is on disk when its method returns. */
public interface Records {
    Optional<ByteString> get(String name);

    Map<String, ByteString> all();

    void put(String name, ByteString value);

    void remove(String name);

    /** Reads a record that holds a message. */
    static <T> T parse(Parser<T> parser, ByteString record) {
        try {
            return parser.parseFrom(record);
        } catch (InvalidProtocolBufferException e) {
            throw Problem.STORAGE_FAILED.with("a stored record is damaged").causedBy(e);
        }
    }
}
