package org.agoradb.coordinator.write;

import org.agoradb.core.command.Query;

/** How a statement that writes has its queries bought and run. */
public interface Queries {
    Rows run(Query query);

    /** Throws if the statement has been cancelled. */
    void checkCancelled();
}
