package org.agoradb.storage;

import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.Optional;

/** One module's small durable records, by name. A change is on disk when its method returns. */
public interface Records {
    Optional<ByteString> get(String name);

    Map<String, ByteString> all();

    void put(String name, ByteString value);

    void remove(String name);
}
