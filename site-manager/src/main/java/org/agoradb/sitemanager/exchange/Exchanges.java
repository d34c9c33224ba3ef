package org.agoradb.sitemanager.exchange;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.proto.Claims;
import org.agoradb.proto.Envelope;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.Link;
import org.agoradb.proto.Parcel;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's ends of all links, and the service through which other sites pull from its tasks. */
public final class Exchanges {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);

    /** gRPC may hold this much of a link's output before its producer pauses. */
    private static final int SEND_BUFFER_BYTES = 2 << 20;

    /** Below this, gzip saves more time than it takes. */
    private static final double SLOW_BYTES_PER_SECOND = 10e6;

    /** Sent by a consumer that has found the way from its producer slow. */
    private static final Metadata.Key<String> COMPRESS =
            Metadata.Key.of("agora-compress", Metadata.ASCII_STRING_MARSHALLER);

    /** A link, the site at which its producer runs, and how many bytes are expected of it. */
    public record Source(SiteId site, Link link, double bytes) {}

    private final SiteId self;
    private final Peers peers;
    private final BufferAllocator memory;
    private final Throughputs throughputs = new Throughputs();
    private final Map<SiteId, Trunk> trunks = new ConcurrentHashMap<>();
    private final Map<Link, Outlet> outlets = new ConcurrentHashMap<>();

    public Exchanges(SiteId self, Peers peers, BufferAllocator memory) {
        this.self = self;
        this.peers = peers;
        this.memory = memory;
    }

    /** The producer's end of a link, which only the site that has won its consumer may take rows from. */
    public Outlet outlet(Link link, SiteId consumer) {
        Outlet outlet = outlet(link);
        if (outlet.leadsTo(consumer)) {
            return outlet;
        }
        outlet.fail(denial(link, "the site that asked first"));
        return outlet(link, consumer);
    }

    private Outlet claimed(Link link, Optional<SiteId> caller) {
        Outlet outlet = outlet(link);
        if (!caller.map(outlet::leadsTo).orElse(true)) {
            throw denial(link, "site " + caller.get());
        }
        return outlet;
    }

    private static AgoraException denial(Link link, String claimant) {
        AgoraException denial =
                Problem.DENIED.with("the rows of task " + link.getProducer() + " are not for " + claimant);
        LOG.warn("Denied a pull: {}", denial.getMessage());
        return denial;
    }

    private Outlet outlet(Link link) {
        return outlets.computeIfAbsent(link, unused -> new Outlet(() -> outlets.remove(link)));
    }

    /** Starts taking rows from each consumer's sources, with one message to each site for all its small links. */
    public List<Inlet> inlets(List<List<Source>> consumers) {
        Map<SiteId, List<ParcelReceiver>> small = new HashMap<>();
        Map<SiteId, ExchangeGrpc.ExchangeStub> stubs = new HashMap<>();
        List<Inlet> inlets = new ArrayList<>();
        for (List<Source> sources : consumers) {
            Inlet inlet = new Inlet(sources.size(), memory);
            inlets.add(inlet);
            try {
                sources.forEach(source -> connect(source, inlet, stubs, small));
            } catch (AgoraException e) {
                inlet.fail(e);
            }
        }
        small.forEach((site, links) -> trunks.compute(
                        site, (same, trunk) -> trunk == null || trunk.hasEnded() ? new Trunk() : trunk)
                .claim(requireNonNull(stubs.get(site)), links));
        return inlets;
    }

    /** A small link is only added to those of its site, for the caller to claim together. */
    private void connect(
            Source source,
            Inlet inlet,
            Map<SiteId, ExchangeGrpc.ExchangeStub> stubs,
            Map<SiteId, List<ParcelReceiver>> small) {
        if (source.site().equals(self)) {
            connectWithin(source, inlet);
            return;
        }
        ParcelReceiver receiver = receiver(source, inlet, stubs.computeIfAbsent(source.site(), this::stub));
        if (source.bytes() > EnvelopeSink.MOST_BYTES / 2.0 || isSlow(source.site())) {
            receiver.pull();
        } else {
            small.computeIfAbsent(source.site(), site -> new ArrayList<>()).add(receiver);
        }
    }

    private void connectWithin(Source source, Inlet inlet) {

        Outlet outlet = outlet(source.link());
        outlet.attach(inlet.sink(source.link(), new Inlet.Producer() {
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

    private ParcelReceiver receiver(Source source, Inlet inlet, ExchangeGrpc.ExchangeStub plain) {
        SiteId site = source.site();
        ExchangeGrpc.ExchangeStub stub = plain;
        ParcelReceiver.Gauge gauge = (bytes, time) -> throughputs.record(site, bytes, time);
        if (isSlow(site)) {
            Metadata headers = new Metadata();
            headers.put(COMPRESS, "gzip");
            stub = stub.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
            gauge = (bytes, time) -> {};
        }
        return new ParcelReceiver(source, stub, memory, gauge, producer -> inlet.sink(source.link(), producer));
    }

    private ExchangeGrpc.ExchangeStub stub(SiteId site) {
        return ExchangeGrpc.newStub(peers.channel(site)).withExecutor(MoreExecutors.directExecutor());
    }

    private boolean isSlow(SiteId site) {
        return throughputs.bytesPerSecond(site) < SLOW_BYTES_PER_SECOND;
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
                // The encoding is named before the first message, though the home site may ask for it only later.
                call.setCompression("gzip");
                call.setMessageCompression(headers.containsKey(COMPRESS));
                return next.startCall(call, headers);
            }
        });
    }

    private BindableService pulls() {
        return new ExchangeGrpc.ExchangeImplBase() {
            @Override
            public void pull(Link link, StreamObserver<Parcel> observer) {
                var call = (ServerCallStreamObserver<Parcel>) observer;
                Outlet outlet;
                try {
                    outlet = claimed(link, Caller.certified());
                } catch (AgoraException e) {
                    call.onError(Failures.toStatus(e));
                    return;
                }
                call.setOnReadyThreshold((int) Math.min(SEND_BUFFER_BYTES, Batch.usualBytes(memory) / 2));
                call.setOnReadyHandler(outlet::wake);
                call.setOnCancelHandler(outlet::close);
                outlet.attach(new ParcelSender(call));
            }

            @Override
            public StreamObserver<Claims> collect(StreamObserver<Envelope> observer) {
                Optional<SiteId> caller = Caller.certified();
                return new Dispatch((ServerCallStreamObserver<Envelope>) observer, link -> claimed(link, caller));
            }
        };
    }
}
