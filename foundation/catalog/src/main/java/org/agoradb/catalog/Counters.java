package org.agoradb.catalog;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import org.agoradb.core.id.TableId;
import org.agoradb.storage.Records;

/** The identity counters that a site keeps. A number that was handed out is never handed out again. */
record Counters(Records records) {
    /** The first of {@code count} numbers. */
    synchronized long reserve(TableId table, long count) {
        long first = records.get(table.toString())
                .map(next -> Longs.fromByteArray(next.toByteArray()))
                .orElse(0L);
        records.put(table.toString(), ByteString.copyFrom(Longs.toByteArray(first + count)));
        return first;
    }

    void remove(TableId table) {
        records.remove(table.toString());
    }
}
