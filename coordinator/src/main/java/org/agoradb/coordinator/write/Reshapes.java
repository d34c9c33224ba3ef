package org.agoradb.coordinator.write;

import java.util.Optional;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;

/** Moves, copies, splits and coalesces fragments. */
public interface Reshapes {
    /**
     * {@code check} may end the work by throwing.
     *
     * @return if a lagging copy was promoted, the time after which it lacks the commits of its former owner
     */
    Optional<Timestamp> apply(TableId table, Reshaping change, Runnable check);
}
