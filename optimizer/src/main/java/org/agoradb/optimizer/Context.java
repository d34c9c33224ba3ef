package org.agoradb.optimizer;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Statistics;

/**
 * Everything that planning a statement depends on.
 *
 * @param home the site that the client is connected to
 * @param link the usual one between two sites
 * @param schema the session's default
 * @param now the statement's time, the same on every site
 * @param market present if bids are to choose the order of joins
 */
public record Context(
        Definitions definitions,
        Statistics statistics,
        SiteId home,
        List<SiteId> sitesUp,
        LinkQuality link,
        String schema,
        Instant now,
        Optional<Appraiser> market,
        Currency currency) {}
