package org.agoradb.catalog;

import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;

/**
 * One site's rows of one fragment, as that site last described them.
 *
 * @param completeTo {@link Timestamp#END} unless it is a lagging copy
 * @param answered whether the site has just said so itself
 */
public record Holding(
        TableDefinition table,
        Fragment fragment,
        SiteId site,
        FragmentStatistics size,
        Timestamp completeTo,
        boolean answered) {}
