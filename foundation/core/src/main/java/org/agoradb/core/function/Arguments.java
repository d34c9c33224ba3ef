package org.agoradb.core.function;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** A call's values, whose types the optimizer has checked. */
record Arguments(List<@Nullable Object> values) {
    int size() {
        return values.size();
    }

    boolean isNull(int position) {
        return values.get(position) == null;
    }

    Object get(int position) {
        return requireNonNull(values.get(position));
    }

    /** Those from a position on that are not NULL. */
    Stream<Object> present(int from) {
        return IntStream.range(from, size()).filter(i -> !isNull(i)).mapToObj(this::get);
    }

    String text(int position) {
        return (String) get(position);
    }

    long whole(int position) {
        return (Long) get(position);
    }

    int integer(int position) {
        return Math.toIntExact(whole(position));
    }

    double real(int position) {
        return ((Number) get(position)).doubleValue();
    }

    BigDecimal exact(int position) {
        return Values.exact((Number) get(position));
    }

    LocalDateTime timestamp(int position) {
        return Values.timestamp(get(position));
    }

    Interval interval(int position) {
        return (Interval) get(position);
    }
}
