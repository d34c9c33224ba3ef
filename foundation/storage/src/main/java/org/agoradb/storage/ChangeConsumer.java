package org.agoradb.storage;

import java.util.List;
import org.agoradb.core.time.Timestamp;
import org.jspecify.annotations.Nullable;

/** Takes a fragment's changes. A row's insertion comes before its deletion, but commits come in no order. */
public interface ChangeConsumer {
    void inserted(long rowId, Timestamp at, List<@Nullable Object> values);

    void deleted(long rowId, Timestamp at);
}
