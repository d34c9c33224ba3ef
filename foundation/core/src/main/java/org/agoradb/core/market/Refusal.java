package org.agoradb.core.market;

import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;

/** Why a site makes no bid for a task: it declined, or it did not answer. */
public record Refusal(TaskId task, SiteId site, String reason) implements Quote {}
