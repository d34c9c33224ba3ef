package org.agoradb.security;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ForwardingClientCall;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Contract;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.Warrant;
import org.agoradb.storage.Records;

/** Signs this site's requests and awards, and checks those of others, however many contractors they have come through. */
public final class Warrants {
    private static final Duration LIFE = Duration.ofSeconds(30);

    /** How far behind this site's clock that of a home site is taken to be, until it has been heard. */
    private static final Duration UNHEARD_LAG = Duration.ofMinutes(5);

    private static final int MOST_REMEMBERED = 200_000;

    private record Use(UUID nonce, int task) {}

    private final SiteId self;
    private final Notary notary;
    private final InstantSource wall;
    private final Ticker ticker;
    private final Cache<Use, Boolean> used;

    /** Each home site's wall clock, less this site's monotonic one, in milliseconds. So no two clocks need agree. */
    private final Cache<SiteId, Long> leads =
            Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build();

    public Warrants(SiteId self, Notary notary, InstantSource wall, Ticker ticker) {
        this.self = self;
        this.notary = notary;
        this.wall = wall;
        this.ticker = ticker;
        used = Caffeine.newBuilder()
                .expireAfterWrite(LIFE.multipliedBy(2))
                .ticker(ticker::read)
                .executor(Runnable::run)
                .build();
    }

    /** The same ways to other sites, on which what this site asks for itself is signed. */
    public Peers signing(Peers peers) {
        return site -> site.equals(self)
                ? peers.channel(site)
                : ClientInterceptors.intercept(peers.channel(site), signerFor(site));
    }

    private ClientInterceptor signerFor(SiteId addressee) {
        return new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                ClientCall<Q, A> call = next.newCall(method, options);
                return !method.equals(MarketGrpc.getSolicitMethod()) && !method.equals(MarketGrpc.getAwardMethod())
                        ? call
                        : new ForwardingClientCall.SimpleForwardingClientCall<>(call) {
                            @Override
                            @SuppressWarnings("unchecked")
                            public void sendMessage(Q message) {
                                super.sendMessage((Q)
                                        (message instanceof Contract award
                                                ? signed(award, addressee)
                                                : signed((RequestForBids) message, addressee)));
                            }
                        };
            }
        };
    }

    RequestForBids signed(RequestForBids request, SiteId addressee) {
        return request.getContractorsCount() > 0
                ? request
                : request.toBuilder()
                        .setWarrant(sign(Errand.of(request), addressee))
                        .build();
    }

    Contract signed(Contract award, SiteId addressee) {
        return award.getContractorsCount() > 0
                ? award
                : award.toBuilder()
                        .setWarrant(sign(Errand.of(award), addressee))
                        .build();
    }

    private Warrant sign(Errand errand, SiteId addressee) {
        return notary.sign(Warrant.Terms.newBuilder()
                .setAddressee(addressee.name())
                .setIssuedMillis(wall.millis())
                .setNonce(ByteString.copyFromUtf8(UUID.randomUUID().toString()))
                .setSubject(digest(errand.subject()))
                .addAllTasks(errand.tasks().stream().map(Warrants::digest).toList())
                .build()
                .toByteString());
    }

    void check(Errand errand) {
        SiteId home = errand.home();
        notary.verify(errand.warrant(), home);
        Warrant.Terms terms =
                Records.parse(Warrant.Terms.parser(), errand.warrant().getTerms());
        if (!terms.getSubject().equals(digest(errand.subject()))
                || !Set.copyOf(terms.getTasksList())
                        .containsAll(
                                errand.tasks().stream().map(Warrants::digest).toList())) {
            throw Problem.DENIED.with("the request is not as " + home + " signed it");
        } else if (!terms.getAddressee().equals(Iterables.getFirst(errand.contractors(), self.name()))) {
            throw Problem.DENIED.with("the request was signed for " + terms.getAddressee());
        } else if (age(home, terms.getIssuedMillis(), errand.contractors().isEmpty()) > LIFE.toMillis()) {
            throw Problem.DENIED.with("the request of " + home + " has expired");
        }
        if (errand.isAward()) {
            UUID nonce = UUID.nameUUIDFromBytes(terms.getNonce()
                    .concat(ByteString.copyFromUtf8(home.name()))
                    .toByteArray());
            errand.tasks().forEach(task -> useOnce(new Use(nonce, task.getId())));
        }
    }

    /** In milliseconds. What comes straight from its home sets the time there, and anything else can only advance it. */
    private long age(SiteId home, long issued, boolean direct) {
        long now = TimeUnit.NANOSECONDS.toMillis(ticker.read());
        long unheard = wall.millis() - UNHEARD_LAG.toMillis() - now;
        long lead = leads.asMap()
                .compute(
                        home,
                        (same, known) -> direct
                                ? issued - now
                                : Math.max(issued - now, Objects.requireNonNullElse(known, unheard)));
        return now + lead - issued;
    }

    private void useOnce(Use use) {
        if (used.estimatedSize() >= MOST_REMEMBERED) {
            used.cleanUp();
            if (used.estimatedSize() >= MOST_REMEMBERED) {
                throw Problem.TOO_BUSY.with("awards within a minute");
            }
        }
        if (used.asMap().putIfAbsent(use, true) != null) {
            throw Problem.DENIED.with("task " + use.task() + " of this award has been taken already");
        }
    }

    private static ByteString digest(Message message) {
        Hasher hasher = Hashing.sha256()
                .newHasher()
                .putString(message.getDescriptorForType().getFullName(), StandardCharsets.UTF_8);
        CodedOutputStream out = CodedOutputStream.newInstance(Funnels.asOutputStream(hasher));
        out.useDeterministicSerialization();
        try {
            message.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteString.copyFrom(hasher.hash().asBytes());
    }
}
