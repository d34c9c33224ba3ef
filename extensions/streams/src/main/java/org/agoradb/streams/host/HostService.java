package org.agoradb.streams.host;

import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.HostReport;
import org.agoradb.proto.HostingBid;
import org.agoradb.proto.HostingGrpc;
import org.agoradb.proto.HostingRequest;
import org.jspecify.annotations.Nullable;

/** Bids for continuous queries, and runs those that it wins for their stewards. */
final class HostService extends HostingGrpc.HostingImplBase {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final Hall hall;
    private final Executor threads;

    HostService(Hall hall, Executor threads) {
        this.hall = hall;
        this.threads = threads;
    }

    @Override
    public void bid(HostingRequest request, StreamObserver<HostingBid> answer) {
        Unary.reply(
                answer,
                () -> CompletableFuture.completedFuture(HostingBid.newBuilder()
                        .setHourlyMicros(hall.quote(query(request).plan(), request.getOrigin())
                                .micros())
                        .build()));
    }

    @Override
    public void host(HostingRequest request, StreamObserver<HostReport> answer) {
        threads.execute(new Tenancy(request, new Outlet<>(answer))::run);
    }

    private static Streaming.Standing query(HostingRequest request) {
        return Optional.of(SchemaCodec.decode(request.getQuery()))
                .flatMap(relation -> relation instanceof TableDefinition table ? table.standing() : Optional.empty())
                .orElseThrow(() -> Problem.MALFORMED_MESSAGE.with("a request for a host has no continuous query"));
    }

    /** One query's stay. It ends with the call, so a steward that has given up on this site hears no more from it. */
    private final class Tenancy {
        private final HostingRequest request;
        private final Outlet<HostReport> steward;
        private final Strain strain = new Strain();
        private volatile boolean abandoned;
        private volatile @Nullable Run running;
        private volatile long beatAt;

        Tenancy(HostingRequest request, Outlet<HostReport> steward) {
            this.request = request;
            this.steward = steward;
            this.beatAt = System.nanoTime() - HEARTBEAT.toNanos();
            steward.whenAbandoned(() -> abandoned = true);
        }

        void run() {
            try {
                Streaming.Standing query = query(request);
                if (hall.quote(query.plan(), request.getOrigin()).micros() > request.getHourlyMicros()) {
                    throw hall.dearer();
                }
                try (Run run = hall.start(
                        new Order(
                                request.getQuery().getName(),
                                query.plan(),
                                request.getOrigin(),
                                query.start(),
                                request.getCheckpoint(),
                                true),
                        this::beat)) {
                    running = run;
                    beatAt = System.nanoTime() - HEARTBEAT.toNanos();
                    while (!abandoned) {
                        HostReport report = run.next();
                        if (report.getSerializedSize() > 0) {
                            steward.send(report);
                            steward.awaitRoom();
                        }
                    }
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                steward.fail(e);
            }
        }

        private void beat() {
            if (abandoned) {
                throw Problem.CANCELLED.with("the steward's going away");
            } else if (System.nanoTime() - beatAt < HEARTBEAT.toNanos()) {
                return;
            }
            beatAt = System.nanoTime();
            Run run = running;
            HostReport.Builder report = HostReport.newBuilder();
            if (run != null) {
                Duration lag = run.lag();
                report.setRunning(true)
                        .setLagMillis(lag.toMillis())
                        .setOverloaded(strain.isOverloaded(lag, hall.allowedLag(), beatAt) || hall.isSurplus(run));
            }
            steward.send(report.build());
        }
    }
}
