package org.agoradb.yellowpages;

import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ForwardingClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.protobuf.ProtoUtils;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Listing;
import org.agoradb.proto.Listings;
import org.agoradb.proto.MarketGrpc;
import org.jspecify.annotations.Nullable;

/**
 * In a large federation, a call says where its caller is, and an award where the query's other winners are. So sites that
 * are strangers can work on one query without asking a server, and when there is none to ask.
 */
public final class Introductions implements ClientInterceptor, ServerInterceptor {
    private static final Metadata.Key<Listings> HEADER =
            Metadata.Key.of("agora-introductions-bin", ProtoUtils.metadataMarshaller(Listings.getDefaultInstance()));

    /** gRPC bounds all headers at 8 KB. A site that is left out is looked up. */
    private static final int MOST_BYTES = 3000;

    private final Directory directory;

    Introductions(Directory directory) {
        this.directory = directory;
    }

    public Peers making(Peers peers) {
        return site ->
                directory.isSmall() ? peers.channel(site) : ClientInterceptors.intercept(peers.channel(site), this);
    }

    public BindableService hearing(BindableService service) {
        return () -> ServerInterceptors.intercept(service, this);
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Listings introduced = headers.get(HEADER);
        if (introduced != null
                && introduced.getFederation().equals(directory.membership().federation())) {
            introduced.getListingsList().forEach(listing -> directory.overhear(bare(listing)));
        }
        return next.startCall(call, headers);
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        boolean award =
                method.getFullMethodName().equals(MarketGrpc.getAwardMethod().getFullMethodName());
        return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options)) {
            /** Headers go first, so an award starts only once its contract is known. */
            private @Nullable Consumer<Collection<String>> start;

            private int requested;

            @Override
            public void start(Listener<A> listener, Metadata headers) {
                start = winners -> {
                    start = null;
                    headers.put(HEADER, introducing(winners));
                    super.start(listener, headers);
                    if (requested > 0) {
                        super.request(requested);
                    }
                };
                if (!award) {
                    start.accept(List.of());
                }
            }

            @Override
            public void request(int count) {
                if (start == null) {
                    super.request(count);
                } else {
                    requested += count;
                }
            }

            @Override
            public void sendMessage(Q message) {
                if (start != null) {
                    start.accept(((Contract) message).getWinnersMap().values());
                }
                super.sendMessage(message);
            }

            @Override
            public void cancel(@Nullable String message, @Nullable Throwable cause) {
                if (start != null) {
                    start.accept(List.of());
                }
                super.cancel(message, cause);
            }
        };
    }

    private Listings introducing(Collection<String> winners) {
        Listings.Builder all = Listings.newBuilder()
                .setFederation(directory.membership().federation())
                .addListings(bare(directory.membership().own()));
        int bytes = 0;
        for (String winner : new TreeSet<>(winners)) {
            SiteId site = new SiteId(winner);
            Optional<Listing> known = directory
                    .withOthers(others -> others.listing(site))
                    .or(() -> directory.hearsay().of(site))
                    .map(Introductions::bare);
            bytes += known.map(Listing::getSerializedSize).orElse(0);
            if (bytes <= MOST_BYTES) {
                known.ifPresent(all::addListings);
            }
        }
        return all.build();
    }

    /** It is older than any listing that a site has written, so it replaces none. */
    private static Listing bare(Listing listing) {
        return Listing.newBuilder()
                .setSite(listing.getSite())
                .setAddress(listing.getAddress())
                .build();
    }
}
