package org.agoradb.sitemanager.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.core.type.SqlType;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.holders.NullableIntervalMonthDayNanoHolder;
import org.jspecify.annotations.Nullable;

/** Reads the vectors that DuckDB makes. */
public final class ArrowValues {
    private static final int NANOS_PER_MICRO = 1000;

    private ArrowValues() {}

    /** One row's leading columns, as many as there are types. */
    public static List<@Nullable Object> row(VectorSchemaRoot vectors, List<SqlType> types, int row) {
        List<@Nullable Object> values = new ArrayList<>(types.size());
        for (int column = 0; column < types.size(); column++) {
            values.add(value(vectors.getVector(column), types.get(column), row));
        }
        return values;
    }

    public static List<@Nullable Object> column(FieldVector vector, SqlType type) {
        List<@Nullable Object> values = new ArrayList<>(vector.getValueCount());
        for (int row = 0; row < vector.getValueCount(); row++) {
            values.add(value(vector, type, row));
        }
        return values;
    }

    /** Each value's partitioning hash. */
    public static long[] hashes(FieldVector vector, SqlType type) {
        long[] hashes = new long[vector.getValueCount()];
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = vector instanceof BaseIntVector integers && !vector.isNull(row)
                    ? PartitionHash.ofInteger(integers.getValueAsLong(row))
                    : PartitionHash.of(value(vector, type, row));
        }
        return hashes;
    }

    private static @Nullable Object value(FieldVector vector, SqlType type, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN, DECIMAL, NUMERIC, REAL, DOUBLE -> vector.getObject(row);
            case SMALLINT, INTEGER, BIGINT -> ((BaseIntVector) vector).getValueAsLong(row);
            case UNKNOWN, CHAR, VARCHAR, TEXT -> text(vector, row);
            case BYTEA -> ByteString.copyFrom(((VarBinaryVector) vector).get(row));
            case UUID -> UUID.fromString(text(vector, row));
            case DATE -> LocalDate.ofEpochDay(((DateDayVector) vector).get(row));
            case TIME -> Micros.toTime(((TimeMicroVector) vector).get(row));
            case TIMESTAMP -> Micros.toTimestamp(((TimeStampVector) vector).get(row));
            case TIMESTAMPTZ -> Micros.toInstant(((TimeStampVector) vector).get(row));
            case INTERVAL -> interval((IntervalMonthDayNanoVector) vector, row);
        };
    }

    private static String text(FieldVector vector, int row) {
        return new String(((VarCharVector) vector).get(row), UTF_8);
    }

    private static Interval interval(IntervalMonthDayNanoVector vector, int row) {
        NullableIntervalMonthDayNanoHolder parts = new NullableIntervalMonthDayNanoHolder();
        vector.get(row, parts);
        return new Interval(parts.months, parts.days, parts.nanoseconds / NANOS_PER_MICRO);
    }
}
