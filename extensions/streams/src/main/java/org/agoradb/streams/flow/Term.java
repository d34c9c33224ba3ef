package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** A compiled expression, over the present values of its columns' cells. */
interface Term {
    @Nullable
    Object get();

    default boolean holds() {
        return get() instanceof Boolean truth && truth;
    }

    /** Of a timestamp that is not NULL. */
    default long micros() {
        return Micros.of(Values.timestamp(requireNonNull(get())));
    }

    /** One column's value in the present row. */
    final class Cell implements Term {
        @Nullable
        Object value;

        @Override
        public @Nullable Object get() {
            return value;
        }
    }
}
