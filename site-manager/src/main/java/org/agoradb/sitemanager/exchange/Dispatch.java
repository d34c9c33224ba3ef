package org.agoradb.sitemanager.exchange;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.proto.Claims;
import org.agoradb.proto.Envelope;
import org.agoradb.proto.Link;

/** The producers' end of one {@link Trunk}. */
final class Dispatch implements StreamObserver<Claims> {
    private final ServerCallStreamObserver<Envelope> call;
    private final Function<Link, Outlet> outlets;

    /** For each claim that has no answer yet, what to do if its consumer goes. */
    private final Map<Long, Runnable> open = new ConcurrentHashMap<>();

    Dispatch(ServerCallStreamObserver<Envelope> call, Function<Link, Outlet> outlets) {
        this.call = call;
        this.outlets = outlets;
        call.setOnCancelHandler(this::dropAll);
    }

    @Override
    public void onNext(Claims claims) {
        claims.getOpenedMap().forEach(this::open);
        claims.getDroppedList().forEach(this::drop);
    }

    private void open(long claim, Link link) {
        EnvelopeSink sink =
                new EnvelopeSink(envelope -> post(envelope.setClaim(claim).build()));
        try {
            Outlet outlet = outlets.apply(link);
            open.put(claim, () -> {
                outlet.close();
                sink.drop();
            });
            outlet.attach(sink);
        } catch (AgoraException denied) {
            open.put(claim, sink::drop);
            sink.fail(denied);
        }
    }

    private synchronized void post(Envelope envelope) {
        if (open.remove(envelope.getClaim()) != null) {
            call.onNext(envelope);
        }
    }

    private void drop(long claim) {
        Runnable dropping = open.remove(claim);
        if (dropping != null) {
            dropping.run();
        }
    }

    private void dropAll() {
        open.keySet().forEach(this::drop);
    }

    @Override
    public void onError(Throwable failure) {
        dropAll();
    }

    @Override
    public void onCompleted() {
        dropAll();
        synchronized (this) {
            call.onCompleted();
        }
    }
}
