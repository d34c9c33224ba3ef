package org.agoradb.coordinator.choice;

import java.time.Duration;
import org.agoradb.core.id.SiteId;

/** How long the network takes to carry rows between two different sites. */
@FunctionalInterface
public interface Links {
    Duration transfer(SiteId from, SiteId to, double bytes);
}
