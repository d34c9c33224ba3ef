package org.agoradb.core.wire;

import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Micros;
import org.agoradb.proto.DecimalValue;
import org.agoradb.proto.Row;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Row} as its bytes, from which a value is decoded each time that it is asked for. As messages, a load's rows
 * would be dozens of objects each, made and taken apart again at every hop.
 */
public final class EncodedRow extends AbstractList<@Nullable Object> implements RandomAccess {
    private static final int VALUE = tag(Row.VALUES_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    private static final int INTEGER = tag(Value.INTEGER_FIELD_NUMBER, WireFormat.WIRETYPE_VARINT);
    private static final int DATE = tag(Value.DATE_FIELD_NUMBER, WireFormat.WIRETYPE_VARINT);
    private static final int TIMESTAMP = tag(Value.TIMESTAMP_FIELD_NUMBER, WireFormat.WIRETYPE_VARINT);
    private static final int TEXT = tag(Value.TEXT_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    private static final int DECIMAL = tag(Value.DECIMAL_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    private static final int UNSCALED = tag(DecimalValue.UNSCALED_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    private static final int SCALE = tag(DecimalValue.SCALE_FIELD_NUMBER, WireFormat.WIRETYPE_VARINT);

    private final byte[] bytes;

    /** Each value's offset and length, in turn. */
    private final int[] spans;

    private final int size;

    /** The array must not change afterwards. */
    public EncodedRow(byte[] bytes) {
        int[] found = new int[32];
        int next = 0;
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes);
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (tag == VALUE) {
                    found = Ints.ensureCapacity(found, next + 2, next);
                    found[next + 1] = in.readRawVarint32();
                    found[next] = in.getTotalBytesRead();
                    in.skipRawBytes(found[next + 1]);
                    next += 2;
                } else {
                    in.skipField(tag);
                }
            }
        } catch (IOException e) {
            throw malformed(e);
        }
        this.bytes = bytes;
        this.spans = found;
        this.size = next / 2;
    }

    /** The same values, encoded unless they are already. */
    public static EncodedRow of(List<? extends @Nullable Object> values) {
        return values instanceof EncodedRow row
                ? row
                : new EncodedRow(ValueCodec.encodeRow(values).toByteArray());
    }

    public ByteString bytes() {
        return UnsafeByteOperations.unsafeWrap(bytes);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object get(int position) {
        int offset = spans[2 * Objects.checkIndex(position, size)];
        int length = spans[2 * position + 1];
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes, offset, length);
            Object common = readCommon(in);
            return in.isAtEnd() && (common != null || length == 0)
                    ? common
                    : ValueCodec.decode(Value.parser().parseFrom(bytes, offset, length));
        } catch (IOException | NumberFormatException | DateTimeException e) {
            throw malformed(e);
        }
    }

    public boolean isNull(int position) {
        return spans[2 * Objects.checkIndex(position, size) + 1] == 0;
    }

    /** Reads the commonest kinds of value without making a message of them, and gives null for any other. */
    private static @Nullable Object readCommon(CodedInputStream in) throws IOException {
        int tag = in.readTag();
        if (tag == INTEGER) {
            return in.readSInt64();
        } else if (tag == TEXT) {
            return in.readStringRequireUtf8();
        } else if (tag == TIMESTAMP) {
            return Micros.toTimestamp(in.readSInt64());
        } else if (tag == DATE) {
            return LocalDate.ofEpochDay(in.readSInt64());
        } else if (tag == DECIMAL && in.readRawVarint32() > 0 && in.readTag() == UNSCALED) {
            BigInteger unscaled = new BigInteger(in.readByteArray());
            int next = in.readTag();
            return next == SCALE || next == 0 ? new BigDecimal(unscaled, next == 0 ? 0 : in.readSInt32()) : null;
        }
        return null;
    }

    private static int tag(int field, int wireType) {
        return field << 3 | wireType;
    }

    private static AgoraException malformed(Exception cause) {
        return Problem.MALFORMED_MESSAGE.with("a row cannot be read").causedBy(cause);
    }
}
