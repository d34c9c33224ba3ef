package org.agoradb.sitemanager.exchange;

import io.grpc.BindableService;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.Link;
import org.agoradb.proto.Parcel;
import org.apache.arrow.memory.BufferAllocator;

/** A site's ends of all links, and the service through which other sites pull from its tasks. */
public final class Exchanges {
    /** gRPC may hold this much of a link's output before its producer pauses. */
    private static final int SEND_BUFFER_BYTES = 2 << 20;

    /** A link, and the site at which its producer runs. */
    public record Source(SiteId site, Link link) {}

    private final SiteId self;
    private final Peers peers;
    private final BufferAllocator memory;
    private final Map<Link, Outlet> outlets = new ConcurrentHashMap<>();

    public Exchanges(SiteId self, Peers peers, BufferAllocator memory) {
        this.self = self;
        this.peers = peers;
        this.memory = memory;
    }

    public Outlet outlet(Link link) {
        return outlets.computeIfAbsent(link, unused -> new Outlet(() -> outlets.remove(link)));
    }

    /** Starts pulling from the sources. */
    public Inlet inlet(List<Source> sources) {
        Inlet inlet = new Inlet(sources.size(), memory);
        try {
            sources.forEach(source -> connect(source, inlet));
        } catch (AgoraException e) {
            inlet.fail(e);
        }
        return inlet;
    }

    private void connect(Source source, Inlet inlet) {
        int exchange = source.link().getExchange();
        if (!source.site().equals(self)) {
            new ParcelReceiver(source.site(), memory, producer -> inlet.sink(exchange, producer))
                    .pull(peers, source.link());
            return;
        }
        Outlet outlet = outlet(source.link());
        outlet.attach(inlet.sink(exchange, new Inlet.Producer() {
            @Override
            public void resume() {
                outlet.wake();
            }

            @Override
            public void release() {
                outlet.close();
            }
        }));
    }

    /** How many links have an end waiting here. */
    public int openLinks() {
        return outlets.size();
    }

    public BindableService service() {
        return new ExchangeGrpc.ExchangeImplBase() {
            @Override
            public void pull(Link link, StreamObserver<Parcel> observer) {
                var call = (ServerCallStreamObserver<Parcel>) observer;
                Outlet outlet = outlet(link);
                call.setOnReadyThreshold((int) Math.min(SEND_BUFFER_BYTES, Batch.usualBytes(memory) / 2));
                call.setOnReadyHandler(outlet::wake);
                call.setOnCancelHandler(outlet::close);
                outlet.attach(new ParcelSender(call));
            }
        };
    }
}
