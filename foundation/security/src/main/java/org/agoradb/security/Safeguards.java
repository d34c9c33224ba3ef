package org.agoradb.security;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;

/**
 * The sections of {@code site.toml} that say whom a site believes, and how much it takes from any one peer.
 *
 * @param keepers the sites whose roster it takes; empty for every site
 * @param lease for how long a copy of one of its fragments may serve without hearing from it
 */
public record Safeguards(Set<SiteId> keepers, Duration lease, Map<String, Set<SiteId>> trustClasses, Limits limits) {
    public static final Safeguards USUAL =
            new Safeguards(Set.of(), Duration.ofMinutes(5), Map.of(), new Limits(2000, 256, 10_000));

    private static final int GREATEST_LIMIT = 1_000_000;

    public record Limits(int connectionsPerAddress, int statementsPerUser, int bidRequestsPerSecond) {}

    public static Safeguards parse(Section top, SiteId self) {
        Optional<Section> security = top.section("security", "keepers", "grant_lease");
        return new Safeguards(
                security.flatMap(Safeguards::keepers).orElse(USUAL.keepers),
                security.flatMap(Safeguards::lease).orElse(USUAL.lease),
                trustClasses(top, self),
                top.section("limits", "connections_per_address", "statements_per_user", "bid_requests_per_second")
                        .map(Safeguards::limits)
                        .orElse(USUAL.limits));
    }

    public Safeguards keptBy(Set<SiteId> sites) {
        return new Safeguards(sites, lease, trustClasses, limits);
    }

    boolean isKeeper(SiteId site) {
        return keepers.isEmpty() || keepers.contains(site);
    }

    String namedKeepers() {
        return keepers.stream().map(SiteId::name).sorted().collect(Collectors.joining(" or "));
    }

    private static Optional<Set<SiteId>> keepers(Section security) {
        Optional<Set<SiteId>> keepers = security.sites("keepers");
        if (keepers.filter(Set::isEmpty).isPresent()) {
            throw security.mistake("keepers", "'keepers' must name at least one site");
        }
        return keepers;
    }

    private static Optional<Duration> lease(Section security) {
        return security.text("grant_lease")
                .map(text -> Durations.parse(text)
                        .filter(lease -> lease.toSeconds() >= 2)
                        .orElseThrow(() -> security.mistake(
                                "grant_lease", "'" + text + "' is not a duration of two seconds or more, such as 5m")));
    }

    private static Map<String, Set<SiteId>> trustClasses(Section top, SiteId self) {
        List<String> names = top.keysOf("trust");
        return top.section("trust", names.toArray(String[]::new))
                .<Map<String, Set<SiteId>>>map(trust -> Maps.toMap(
                        names, name -> Set.copyOf(Sets.union(trust.sites(name).orElseThrow(), Set.of(self)))))
                .orElse(Map.of());
    }

    private static Limits limits(Section limits) {
        return new Limits(
                limits.whole("connections_per_address", 1, GREATEST_LIMIT).orElse(USUAL.limits.connectionsPerAddress),
                limits.whole("statements_per_user", 1, GREATEST_LIMIT).orElse(USUAL.limits.statementsPerUser),
                limits.whole("bid_requests_per_second", 1, GREATEST_LIMIT).orElse(USUAL.limits.bidRequestsPerSecond));
    }
}
