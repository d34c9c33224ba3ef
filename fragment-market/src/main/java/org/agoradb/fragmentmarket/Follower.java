package org.agoradb.fragmentmarket;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Striped;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.agoradb.catalog.Arrival;
import org.agoradb.catalog.Copies;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Copy;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.FeedBatch;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.FeedingGrpc;
import org.agoradb.proto.FragmentRef;
import org.agoradb.storage.Intake;
import org.jspecify.annotations.Nullable;

/** Takes in other fragments' change feeds, for fragments that are arriving and for lagging copies. */
final class Follower {
    /** For how long beyond its next round an owner is asked to keep what a follower has yet to fetch. */
    private static final Duration SLACK = Duration.ofMinutes(1);

    private static final int LOCKS = 4096;

    private final Depot depot;
    private final Copies copies;
    private final Throttle throttle;
    private final Context open;
    private final Striped<Lock> locks = Striped.lazyWeakLock(LOCKS);
    private final List<UpdateListener> listeners = new CopyOnWriteArrayList<>();

    /** Every feed ends when {@code open} is cancelled. */
    Follower(Depot depot, Throttle throttle, Context open) {
        this.depot = depot;
        this.copies = depot.holdings().copies();
        this.throttle = throttle;
        this.open = open;
    }

    void listen(UpdateListener listener) {
        listeners.add(listener);
    }

    /** Makes room for an arrival, unless that has been done. */
    void expect(Arrival arrival) {
        alone(arrival, () -> depot.holdings().arrivals().expect(arrival));
    }

    /** Fetches every commit that has been acknowledged so far, giving way to queries. */
    void refresh(Arrival arrival) {
        long asked = System.nanoTime();
        Timestamp last = arrival.sources().stream()
                .map(source -> depot.transactions()
                        .lastCommitAt(
                                source.owner(),
                                Set.of(new FragmentId(arrival.table().id(), source.number()))))
                .reduce(Timestamp.ORIGIN, Timestamp::max);
        follow(arrival, depot.transactions().after(last), OptionalLong.of(asked));
    }

    /** Fetches the commits up to a time, for somebody who is waiting. */
    void catchUp(Arrival arrival, Timestamp upTo) {
        depot.transactions().after(upTo);
        follow(arrival, upTo, OptionalLong.empty());
    }

    /** {@code freshAt} is when the arrival lacked nothing after {@code upTo}; it is known only in the background. */
    private void follow(Arrival arrival, Timestamp upTo, OptionalLong freshAt) {
        alone(arrival, () -> {
            requireWanted(arrival);
            if (upTo.isAfter(copies.completeTo(arrival.id()))) {
                fetchOrStartOver(arrival, upTo, freshAt.isPresent());
            }
            copies.advance(arrival.id(), upTo, freshAt);
        });
    }

    private void fetchOrStartOver(Arrival arrival, Timestamp upTo, boolean background) {
        try {
            if (depot.storage().fragments().state(arrival.id()).isPresent()) {
                fetch(arrival, upTo, background);
                return;
            }
        } catch (AgoraException e) {
            if (!e.is(Problem.SNAPSHOT_TOO_OLD)) {
                throw e;
            }
        }
        depot.holdings().arrivals().startOver(arrival, () -> requireWanted(arrival));
        fetch(arrival, upTo, background);
    }

