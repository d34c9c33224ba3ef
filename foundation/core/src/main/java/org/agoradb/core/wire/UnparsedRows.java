package org.agoradb.core.wire;

import com.google.common.io.ByteStreams;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.BindableService;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a request's repeated field of rows as {@link EncodedRow}s. Within a message they stand among its unknown fields,
 * under the field's own number, so on the wire nothing is different and either end may know nothing of this.
 */
public final class UnparsedRows {
    /** A smaller request is parsed whole, which is quicker for a few rows. */
    private static final int LEAST_BYTES = 32 << 10;

    private UnparsedRows() {}

    /** What a sender sets as a message's unknown fields, in place of setting the field. */
    public static UnknownFieldSet asField(int field, List<List<@Nullable Object>> rows) {
        return fieldOf(
                field, rows.stream().map(row -> EncodedRow.of(row).bytes()).toList());
    }

    /** A field's rows, whether they were parsed or not. */
    public static List<List<@Nullable Object>> in(Message message, int field, List<Row> parsed) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        parsed.forEach(row -> rows.add(ValueCodec.decodeRow(row)));
        message.getUnknownFields()
                .getField(field)
                .getLengthDelimitedList()
                .forEach(row -> rows.add(new EncodedRow(row.toByteArray())));
        return rows;
    }

    /** The service, with one method's requests left unparsed at the end of a path of field numbers. */
    public static BindableService serving(
            BindableService service, MethodDescriptor<?, ?> method, Message request, Integer... path) {
        ServerServiceDefinition usual = service.bindService();
        ServerServiceDefinition.Builder changed =
                ServerServiceDefinition.builder(usual.getServiceDescriptor().getName());
        for (ServerMethodDefinition<?, ?> each : usual.getMethods()) {
            if (each.getMethodDescriptor().equals(method)) {
                changed.addMethod(sparing(each, request, List.of(path)));
            } else {
                changed.addMethod(each);
            }
        }
        return changed::build;
    }

    private static <Q, A> ServerMethodDefinition<Q, A> sparing(
            ServerMethodDefinition<Q, A> definition, Message request, List<Integer> path) {
        MethodDescriptor<Q, A> method = definition.getMethodDescriptor();
        MethodDescriptor.Marshaller<Q> requests = new MethodDescriptor.Marshaller<>() {
            @Override
            public InputStream stream(Q value) {
                return method.streamRequest(value);
            }

            @Override
            @SuppressWarnings("unchecked")
            public Q parse(InputStream stream) {
                try {
                    if (!(stream instanceof KnownLength) || stream.available() < LEAST_BYTES) {
                        return method.parseRequest(stream);
                    }
                    byte[] bytes = new byte[stream.available()];
                    ByteStreams.readFully(stream, bytes);
                    return (Q) parseAround(request, UnsafeByteOperations.unsafeWrap(bytes), path);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        return ServerMethodDefinition.create(
                method.toBuilder(requests, method.getResponseMarshaller()).build(), definition.getServerCallHandler());
    }

    private static Message parseAround(Message prototype, ByteString bytes, List<Integer> path) throws IOException {
        CodedInputStream in = bytes.newCodedInput();
        in.enableAliasing(true);
        UnknownFieldSet all = UnknownFieldSet.parseFrom(in);
        int number = path.get(0);
        List<ByteString> parts = all.getField(number).getLengthDelimitedList();
        Message.Builder message = prototype
                .newBuilderForType()
                .mergeFrom(all.toBuilder().clearField(number).build().toByteString());
        if (path.size() == 1) {
            return message.setUnknownFields(fieldOf(number, parts)).build();
        }
        FieldDescriptor field = prototype.getDescriptorForType().findFieldByNumber(number);
        for (ByteString part : parts) {
            Message inner = parseAround(
                    message.newBuilderForField(field).getDefaultInstanceForType(), part, path.subList(1, path.size()));
            message = field.isRepeated() ? message.addRepeatedField(field, inner) : message.setField(field, inner);
        }
        return message.build();
    }

    private static UnknownFieldSet fieldOf(int number, List<ByteString> rows) {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
        rows.forEach(field::addLengthDelimited);
        return UnknownFieldSet.newBuilder().addField(number, field.build()).build();
    }
}
