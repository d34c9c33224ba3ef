package org.agoradb.storage;

import static org.agoradb.storage.StoredTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.agoradb.core.type.SqlType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KeysTest {
    static Stream<Arguments> valuesThatDerbyWouldConfuseOrRefuse() {
        String lengthy = "é".repeat(40_000);
        return Stream.of(
                Arguments.of(SqlType.TEXT, List.of("", " ", "a", "a ", "A", lengthy, lengthy + " ")),
                Arguments.of(SqlType.BIGINT, List.of(Long.MIN_VALUE, -1L, 0L, 32L, Long.MAX_VALUE)),
                Arguments.of(SqlType.DOUBLE, List.of(Double.NaN, Double.NEGATIVE_INFINITY, 0.0, Double.MIN_VALUE)),
                Arguments.of(
                        SqlType.decimal(38, 0),
                        List.of(new BigDecimal("9".repeat(38)), new BigDecimal("9".repeat(37) + "8"), BigDecimal.ZERO)),
                Arguments.of(
                        SqlType.BYTEA,
                        List.of(ByteString.EMPTY, ByteString.copyFrom(new byte[] {0}), ByteString.copyFrom(new byte[] {
                            0, 32
                        }))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("valuesThatDerbyWouldConfuseOrRefuse")
    void storesEachValueExactlyAndAsAKeyOfItsOwn(SqlType type, List<Object> values, @TempDir Path folder) {
        try (StoredTable t = new StoredTable(folder, type)) {
            values.forEach(t::insert);

            for (Object value : values) {
                assertThat(t.find(value)).containsExactly(row(value));
                RowStoreTest.assertFails(() -> t.insert(value), "23505");
            }
        }
    }

    @Test
    void negativeZeroIsTheSameKeyAsZero(@TempDir Path folder) {
        try (StoredTable t = new StoredTable(folder, SqlType.DOUBLE)) {
            t.insert(0.0);
            RowStoreTest.assertFails(() -> t.insert(-0.0), "23505");
        }
    }

    @Test
    void looksUpByAKeyOfAnotherNumberType(@TempDir Path folder) {
        try (StoredTable t = new StoredTable(folder, SqlType.SMALLINT)) {
            t.insert(2L);
            assertThat(t.find(new BigDecimal("2.0"))).containsExactly(row(2L));
            assertThat(t.find(1L << 40)).isEmpty();
        }
    }
}
