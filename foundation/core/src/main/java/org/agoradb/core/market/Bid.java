package org.agoradb.core.market;

import java.time.Duration;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;

/** A site's promise to run one task for {@code cost} within {@code delay}, open for {@code expiration}. */
public record Bid(TaskId task, SiteId site, Money cost, Duration delay, Duration expiration) implements Quote {}
