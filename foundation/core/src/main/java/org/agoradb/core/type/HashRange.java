package org.agoradb.core.type;

import java.util.List;
import java.util.stream.IntStream;

/** The hashes from {@code from}, inclusive, to {@code to}, exclusive. */
public record HashRange(long from, long to) {
    public static final HashRange ALL = new HashRange(0, PartitionHash.SPACE);

    /** All hashes, cut into equal ranges. */
    public static List<HashRange> split(int parts) {
        return IntStream.range(0, parts)
                .mapToObj(i -> new HashRange(PartitionHash.SPACE * i / parts, PartitionHash.SPACE * (i + 1) / parts))
                .toList();
    }

    public boolean contains(long hash) {
        return hash >= from && hash < to;
    }
}
