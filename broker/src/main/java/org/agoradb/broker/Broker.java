package org.agoradb.broker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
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

/** Asks a query's candidates for bids, all at once. Cancelling the current gRPC context ends a round early. */
public final class Broker {
    /** How long a round waits for a site that the query can do without. */
    private static final Duration DEADLINE = Duration.ofSeconds(1);

    /** How long it waits for a holder whose task has no bid yet, if the query can be had without that task. */
    private static final Duration SECOND_DEADLINE = Duration.ofSeconds(2);

    /** How long it waits for the home site, and for any other holder whose task has no bid yet. */
    private static final Duration HOLDERS_DEADLINE = Duration.ofSeconds(15);

    private final SiteId self;
    private final Candidates candidates;
    private final Peers peers;

    public Broker(Directory directory, Peers peers) {
        this.self = directory.self();
        this.candidates = new Candidates(directory);
        this.peers = peers;
    }

    public Candidates candidates() {
        return candidates;
    }

    /** Holds one round. The bids of an {@code appraisal} cannot be awarded. */
    public Round solicit(Origin origin, List<Task> tasks, boolean appraisal) {
        return solicit(origin, tasks, appraisal, Attendance.FULL);
    }

    public Round solicit(Origin origin, List<Task> tasks, boolean appraisal, Attendance attendance) {
        Round round = new Round(tasks, false);
        RequestForBids blank = RequestForBids.newBuilder()
                .setOrigin(origin)
                .setAppraisal(appraisal)
                .build();
        Set<SiteId> holders = Candidates.holders(tasks);
        Map<SiteId, List<Task>> asked = candidates.of(tasks, List.of());
        attendance
                .absent()
                .forEach((site, reason) ->
                        Optional.ofNullable(asked.remove(site)).ifPresent(own -> round.addSilence(site, own, reason)));
        Map<SiteId, ListenableFuture<Quotes>> answers = new TreeMap<>();
        asked.forEach((site, own) -> answers.put(
                site,
                ask(
                        site,
                        blank,
                        own.stream().map(round::spec),
                        holders.contains(site) || site.equals(self) ? HOLDERS_DEADLINE : DEADLINE)));
        long start = System.nanoTime();
        awaitAll(answers.values(), DEADLINE);
        Set<SiteId> answeredFirst =
                new LinkedHashSet<>(Maps.filterValues(answers, Future::isDone).keySet());
        answeredFirst.addAll(answers.keySet());
        for (SiteId site : answeredFirst) {
            List<Task> own = requireNonNull(asked.get(site));
            ListenableFuture<Quotes> answer = requireNonNull(answers.get(site));
            if (!site.equals(self)
                    && !answer.isDone()
                    && (own.stream().noneMatch(task -> round.bids(task.id()).isEmpty())
                            || isDispensable(answers, round, attendance, start))
                    && answer.cancel(true)) {
                round.addSilence(
                        site,
                        own,
                        Problem.UNREACHABLE
                                .with(site, "it did not answer in time")
                                .getMessage());
                continue;
            }
            try {
                round.add(site, requireNonNull(Uninterruptibles.getUninterruptibly(answer)));
            } catch (ExecutionException e) {
                AgoraException failure = Failures.fromStatus(e, site);
                if (holders.contains(site)
                        && Stream.of(Problem.UNREACHABLE, Problem.CANCELLED, Problem.NOT_SERVING)
                                .noneMatch(failure::is)) {
                    throw failure;
                }
                round.addSilence(site, own, failure.getMessage());
            }
        }
        return round;
    }

    /** Whether another plan, or fewer fragments, would do without all those that are still silent after a longer wait. */
    private static boolean isDispensable(
            Map<SiteId, ListenableFuture<Quotes>> answers, Round round, Attendance attendance, long start) {
        awaitAll(answers.values(), SECOND_DEADLINE.minusNanos(System.nanoTime() - start));
        return attendance
                .canDoWithout()
                .test(Sets.union(
                        round.silent().keySet(),
                        Maps.filterValues(answers, answer -> !answer.isDone()).keySet()));
    }

    /** Waits until all have answered or failed, but not past a deadline. */
    private static void awaitAll(Collection<ListenableFuture<Quotes>> answers, Duration deadline) {
        CountDownLatch pending = new CountDownLatch(answers.size());
        answers.forEach(answer -> answer.addListener(pending::countDown, MoreExecutors.directExecutor()));
        boolean unused = Uninterruptibles.awaitUninterruptibly(pending, deadline);
    }

    /** A contractor's round, within its buyer's. Each level of the chain has half the time of the one above. */
    public Map<SiteId, Quotes> canvass(RequestForBids request) {
        IdentityHashMap<Task, TaskSpec> specs = new IdentityHashMap<>();
        request.getTasksList().forEach(spec -> specs.put(TaskCodec.decode(spec), spec));
        List<String> chain = new ArrayList<>(request.getContractorsList());
        chain.add(request.getOrigin().getHome());
        RequestForBids blank = request.toBuilder().clearTasks().build();
        Duration patience = DEADLINE.dividedBy(1L << request.getContractorsCount());
        Map<SiteId, ListenableFuture<Quotes>> answers = new TreeMap<>();
        candidates
                .of(List.copyOf(specs.keySet()), chain)
                .forEach((site, own) -> answers.put(
                        site,
                        Futures.catching(
                                ask(site, blank, own.stream().map(specs::get), patience),
                                StatusRuntimeException.class,
                                silent -> Quotes.getDefaultInstance(),
                                MoreExecutors.directExecutor())));
        return Maps.transformValues(answers, answer -> requireNonNull(Futures.getUnchecked(answer)));
    }

    private ListenableFuture<Quotes> ask(SiteId site, RequestForBids blank, Stream<TaskSpec> tasks, Duration patience) {
        RequestForBids request = blank.toBuilder().addAllTasks(tasks.toList()).build();
        try {
            return MarketGrpc.newFutureStub(peers.channel(site))
                    .withDeadlineAfter(patience)
                    .solicit(request);
        } catch (AgoraException unlisted) {
            return Futures.immediateFailedFuture(Failures.toStatus(unlisted));
        }
    }
}
