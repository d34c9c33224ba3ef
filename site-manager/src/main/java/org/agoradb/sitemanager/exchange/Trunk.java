package org.agoradb.sitemanager.exchange;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.proto.Claims;
import org.agoradb.proto.Envelope;
import org.agoradb.proto.ExchangeGrpc;
import org.jspecify.annotations.Nullable;

/**
 * One lasting call to another site, for all the links from there that carry little. Setting up a call of its own would
 * be most of what such a link costs.
 */
final class Trunk implements StreamObserver<Envelope> {
    private final Map<Long, ParcelReceiver> open = new ConcurrentHashMap<>();
    private @Nullable StreamObserver<Claims> call;
    private volatile @Nullable Throwable ending;
    private long lastClaim;

    boolean hasEnded() {
        return ending != null;
    }

    /** Asks for the rows of some links from the site that the stub calls. */
    void claim(ExchangeGrpc.ExchangeStub producer, List<ParcelReceiver> links) {
        synchronized (this) {
            if (call == null) {
                Context.ROOT.run(() -> call = producer.collect(this));
            }
            Claims.Builder claims = Claims.newBuilder();
            for (ParcelReceiver link : links) {
                long claim = ++lastClaim;
                open.put(claim, link);
                claims.putOpened(claim, link.link());
            }
            send(claims);
            claims.getOpenedMap()
                    .keySet()
                    .forEach(claim -> Optional.ofNullable(open.get(claim))
                            .ifPresent(link -> link.whenReleased(() -> drop(claim))));
        }
        if (hasEnded()) {
            abandonAll();
        }
    }

    private void drop(long claim) {
        if (open.remove(claim) != null) {
            send(Claims.newBuilder().addDropped(claim));
        }
    }

    private synchronized void send(Claims.Builder claims) {
        requireNonNull(call).onNext(claims.build());
    }

    @Override
    public void onNext(Envelope envelope) {
        ParcelReceiver link = open.remove(envelope.getClaim());
        if (link != null) {
            link.open(envelope);
        }
    }

    @Override
    public void onError(Throwable failure) {
        ending = failure;
        abandonAll();
    }

    @Override
    public void onCompleted() {
        onError(Status.UNAVAILABLE
                .withDescription("it has stopped sending rows")
                .asException());
    }

    /** A site of a release that has no such call is pulled from link by link. */
    private void abandonAll() {
        Throwable failure = requireNonNull(ending);
        for (long claim : List.copyOf(open.keySet())) {
            ParcelReceiver link = open.remove(claim);
            if (link != null && Status.fromThrowable(failure).getCode() == Status.Code.UNIMPLEMENTED) {
                link.pull();
            } else if (link != null) {
                link.onError(failure);
            }
        }
    }
}
