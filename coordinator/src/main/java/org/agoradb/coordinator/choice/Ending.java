package org.agoradb.coordinator.choice;

import java.util.Map;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Forwarding;

/**
 * A plan's last task that passes rows on as they come, so that its first row, and the last of a {@code LIMIT}, need not
 * wait for the slowest of its producers.
 *
 * @param rows what each producer is expected to send
 */
public record Ending(Forwarding forwarding, Map<TaskId, Double> rows) {}
