package org.agoradb.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Plan;
import org.agoradb.proto.TaskSpec;

/** Decides which of a buyer's tasks this site's bidder gets to see. */
public final class Customs {
    private static final int RECENT_QUERIES = 10_000;

    private final Inspector inspector;
    private final Leases leases;
    private final Roster roster;
    private final Optional<Warrants> warrants;
    private final Supplier<Safeguards> safeguards;
    private final Tally<SiteId> requests = new Tally<>(Duration.ofSeconds(1), Ticker.systemTicker());

    /** Rows find their consumer by the query's id, so a second site must not start tasks under it. */
    private final Cache<String, SiteId> homes = Caffeine.newBuilder()
            .maximumSize(RECENT_QUERIES)
            .executor(Runnable::run)
            .build();

    /** There are no {@code warrants} without TLS. */
    public Customs(
            Inspector inspector,
            Leases leases,
            Roster roster,
            Optional<Warrants> warrants,
            Supplier<Safeguards> safeguards) {
        this.inspector = inspector;
        this.leases = leases;
        this.roster = roster;
        this.warrants = warrants;
        this.safeguards = safeguards;
    }

    /** Throws if the errand is to be refused whole. Otherwise gives, by task, the reason for declining any. */
    Map<Integer, String> clear(Errand errand, Optional<SiteId> caller) {
        Checkpoint.requireSpeaker(caller, errand.buyer().name());
        boolean own = caller.equals(Optional.of(inspector.self()));
        int most = safeguards.get().limits().bidRequestsPerSecond();
        if (!own && !errand.isAward() && requests.add(errand.buyer()) > most) {
            String reason = "it takes at most " + most + " requests for bids a second from " + errand.buyer();
            return errand.tasks().stream()
                    .collect(Collectors.toMap(TaskSpec::getId, task -> reason, (one, same) -> one));
        }
        errand.chain().stream().filter(roster::isExpelled).findFirst().ifPresent(site -> {
            throw Problem.DENIED.with("site " + site + " has been expelled");
        });
        // TLS alone proves what comes straight from its home, as a key lookup's order does.
        if (!errand.contractors().isEmpty() || !errand.warrant().getTerms().isEmpty()) {
            warrants.ifPresent(known -> known.check(errand));
        }
        if (errand.tasks().stream().anyMatch(task -> task.getRoutesCount() > 0)
                && !homes.get(errand.origin().getQuery(), query -> errand.home())
                        .equals(errand.home())) {
            throw Problem.DENIED.with("the query belongs to another site");
        }
        Map<Integer, String> declined = new HashMap<>();
        for (TaskSpec task : errand.tasks()) {
            for (Plan.Node node : task.getPlan().getNodesList()) {
                if (node.hasScan()) {
                    clear(errand, task, node.getScan()).ifPresent(reason -> declined.put(task.getId(), reason));
                }
            }
        }
        return declined;
    }

    private Optional<String> clear(Errand errand, TaskSpec task, Plan.Scan scan) {
        return inspector.table(scan).flatMap(table -> {
            inspector.checkScan(errand.origin(), scan, table, errand.chain(), errand.takers(task));
            return leases.lapse(table, scan.getFragmentsList());
        });
    }
}
