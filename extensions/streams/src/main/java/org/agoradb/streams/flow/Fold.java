package org.agoradb.streams.flow;

import org.jspecify.annotations.Nullable;

/** An aggregate function. Its state is one SQL value, so that it can be shared and stored; it is null until a row has counted. */
interface Fold {
    /** The state with the present row taken in. */
    @Nullable
    Object step(@Nullable Object state);

    Object merge(Object earlier, Object later);

    @Nullable
    Object finish(@Nullable Object state);
}
