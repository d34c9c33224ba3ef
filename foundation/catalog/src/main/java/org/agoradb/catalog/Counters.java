package org.agoradb.catalog;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import org.agoradb.core.id.TableId;
import org.agoradb.storage.Records;

/** The counters that a site keeps for its tables. A number that was handed out is never handed out again. */
record Counters(Records records) {
    private static final String FRAGMENTS = "/fragments";

    /** The first of {@code count} identity numbers. */
    long reserve(TableId table, long count) {
        return take(table.toString(), 0, count);
    }

    /** The first of {@code count} numbers for new fragments, above the greatest that is known. */
    long reserveFragments(TableId table, int greatest, long count) {
        return take(table + FRAGMENTS, greatest + 1L, count);
    }

    /** How many identity numbers have been handed out. */
    long reserved(TableId table) {
        return read(table.toString());
    }

    void raise(TableId table, long reserved) {
        if (reserved > reserved(table)) {
            take(table.toString(), reserved, 0);
        }
    }

    void remove(TableId table) {
        records.remove(table.toString());
        records.remove(table + FRAGMENTS);
    }

    private synchronized long take(String name, long least, long count) {
        long first = Math.max(least, read(name));
        records.put(name, ByteString.copyFrom(Longs.toByteArray(first + count)));
        return first;
    }

    private long read(String name) {
        return records.get(name)
                .map(next -> Longs.fromByteArray(next.toByteArray()))
                .orElse(0L);
    }
}
