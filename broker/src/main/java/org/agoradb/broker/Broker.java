package org.agoradb.broker;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.TaskCodec;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.TaskSpec;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.Member;

/** Asks a query's candidates for bids, all at once. */
public final class Broker {
    /** How long the round waits for a site that the query can do without. */
    static final Duration DEADLINE = Duration.ofSeconds(1);

    /** How long it waits for the home site and the holders, without whom there is no deal. */
    private static final Duration HOLDERS_DEADLINE = Duration.ofSeconds(15);

    private static final int MOST_OTHERS = 8;

    private final Directory directory;
    private final Peers peers;

    public Broker(Directory directory, Peers peers) {
        this.directory = directory;
        this.peers = peers;
    }

    /** Holds one round. Cancelling the current gRPC context ends it early. */
    public Round solicit(Origin origin, List<Task> tasks) {
        Map<TaskId, TaskSpec> specs = new LinkedHashMap<>();
        tasks.forEach(task -> specs.put(task.id(), TaskCodec.encode(task)));
        Set<SiteId> holders =
                tasks.stream().flatMap(task -> task.holder().stream()).collect(toSet());
        Map<SiteId, RequestForBids> requests = new TreeMap<>();
        Map<SiteId, ListenableFuture<Quotes>> answers = new HashMap<>();
        for (SiteId site : candidates(holders, tasks)) {
            RequestForBids.Builder request = RequestForBids.newBuilder().setOrigin(origin);
            tasks.stream()
                    .filter(task -> task.holder().orElse(site).equals(site))
                    .forEach(task -> request.addTasks(specs.get(task.id())));
            requests.put(site, request.build());
            boolean needed = holders.contains(site) || site.equals(directory.self());
            answers.put(
                    site,
                    MarketGrpc.newFutureStub(peers.channel(site))
                            .withDeadlineAfter(needed ? HOLDERS_DEADLINE : DEADLINE)
                            .solicit(requests.get(site)));
        }
        Round round = new Round(origin, specs);
        requests.forEach((site, request) -> {
            try {
                Quotes quotes = Uninterruptibles.getUninterruptibly(requireNonNull(answers.get(site)));
                round.add(site, requireNonNull(quotes), holders.contains(site));
            } catch (ExecutionException e) {
                AgoraException failure = Failures.fromStatus(e, site);
                if (holders.contains(site) && !failure.is(Problem.UNREACHABLE) && !failure.is(Problem.CANCELLED)) {
                    throw failure;
                }
                round.addSilence(site, request, failure.getMessage(), holders.contains(site));
            }
        });
        return round;
    }

    /** Others are asked only if there is a task that they could take; the least loaded come first. */
    private Set<SiteId> candidates(Set<SiteId> holders, List<Task> tasks) {
        Set<SiteId> candidates = new HashSet<>(holders);
        if (tasks.stream().anyMatch(task -> task.holder().isEmpty())) {
            candidates.add(directory.self());
            candidates.addAll(directory.members().stream()
                    .filter(member -> member.up() && !candidates.contains(member.site()))
                    .sorted(comparingDouble(Member::load))
                    .limit(MOST_OTHERS)
                    .map(Member::site)
                    .toList());
        }
        return candidates;
    }
}
