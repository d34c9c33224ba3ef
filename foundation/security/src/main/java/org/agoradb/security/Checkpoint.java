package org.agoradb.security;

import com.google.common.base.Splitter;
import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.AppendRequest;
import org.agoradb.proto.AskingPrices;
import org.agoradb.proto.Batch;
import org.agoradb.proto.Course;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.HostingRequest;
import org.agoradb.proto.ImportRequest;
import org.agoradb.proto.ListingSpec;
import org.agoradb.proto.Listings;
import org.agoradb.proto.LocateRequest;
import org.agoradb.proto.MirrorRequest;
import org.agoradb.proto.OfferClaim;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.proto.Remittance;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Replica;
import org.agoradb.proto.Reservation;
import org.agoradb.proto.Rivals;
import org.agoradb.proto.SearchRequest;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TransactionRef;
import org.agoradb.transactions.Oversight;
import org.agoradb.transactions.TransactionId;

/** Sees each message from another site before its service does, and each answer before it leaves. */
public record Checkpoint(Inspector inspector, Oversight oversight, Denials denials) implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Optional<SiteId> caller = Caller.site();
        ServerCall<Q, A> censored = new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            @SuppressWarnings("unchecked")
            public void sendMessage(A message) {
                super.sendMessage(caller.isEmpty() ? message : (A) censored(message, caller.get()));
            }

            /** No check tells every senseless plan or step from a sound one, short of carrying it out. */
            @Override
            public void close(Status status, Metadata trailers) {
                if (Problem.INTERNAL.sqlState().equals(status.getDescription())
                        && !caller.equals(Optional.of(inspector.self()))) {
                    String cause = Failures.fromStatus(status.asException(trailers), inspector.self())
                            .getMessage();
                    Failures.close(
                            call,
                            Problem.MALFORMED_MESSAGE.with("site " + inspector.self()
                                    + " could not make sense of a request. If its sender is sound, this is an "
                                    + cause));
                } else {
                    super.close(status, trailers);
                }
            }
        };
        return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(
                next.startCall(censored, headers)) {
            private boolean refused;

            @Override
            public void onMessage(Q message) {
                if (refused) {
                    return;
                }
                try {
                    check(message, caller);
                } catch (RuntimeException e) {
                    refused = true;
                    String method = call.getMethodDescriptor().getFullMethodName();
                    Failures.close(
                            call, denials.noted(method, caller.map(SiteId::name).orElse("a site"), reason(e)));
                    return;
                }
                super.onMessage(message);
            }

            @Override
            public void onHalfClose() {
                if (!refused) {
                    super.onHalfClose();
                }
            }
        };
    }

    /** The checks only read, so whatever else they throw comes of a field that makes no sense. */
    static AgoraException reason(RuntimeException failure) {
        return failure instanceof AgoraException known ? known : Problem.MALFORMED_MESSAGE.with(failure.getMessage());
    }

    static void requireSpeaker(Optional<SiteId> caller, String speaker) {
        if (caller.isPresent() && !caller.get().name().equals(speaker)) {
            throw Problem.DENIED.with("site " + caller.get() + " cannot speak for " + speaker);
        }
    }

    private void check(Object message, Optional<SiteId> caller) {
        speaker(message).ifPresent(name -> requireSpeaker(caller, name));
        if (message instanceof StepSpec step) {
            inspector.checkStep(step);
        } else if (message instanceof ImportRequest request) {
            inspector.checkImport(request);
        }
        caller.ifPresent(site -> {
            if (message instanceof Settlement settlement
                    && !settlement.getTransaction().getHome().equals(site.name())) {
                TransactionRef transaction = settlement.getTransaction();
                oversight.requireHomeGone(
                        new TransactionId(new SiteId(transaction.getHome()), transaction.getNumber()));
            } else if (message instanceof FeedRequest feed) {
                inspector.held(feed.getFragment()).ifPresent(table -> inspector.requirePermitted(table, site));
            } else if (message instanceof FragmentRef median) {
                inspector.requireTrusted(median.getTable(), site);
            } else if (message instanceof LocateRequest head) {
                inspector.requireTrusted(head.getTable(), site);
            } else if (message instanceof Reservation numbers) {
                inspector.requireTrusted(numbers.getTable(), site);
            } else if (message instanceof RelocationSpec relocation) {
                inspector.requireTrusted(relocation.getBefore().getId(), site);
            }
        });
    }

    /** The site in whose name a message speaks. */
    private static Optional<String> speaker(Object message) {
        if (message instanceof StepSpec step) {
            return Optional.of(step.getTransaction().getHome());
        } else if (message instanceof Remittance remittance) {
            return Optional.of(remittance.getPayer());
        } else if (message instanceof OfferClaim claim) {
            return Optional.of(claim.getBuyer());
        } else if (message instanceof FeedRequest feed) {
            // It is a site's name, and the number of the fragment that it fills.
            return Splitter.on('/').splitToStream(feed.getFollower()).findFirst();
        } else if (message instanceof ImportRequest request) {
            return Optional.of(request.getHome());
        } else if (message instanceof AppendRequest append) {
            return Optional.of(append.getOrigin().getHome());
        } else if (message instanceof MirrorRequest mirror) {
            return Optional.of(mirror.getTenure().getLeader());
        } else if (message instanceof HostingRequest hosting) {
            return Optional.of(hosting.getOrigin().getHome());
        } else if (message instanceof Course course) {
            return Optional.of(course.getHome());
        } else if (message instanceof Rivals rivals) {
            return Optional.of(rivals.getBuyer());
        } else if (message instanceof Renewal renewal) {
            return Optional.of(renewal.getListing().getSite());
        } else if (message instanceof Replica replica) {
            return Optional.of(replica.getServer().getSite());
        } else if (message instanceof Batch batch) {
            return Optional.of(batch.getServer());
        } else if (message instanceof SearchRequest search) {
            return Optional.of(search.getSite());
        } else if (message instanceof Listings listings) {
            return listings.getListingsList().stream().findFirst().map(org.agoradb.proto.Listing::getSite);
        }
        return Optional.empty();
    }

    private Object censored(Object answer, SiteId caller) {
        if (answer instanceof ListingSpec listing) {
            return inspector.censored(listing, caller);
        } else if (answer instanceof AskingPrices prices) {
            return prices.toBuilder()
                    .clearPrices()
                    .addAllPrices(prices.getPricesList().stream()
                            .filter(price -> inspector
                                    .held(price.getFragment())
                                    .map(table -> inspector.trusts(table, caller))
                                    .orElse(true))
                            .toList())
                    .build();
        }
        return answer;
    }
}
