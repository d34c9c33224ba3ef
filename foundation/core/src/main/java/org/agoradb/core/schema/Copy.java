package org.agoradb.core.schema;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.id.SiteId;

/**
 * A fragment's rows at a site that does not own them.
 *
 * @param refresh how often a lagging copy follows its owner's changes; empty for one that takes part in every commit
 */
public record Copy(SiteId site, Optional<Duration> refresh) {
    public boolean isCurrent() {
        return refresh.isEmpty();
    }
}
