package org.agoradb.yellowpages;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Advertisements;
import org.agoradb.proto.BrowseRequest;
import org.agoradb.proto.Listings;
import org.agoradb.proto.YellowPagesGrpc;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this site's {@link Directory} current by talking to the other sites. */
public final class YellowPages {
    /** How often {@link #gossip} should be called. */
    public static final Duration BEAT = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(YellowPages.class);
    private static final int FAN_OUT = 3;
    private static final Duration DEADLINE = Duration.ofSeconds(5);
    private static final Duration JOIN_WITHIN = Duration.ofSeconds(60);
    private static final Duration JOIN_PAUSE = Duration.ofMillis(200);

    private final Directory directory;
    private final Dialer dialer;
    private final Shopfront shopfront;
    private final RoundTrips roundTrips = new RoundTrips();

    /** An address to join that has yet to answer. If every site has moved, it is the only one that is right. */
    private volatile Optional<String> unanswered = Optional.empty();

    public YellowPages(Directory directory, Dialer dialer, Shopfront shopfront) {
        this.directory = directory;
        this.dialer = dialer;
        this.shopfront = shopfront;
    }

    public Directory directory() {
        return directory;
    }

    public Duration roundTrip(SiteId site) {
        return roundTrips.to(site);
    }

    /** Joins the federation of the site at an address, waiting for that site if this one has never joined. */
    public void join(String address) {
        if (others().stream().anyMatch(member -> member.address().equals(address))) {
            return;
        }
        Stopwatch waited = Stopwatch.createStarted();
        for (int attempt = 0; ; attempt++) {
            try {
                hear(stub(address).gossip(directory.listings()).get());
                return;
            } catch (ExecutionException | InterruptedException e) {
                AgoraException failure = Failures.fromStatus(e, new SiteId(address));
                if (failure.is(Problem.NOT_A_MEMBER) || waited.elapsed().compareTo(JOIN_WITHIN) > 0) {
                    throw Problem.CANNOT_START.with("cannot join: " + failure.getMessage());
                }
                if (directory.hasJoined()) {
                    unanswered = Optional.of(address);
                    return;
                }
                if (attempt == 0) {
                    LOG.info("Waiting to join: {}", failure.getMessage());
                }
                Uninterruptibles.sleepUninterruptibly(JOIN_PAUSE);
                dialer.redial(address);
            }
        }
    }

    /** Tells every known site that this one is up, and waits until they have heard or failed to. */
    public void announce() {
        tell(others()).forEach(Futures::getUnchecked);
    }

    /** Tells the sites that are up that this one is stopping. */
    public void leave() {
        directory.leave();
        tell(others().stream().filter(Member::up).toList()).forEach(Futures::getUnchecked);
    }

    /** One round with a few sites drawn at random, those that seem down among them. It does not wait. */
    public void gossip() {
        List<SiteId> favoured =
                directory.sitesUp().stream().filter(shopfront::hasOfferFor).toList();
        directory.beat(shopfront.load(), shopfront.isContractor(), favoured);
        unanswered.ifPresent(this::knock);
        List<Member> partners = new ArrayList<>(others());
        Collections.shuffle(partners);
        tell(partners.subList(0, Math.min(FAN_OUT, partners.size())));
    }

    public BindableService service() {
        return new YellowPagesGrpc.YellowPagesImplBase() {
            @Override
            public void gossip(Listings heard, StreamObserver<Listings> answer) {
                reply(answer, () -> {
                    hear(heard);
                    return directory.listings();
                });
            }

            @Override
            public void browse(BrowseRequest request, StreamObserver<Advertisements> answer) {
                reply(answer, () -> encode(shopfront.advertisements()));
            }
        };
    }

    private static <T> void reply(StreamObserver<T> answer, Supplier<T> content) {
        try {
            answer.onNext(content.get());
            answer.onCompleted();
        } catch (AgoraException e) {
            answer.onError(Failures.toStatus(e));
        }
    }

    private List<ListenableFuture<Boolean>> tell(List<Member> members) {
        Listings listings = directory.listings();
        return members.stream().map(member -> exchange(member, listings)).toList();
    }

    /** Gives whether the site answered. */
    private ListenableFuture<Boolean> exchange(Member member, Listings listings) {
        Stopwatch trip = Stopwatch.createStarted();
        ListenableFuture<Boolean> answered = Futures.transform(
                stub(member.address()).gossip(listings),
                heard -> {
                    roundTrips.record(member.site(), trip.elapsed());
                    hear(heard);
                    return true;
                },
                MoreExecutors.directExecutor());
        return Futures.catching(
                answered,
                RuntimeException.class,
                failure -> {
                    // A slow site may only be busy; its silence will tell.
                    if (Status.fromThrowable(failure).getCode() != Status.Code.DEADLINE_EXCEEDED) {
                        directory.unreachable(member.site());
                        dialer.redial(member.address());
                    }
                    return false;
                },
                MoreExecutors.directExecutor());
    }

    private void knock(String address) {
        dialer.redial(address);
        var unused = Futures.transform(
                stub(address).gossip(directory.listings()),
                heard -> {
                    hear(heard);
                    unanswered = Optional.empty();
                    return true;
                },
                MoreExecutors.directExecutor());
    }

    private void hear(Listings heard) {
        directory.merge(heard).forEach(dialer::redial);
    }

    private List<Member> others() {
        return directory.members().stream()
                .filter(member -> !member.site().equals(directory.self()))
                .toList();
    }

    private YellowPagesGrpc.YellowPagesFutureStub stub(String address) {
        return YellowPagesGrpc.newFutureStub(dialer.to(address)).withDeadlineAfter(DEADLINE);
    }

    private static Advertisements encode(List<Advertisement> advertisements) {
        Advertisements.Builder message = Advertisements.newBuilder();
        for (Advertisement held : advertisements) {
            message.addFragmentsBuilder()
                    .setSchema(held.table().schema())
                    .setTable(held.table().name())
                    .setNumber(held.fragment())
                    .setRows(held.rows())
                    .setBytes(held.bytes());
        }
        return message.build();
    }
}
