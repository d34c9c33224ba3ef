package org.agoradb.sitemanager.routine;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running function. A value is a {@code Long} for an integer or a truth, a {@code Double} for a float, and a
 * {@code ByteString} for bytes or UTF-8 text.
 */
public interface Guest {
    /** A scalar function's result. */
    @Nullable
    Object call(List<@Nullable Object> arguments);

    /** A table function's rows. */
    void rows(List<@Nullable Object> arguments, Consumer<List<@Nullable Object>> consumer);

    /** An aggregate's state after one more row. It is null until a row has counted. */
    @Nullable
    Object step(@Nullable Object state, List<@Nullable Object> arguments);

    Object merge(Object state, Object other);

    @Nullable
    Object finish(Object state);
}
