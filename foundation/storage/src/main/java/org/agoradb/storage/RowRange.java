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
