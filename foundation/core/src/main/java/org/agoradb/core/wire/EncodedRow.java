package org.agoradb.core.wire;

import java.util.AbstractList;
import java.util.RandomAccess;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** A row that is mostly passed on as it came, so that a value is decoded only when it is asked for. */
final class EncodedRow extends AbstractList<@Nullable Object> implements RandomAccess {
    private final Row row;

    EncodedRow(Row row) {
        this.row = row;
    }

    Row row() {
        return row;
    }

    @Override
    public @Nullable Object get(int position) {
        return ValueCodec.decode(row.getValues(position));
    }

    @Override
    public int size() {
        return row.getValuesCount();
    }
}
