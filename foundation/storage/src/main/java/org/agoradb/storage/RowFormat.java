package org.agoradb.storage;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Row;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/**
 * A row's values as stored bytes, since Derby's own types hold neither 38 digits, nor NaN, nor long text. A value stands
 * at the place of its column's id, so adding or dropping a column rewrites no row.
 */
final class RowFormat {
    private final int[] places;
    private final int width;
    private final Row fills;

    /** Whether each value's place is its position, as it is until columns are dropped or added. */
    private final boolean inPlace;

    /** {@code fills} gives the values of the columns that were added after a row was stored. */
    RowFormat(TableDefinition table, Row fills) {
        this.places =
                table.columns().stream().mapToInt(column -> column.id() - 1).toArray();
        this.width = Arrays.stream(places).max().orElse(-1) + 1;
        this.fills = fills;
        this.inPlace = IntStream.range(0, places.length).allMatch(position -> places[position] == position);
    }

    byte[] encode(List<@Nullable Object> values) {
        if (inPlace) {
            return EncodedRow.of(values).bytes().toByteArray();
        }
        @Nullable Object[] placed = new Object[width];
        for (int i = 0; i < places.length; i++) {
            placed[places[i]] = values.get(i);
        }
        return ValueCodec.encodeRow(Arrays.asList(placed)).toByteArray();
    }

    List<@Nullable Object> decode(byte[] stored) {
        try {
            EncodedRow row = new EncodedRow(stored);
            List<@Nullable Object> values = new ArrayList<>(places.length);
            for (int place : places) {
                values.add(place < row.size() ? row.get(place) : ValueCodec.decode(at(fills, place)));
            }
            return values;
        } catch (AgoraException e) {
            throw damaged(e);
        }
    }

    /** The fills of the columns with ids below {@code nextId}, some of them replaced. */
    static Row fills(Row before, int nextId, Map<Integer, Value> replaced) {
        Row.Builder fills = Row.newBuilder();
        for (int id = 1; id < nextId; id++) {
            fills.addValues(replaced.getOrDefault(id, at(before, id - 1)));
        }
        return fills.build();
    }

    static Row parse(byte[] stored) {
        try {
            return Row.parseFrom(stored);
        } catch (InvalidProtocolBufferException e) {
            throw damaged(e);
        }
    }

    private static AgoraException damaged(Exception cause) {
        return Problem.STORAGE_FAILED.with("a stored row is damaged").causedBy(cause);
    }

    private static Value at(Row row, int place) {
        return place < row.getValuesCount() ? row.getValues(place) : Value.getDefaultInstance();
    }
}
