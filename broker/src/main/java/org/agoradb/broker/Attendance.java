package org.agoradb.broker;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.agoradb.core.id.SiteId;

/**
 * Whom a round need not wait for.
 *
 * @param absent the sites that are not to be asked, each with the reason
 * @param canDoWithout whether the query could be had some other way, if all of these sites stayed silent
 */
public record Attendance(Map<SiteId, String> absent, Predicate<Set<SiteId>> canDoWithout) {
    public static final Attendance FULL = new Attendance(Map.of(), silent -> false);
}
