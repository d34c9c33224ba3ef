package org.agoradb.core.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.type.Interval;
import org.agoradb.proto.Row;
import org.agoradb.proto.StepSpec;
import org.junit.jupiter.api.Test;

class EncodedRowTest {
    private static final List<Object> VALUES = Arrays.asList(
            null,
            0L,
            Long.MIN_VALUE,
            "",
            "é😀".repeat(100),
            BigDecimal.ZERO,
            new BigDecimal("-0.010"),
            new BigDecimal("1e3"),
            new BigDecimal("9".repeat(38)),
            LocalDate.of(1, 1, 1),
            LocalDate.EPOCH,
            false,
            0.0,
            Float.NaN,
            ByteString.EMPTY,
            new UUID(1, 2),
            LocalTime.NOON,
            Instant.EPOCH,
            new Interval(1, 2, 3),
            null);

    @Test
    void givesTheValuesThatItsMessageWould() {
        assertThat(new EncodedRow(ValueCodec.encodeRow(VALUES).toByteArray())).isEqualTo(VALUES);
    }

    @Test
    void refusesBytesThatAreNoRow() {
        byte[] whole = ValueCodec.encodeRow(List.of("text")).toByteArray();
        assertThatThrownBy(() -> new EncodedRow(Arrays.copyOf(whole, whole.length - 1)))
                .hasMessageContaining("malformed");
        whole[whole.length - 1] = (byte) 0xff;
        assertThatThrownBy(() -> new EncodedRow(whole).get(0)).hasMessageContaining("malformed");
    }

    @Test
    void unparsedRowsAreTheSameOnTheWire() throws Exception {
        StepSpec.Edit sent = StepSpec.Edit.newBuilder()
                .setUnknownFields(
                        UnparsedRows.asField(StepSpec.Edit.INSERTIONS_FIELD_NUMBER, List.of(VALUES, List.of())))
                .build();

        assertThat(StepSpec.Edit.parseFrom(sent.toByteString()).getInsertionsList())
                .containsExactly(ValueCodec.encodeRow(VALUES), Row.getDefaultInstance());
    }
}
