package org.agoradb.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * An index's keys as bytes that are equal just when the values are. The key of some leading columns is a prefix of the
 * whole key. Integers and dates keep their order, so that a sorted load appends to the index.
 */
final class KeyFormat {
    /** Derby takes keys of up to half a page. */
    static final int MOST_COLUMNS = 32;

    static final int LONGEST = 2048;
    private static final int LONGEST_SPELLED = 48;

    // Derby pads the shorter of two keys with blanks, so every tag must sort after a blank.
    private static final int NULL = 'A';
    private static final int NUMBER = 'B';
    private static final int SPELLED = 'C';
    private static final int DIGEST = 'D';
    private static final ByteString PAST_TAGS = ByteString.copyFromUtf8("Z");

    private final TableDefinition table;
    private final IndexDefinition index;
    private final int[] positions;

    KeyFormat(TableDefinition table, IndexDefinition index) {
        if (index.columns().size() > MOST_COLUMNS) {
            throw Problem.PAST_LIMIT.with("an index can have at most " + MOST_COLUMNS + " columns");
        }
        this.table = table;
        this.index = index;
        this.positions = index.columns().stream().mapToInt(table::position).toArray();
    }

    IndexDefinition index() {
        return index;
    }

    ByteString of(List<@Nullable Object> row) {
        ByteArrayDataOutput key = ByteStreams.newDataOutput();
        for (int position : positions) {
            write(row.get(position), key);
        }
        return ByteString.copyFrom(key.toByteArray());
    }

    /** Whether no other row may have this row's key. */
    boolean mustBeUnique(List<@Nullable Object> row) {
        for (int position : positions) {
            if (row.get(position) == null) {
                return false;
            }
        }
        return index.isUnique();
    }

    /** The key of some leading columns; nothing if those columns cannot hold the values. */
    Optional<ByteString> prefix(List<Object> leading) {
        ByteArrayDataOutput key = ByteStreams.newDataOutput();
        for (int i = 0; i < leading.size(); i++) {
            try {
                write(
                        Casts.cast(
                                leading.get(i),
                                table.columns().get(positions[i]).type()),
                        key);
            } catch (AgoraException outOfRange) {
                return Optional.empty();
            }
        }
        return Optional.of(ByteString.copyFrom(key.toByteArray()));
    }

    /** A key past every key that starts with the prefix, and before every other greater one. */
    static ByteString past(ByteString prefix) {
        return prefix.concat(PAST_TAGS);
    }

    AgoraException duplicate(List<@Nullable Object> row) {
        StringJoiner names = new StringJoiner(", ", "(", ")");
        StringJoiner values = new StringJoiner(", ", "(", ")");
        for (int position : positions) {
            names.add(table.columns().get(position).name());
            values.add(ValueText.format(requireNonNull(row.get(position))));
        }
        return Problem.DUPLICATE_KEY.with(index.name(), "key " + names + "=" + values + " already exists");
    }

    private static void write(@Nullable Object value, ByteArrayDataOutput key) {
        if (value == null) {
            key.writeByte(NULL);
        } else if (value instanceof String || value instanceof UUID) {
            writeBytes(value.toString().getBytes(StandardCharsets.UTF_8), key);
        } else if (value instanceof ByteString bytes) {
            writeBytes(bytes.toByteArray(), key);
        } else if (value instanceof BigDecimal number) {
            writeBytes(number.stripTrailingZeros().toString().getBytes(StandardCharsets.UTF_8), key);
        } else if (value instanceof Interval interval) {
            writeBytes(interval.nominalMicros().toByteArray(), key);
        } else {
            key.writeByte(NUMBER);
            key.writeLong(number(value) ^ Long.MIN_VALUE);
        }
    }

    private static long number(Object value) {
        if (value instanceof Long integer) {
            return integer;
        } else if (value instanceof Number real) {
            return Double.doubleToLongBits(real.doubleValue() + 0.0); // Adding zero makes -0 into 0.
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        return value instanceof LocalTime time ? Micros.of(time) : Micros.of(Values.timestamp(value));
    }

    private static void writeBytes(byte[] bytes, ByteArrayDataOutput key) {
        if (bytes.length > LONGEST_SPELLED) {
            key.writeByte(DIGEST);
            key.write(Hashing.sha256().hashBytes(bytes).asBytes());
        } else {
            key.writeByte(SPELLED);
            key.writeByte(bytes.length);
            key.write(bytes);
        }
    }
}
