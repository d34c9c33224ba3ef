package org.agoradb.sitemanager;

import java.time.Duration;
import org.agoradb.core.id.TaskId;

/**
 * What a finished task did.
 *
 * @param bytesSent to other sites
 * @param elapsed from its last input, less the time that its consumers held it back
 * @param alone what that would have been with no other task at the site
 */
public record TaskReport(TaskId task, long rows, long bytesSent, Duration elapsed, Duration alone) {}