    private void fetch(Arrival arrival, Timestamp upTo, boolean background) {
        Timestamp after = copies.completeTo(arrival.id());
        boolean lagging = depot.holdings().held(arrival.id()).isPresent();
        Intake intake = depot.storage().fragments().intake(arrival.id(), arrival.table(), () -> requireWanted(arrival));
        List<FeedBatch.End> ends = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        for (Fragment source : arrival.sources()) {
            FeedRequest request = request(arrival, source)
                    .setAfter(after.micros())
                    .setUpTo(upTo.micros())
                    .setBackground(background)
                    .build();
            ends.add(receive(source.owner(), request, batch -> {
                Stopwatch work = Stopwatch.createStarted();
                store(batch, arrival, intake);
                bytes.addAndGet(batch.getChangesList().stream()
                        .mapToLong(FeedBatch.Change::getSerializedSize)
                        .sum());
                if (background && !batch.hasEnd()) {
                    throttle.restAfter(work);
                }
            }));
        }
        depot.holdings()
                .numbering()
                .noteIdentitiesTaken(arrival.table().id(), greatest(ends, FeedBatch.End::getIdentitiesTaken));
        intake.complete(
                new Timestamp(greatest(ends, FeedBatch.End::getLastCommit)),
                after.equals(Timestamp.ORIGIN)
                        ? new Timestamp(greatest(ends, FeedBatch.End::getForgotten))
                        : Timestamp.ORIGIN,
                greatest(ends, FeedBatch.End::getNextRow));
        if (lagging && bytes.get() > 0) {
            listeners.forEach(listener ->
                    listener.delivered(arrival.id(), arrival.fragment().owner(), bytes.get()));
        }
    }

    private FeedRequest.Builder request(Arrival arrival, Fragment source) {
        Duration period =
                arrival.fragment().copyAt(depot.self()).flatMap(Copy::refresh).orElse(Duration.ZERO);
        return FeedRequest.newBuilder()
                .setFragment(FragmentRef.newBuilder()
                        .setTable(arrival.table().id().toString())
                        .setNumber(source.number()))
                .setTableVersion(arrival.table().version())
                .setEpoch(source.epoch())
                .setFollower(depot.self() + "/" + arrival.fragment().number())
                .setHoldNanos(period.multipliedBy(2).plus(SLACK).toNanos());
    }

    private FeedBatch.End receive(SiteId owner, FeedRequest request, Consumer<FeedBatch> batches) {
        Context.CancellableContext call = open.withCancellation();
        Context outer = call.attach();
        try {
            Iterator<FeedBatch> feed =
                    FeedingGrpc.newBlockingStub(depot.peers().channel(owner)).follow(request);
            while (feed.hasNext()) {
                FeedBatch batch = feed.next();
                batches.accept(batch);
                if (batch.hasEnd()) {
                    return batch.getEnd();
                }
            }
            throw Problem.MALFORMED_MESSAGE.with("a change feed without its end");
        } catch (StatusRuntimeException e) {
            throw e.getStatus().getCode() == Status.Code.CANCELLED
                    ? Problem.UNREACHABLE.with(open.isCancelled() ? depot.self() : owner, "it stopped")
                    : Failures.fromStatus(e, owner);
        } finally {
            call.detachAndCancel(outer, null);
        }
    }

    private static void store(FeedBatch batch, Arrival arrival, Intake intake) {
        for (FeedBatch.Change change : batch.getChangesList()) {
            Timestamp at = new Timestamp(change.getTime());
            if (change.hasValues()) {
                List<@Nullable Object> values = ValueCodec.decodeRow(change.getValues());
                arrival.table().requireWellFormed(values);
                if (arrival.takes(values)) {
                    intake.inserted(change.getRowId(), at, values);
                }
            } else {
                intake.deleted(change.getRowId(), at);
            }
        }
        intake.flush();
    }

    /** Once a fragment takes part in commits here, or has been given up, its feed must write no more. */
    private void requireWanted(Arrival arrival) {
        boolean wanted = depot.holdings()
                .held(arrival.id())
                .map(held -> held.lagsAt(depot.self()) && arrival.sources().equals(List.of(held)))
                .orElseGet(() -> depot.holdings().arrivals().isExpected(arrival));
        if (!wanted) {
            throw Problem.STALE.with(arrival.table().name());
        }
    }

    private void alone(Arrival arrival, Runnable work) {
        Lock lock = locks.get(arrival.id());
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private static long greatest(List<FeedBatch.End> ends, ToLongFunction<FeedBatch.End> figure) {
        return ends.stream().mapToLong(figure).max().orElseThrow();
    }
}
