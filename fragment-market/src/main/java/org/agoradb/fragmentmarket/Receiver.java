package org.agoradb.fragmentmarket;

import com.google.common.base.Stopwatch;
import io.grpc.Context;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.agoradb.catalog.Arrival;
import org.agoradb.catalog.Relocation;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.Notice;
import org.agoradb.proto.ReceivingGrpc;
import org.agoradb.proto.RelocationSpec;

/** A new holder's side of a relocation, up to its commit. */
final class Receiver extends ReceivingGrpc.ReceivingImplBase {
    /** After a round this short, the last one is likely to be short too. */
    private static final Duration SHORT_ROUND = Duration.ofMillis(150);

    private static final int MOST_ROUNDS = 10;

    private final Depot depot;
    private final Follower follower;
    private final Consumer<Arrival> imaging;
    private final Executor threads;

    /** {@code imaging} readies an arrival for its first scan. */
    Receiver(Depot depot, Follower follower, Consumer<Arrival> imaging, Executor threads) {
        this.depot = depot;
        this.follower = follower;
        this.imaging = imaging;
        this.threads = threads;
    }

    @Override
    public void fetch(RelocationSpec spec, StreamObserver<Notice> answer) {
        Context caller = Context.current();
        reply(answer, () -> {
            List<Arrival> arrivals = Relocation.decode(spec).arrivalsAt(depot.self());
            if (spec.hasFence()) {
                arrivals.forEach(arrival -> follower.catchUp(arrival, new Timestamp(spec.getFence())));
            } else {
                arrivals.forEach(follower::expect);
                approach(arrivals, caller);
            }
        });
    }

    @Override
    public void keep(RelocationSpec spec, StreamObserver<Notice> answer) {
        reply(
                answer,
                () -> Relocation.decode(spec)
                        .arrivalsAt(depot.self())
                        .forEach(depot.holdings().arrivals()::keep));
    }

    @Override
    public void giveUp(RelocationSpec spec, StreamObserver<Notice> answer) {
        reply(
                answer,
                () -> Relocation.decode(spec)
                        .arrivalsAt(depot.self())
                        .forEach(depot.holdings().arrivals()::giveUp));
    }

    /** Each round fetches what was committed during the one before. */
    private void approach(List<Arrival> arrivals, Context caller) {
        for (int round = 1; round <= MOST_ROUNDS && !caller.isCancelled(); round++) {
            Stopwatch took = Stopwatch.createStarted();
            for (Arrival arrival : arrivals) {
                follower.refresh(arrival);
                imaging.accept(arrival);
            }
            if (took.elapsed().compareTo(SHORT_ROUND) < 0) {
                return;
            }
        }
    }

    private void reply(StreamObserver<Notice> answer, Runnable work) {
        Unary.reply(
                answer, () -> CompletableFuture.runAsync(work, threads).thenApply(done -> Notice.getDefaultInstance()));
    }
}
