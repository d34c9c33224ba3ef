package org.agoradb.bench.streams;

import java.util.List;
import java.util.stream.IntStream;

/** The benchmark's events, which follow from their numbers. */
final class Ticks {
    /** The ticks in one second of event time. */
    static final int WINDOW = 100_000;

    /** The filter lets through a tenth of the prices: those above this. */
    static final int THRESHOLD = 90;

    private static final List<String> SYMBOLS =
            IntStream.range(0, 101).mapToObj(number -> "S" + number).toList();

    private Ticks() {}

    static long millis(long tick) {
        return tick / (WINDOW / 1000);
    }

    static String symbol(long tick) {
        return SYMBOLS.get((int) (tick % SYMBOLS.size()));
    }

    static long price(long tick) {
        return 1 + tick * 37 % 100;
    }
}
