package org.agoradb.streams.log;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.LoggingGrpc;
import org.agoradb.proto.MirrorAnswer;
import org.agoradb.proto.MirrorRequest;
import org.agoradb.transactions.Answers;
import org.jspecify.annotations.Nullable;

/** A leader's line to its partner, on which one request at a time is under way. */
final class Mirror implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofMillis(500);
    private static final Duration DEADLINE = Duration.ofSeconds(3);

    /** An answer, with when its request was sent and how far the leader's log went then. */
    record Heard(MirrorAnswer answer, long askedAt, long leaderHad) {}

    private final SiteId partner;
    private final Peers peers;
    private final Log log;
    private final Cursor cursor;
    private @Nullable CompletableFuture<Heard> awaited;
    private OptionalLong partnerHas = OptionalLong.empty();
    private long askedAt = System.nanoTime() - HEARTBEAT.toNanos();

    Mirror(SiteId partner, Peers peers, Log log, String stream) {
        this.partner = partner;
        this.peers = peers;
        this.log = log;
        this.cursor = new Cursor(log, stream);
    }

    /** The answer, if one has come. */
    Optional<Heard> hear() {
        CompletableFuture<Heard> call = awaited;
        if (call == null || !call.isDone()) {
            return Optional.empty();
        }
        awaited = null;
        Optional<Heard> heard = call.isCompletedExceptionally() ? Optional.empty() : Optional.of(call.join());
        partnerHas = heard.map(news -> OptionalLong.of(news.answer.getLast())).orElse(OptionalLong.empty());
        return heard;
    }

    /** Sends what the partner lacks, or a sign of life if that is due. */
    void send(Supplier<MirrorRequest.Builder> blank) {
        long synced = log.synced();
        if (awaited != null
                || (partnerHas.orElse(synced) >= synced && System.nanoTime() - askedAt < HEARTBEAT.toNanos())) {
            return;
        }
        MirrorRequest.Builder request = blank.get().setFirst(log.segments.first());
        partnerHas.ifPresent(last ->
                request.addAllEntries(cursor.read(Math.max(last, request.getFirst() - 1), synced)));
        long now = System.nanoTime();
        askedAt = now;
        CompletableFuture<Heard> call = Answers.<MirrorAnswer>from(
                        partner,
                        answer -> LoggingGrpc.newStub(peers.channel(partner))
                                .withDeadlineAfter(DEADLINE)
                                .mirror(request.build(), answer))
                .thenApply(answer -> new Heard(answer, now, synced));
        awaited = call;
        var unused = call.whenComplete((heard, failure) -> log.nudge());
    }

    /** Has the next {@link #send} go at once. */
    void hurry() {
        askedAt = System.nanoTime() - HEARTBEAT.toNanos();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
