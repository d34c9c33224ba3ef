package org.agoradb.storage;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Consecutive row ids, both ends included. A load of any size is a few of these. */
record RowRange(long first, long last) {
    private static final int BYTES = 2 * Long.BYTES;

    static List<RowRange> covering(long[] rowIds) {
        long[] sorted = rowIds.clone();
        Arrays.sort(sorted);
        List<RowRange> ranges = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= sorted.length; i++) {
            if (i == sorted.length || sorted[i] > sorted[i - 1] + 1) {
                ranges.add(new RowRange(sorted[start], sorted[i - 1]));
                start = i;
            }
        }
        return ranges;
    }

    /** The same rows, in groups of at most so many. */
    static List<List<RowRange>> inPieces(List<RowRange> ranges, int most) {
        List<List<RowRange>> pieces = new ArrayList<>();
        long room = 0;
        for (RowRange range : ranges) {
            for (long next = range.first; next <= range.last; ) {
                if (room == 0) {
                    pieces.add(new ArrayList<>());
                    room = most;
                }
                long taken = Math.min(room, range.last - next + 1);
                pieces.get(pieces.size() - 1).add(new RowRange(next, next + taken - 1));
                next += taken;
                room -= taken;
            }
        }
        return pieces;
    }

    static byte[] encode(List<RowRange> ranges) {
        ByteBuffer bytes = ByteBuffer.allocate(ranges.size() * BYTES);
        ranges.forEach(range -> bytes.putLong(range.first).putLong(range.last));
        return bytes.array();
    }

    static List<RowRange> decode(byte[] encoded) {
        ByteBuffer bytes = ByteBuffer.wrap(encoded);
        List<RowRange> ranges = new ArrayList<>();
        while (bytes.hasRemaining()) {
            ranges.add(new RowRange(bytes.getLong(), bytes.getLong()));
        }
        return ranges;
    }

    long size() {
        return last - first + 1;
    }
}
