package org.agoradb.yellowpages;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Values by range, searched by a number. Ranges are sorted by their lower ends within classes of like width, so in each
 * class a search looks back no further than that width.
 */
final class Ranges<V> {
    private static final Comparator<Condition.Within> BY_LEAST =
            Comparator.comparingDouble(Condition.Within::least).thenComparingDouble(Condition.Within::most);

    /** Those with no lower end, which are thus in order of their upper ends. */
    private static final int OPEN = Integer.MIN_VALUE;

    private final Map<Integer, NavigableMap<Condition.Within, V>> byWidth = new TreeMap<>();

    V computeIfAbsent(Condition.Within range, Supplier<V> value) {
        return byWidth.computeIfAbsent(width(range), first -> new TreeMap<>(BY_LEAST))
                .computeIfAbsent(range, first -> value.get());
    }

    void remove(Condition.Within range) {
        byWidth.computeIfPresent(width(range), (width, alike) -> {
            alike.remove(range);
            return alike.isEmpty() ? null : alike;
        });
    }

    boolean isEmpty() {
        return byWidth.isEmpty();
    }

    void containing(double number, Consumer<V> found) {
        byWidth.forEach((width, alike) -> {
            Condition.Within first = width == OPEN
                    ? new Condition.Within("", Double.NEGATIVE_INFINITY, number)
                    : new Condition.Within("", number - Math.scalb(1.0, width + 1), Double.NEGATIVE_INFINITY);
            alike.subMap(first, true, new Condition.Within("", number, Double.POSITIVE_INFINITY), true)
                    .forEach((range, value) -> {
                        if (range.contains(number)) {
                            found.accept(value);
                        }
                    });
        });
    }

    private static int width(Condition.Within range) {
        return range.least() == Double.NEGATIVE_INFINITY ? OPEN : Math.getExponent(range.most() - range.least());
    }
}
