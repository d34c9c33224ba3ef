package org.agoradb.core.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.id.SiteId;

/**
 * Which sites may run a task besides its holder, and on what condition.
 *
 * @param copies the other sites that hold every fragment that it scans
 * @param permitted the only sites that its rows may reach, by their tables' restrictions; absent if any may
 * @param standsIn whether it reads materialized views in place of their queries, so that their age counts
 */
public record Eligibility(List<SiteId> copies, Optional<Set<SiteId>> permitted, boolean standsIn) {
    public static final Eligibility PLAIN = new Eligibility(List.of(), Optional.empty(), false);
}
