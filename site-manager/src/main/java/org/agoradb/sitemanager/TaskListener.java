package org.agoradb.sitemanager;

import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.jspecify.annotations.Nullable;

/** Hears how an assignment goes. Its tasks call from their own threads. */
public interface TaskListener {
    /** Some of the last task's rows. Blocking here holds the query back. */
    void rows(List<List<@Nullable Object>> rows);

    /** The home site wants the rows from here on compressed. */
    default void compress() {}

    void finished(TaskReport report);

    /** Called at most once. The assignment's other tasks are being stopped. */
    void failed(AgoraException failure);
}
