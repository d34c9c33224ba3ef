package org.agoradb.core.function;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.agoradb.core.type.Interval;
import java.util.List;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;
import java.util.stream.Stream;
import org.agoradb.core.type.Values;
import static java.util.Objects.requireNonNull;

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
