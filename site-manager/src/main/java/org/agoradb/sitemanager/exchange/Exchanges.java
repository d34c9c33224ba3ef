package org.agoradb.sitemanager.exchange;

import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.Link;
import org.agoradb.proto.Parcel;
import org.apache.arrow.memory.BufferAllocator;

/** A site's ends of all links, and the service through which other sites pull from its tasks. */
public final class Exchanges {
    /** gRPC may hold this much of a link's output before its producer pauses. */
    private static final int SEND_BUFFER_BYTES = 2 << 20;

    /** Below this, gzip saves more time than it takes. */
    private static final double SLOW_BYTES_PER_SECOND = 10e6;

    /** Sent by a consumer that has found the way from its producer slow. */
    private static final Metadata.Key<String> COMPRESS =
            Metadata.Key.of("agora-compress", Metadata.ASCII_STRING_MARSHALLER);

    /** A link, and the site at which its producer runs. */
    public record Source(SiteId site, Link link) {}

    private final SiteId self;
    private final Peers peers;
    private final BufferAllocator memory;
    private final Throughputs throughputs = new Throughputs();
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
            pull(source, producer -> inlet.sink(exchange, producer));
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

    private void pull(Source source, Function<Inlet.Producer, Sink> connect) {
        SiteId site = source.site();
        ExchangeGrpc.ExchangeStub stub = ExchangeGrpc.newStub(peers.channel(site));
        ParcelReceiver.Gauge gauge = (bytes, time) -> throughputs.record(site, bytes, time);
        if (throughputs.bytesPerSecond(site) < SLOW_BYTES_PER_SECOND) {
            Metadata headers = new Metadata();
            headers.put(COMPRESS, "gzip");
            stub = stub.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
            gauge = (bytes, time) -> {};
        }
        new ParcelReceiver(site, memory, gauge, connect).pull(stub, source.link());
    }

    public Throughputs throughputs() {
        return throughputs;
    }

    /** How many links have an end waiting here. */
    public int openLinks() {
        return outlets.size();
    }

    public BindableService service() {
        return () -> ServerInterceptors.intercept(pulls(), new ServerInterceptor() {
            @Override
            public <Q, A> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                if (headers.containsKey(COMPRESS)) {
                    call.setCompression("gzip");
                }
                return next.startCall(call, headers);
            }
        });
    }

    private BindableService pulls() {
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
