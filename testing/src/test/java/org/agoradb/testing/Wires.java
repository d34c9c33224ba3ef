package org.agoradb.testing;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TransactionRef;

/**
 * The calls between a federation's sites, and of each to itself. A site whose wires are cut neither sends nor hears
 * anything, so from that very message on it is as good as killed.
 */
final class Wires {
    /** When a trap springs: as a request is about to leave, or as its first answer is about to arrive. */
    enum Moment {
        BEFORE,
        AFTER
    }

    private record Trap(
            Moment moment, Predicate<Object> request, SiteId victim, Runnable then, Set<TransactionRef> witnessed) {
        /** A home repeats a commit that one party missed to all of them, perhaps long after it was settled. */
        boolean isEarlierOutcome(Object message) {
            return message instanceof Settlement settlement && !witnessed.contains(settlement.getTransaction());
        }
    }

    private final Set<SiteId> cut = ConcurrentHashMap.newKeySet();
    private final Set<SiteId> isolated = ConcurrentHashMap.newKeySet();
    private final Set<SiteId> unlisted = ConcurrentHashMap.newKeySet();
    private final Map<SiteId, UnaryOperator<Object>> forgeries = new ConcurrentHashMap<>();
    private final Map<SiteId, UnaryOperator<Object>> forgedAnswers = new ConcurrentHashMap<>();
    private final AtomicReference<Trap> trap = new AtomicReference<>();

    /** Cuts a site's wires at the first matching request that it sends or is sent, and then runs an action. */
    void cutAt(Moment moment, Predicate<Object> request, int site, Runnable then) {
        trap.set(new Trap(moment, request, id(site), then, new HashSet<>()));
    }

    /** From now on, replaces each request that one site sends to another. */
    void forge(int site, UnaryOperator<Object> forgery) {
        forgeries.put(id(site), forgery);
    }

    /** From now on, replaces each answer that one site hears. */
    void forgeAnswers(int site, UnaryOperator<Object> forgery) {
        forgedAnswers.put(id(site), forgery);
    }

    void stopForging() {
        forgeries.clear();
        forgedAnswers.clear();
    }

    void cut(int site) {
        cut.add(id(site));
    }

    /** Cuts all but its calls to itself, so that it goes on serving its own clients. */
    void isolate(int site) {
        isolated.add(id(site));
    }

    boolean isCut(int site) {
        return cut.contains(id(site));
    }

    /** No site can find its address, as when it has been forgotten and every backbone server is down. */
    void unlist(int site) {
        unlisted.add(id(site));
    }

    void mend(int site) {
        cut.remove(id(site));
        isolated.remove(id(site));
        unlisted.remove(id(site));
    }

    static ClientInterceptor rewriting(UnaryOperator<Object> forgery) {
        return new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options)) {
                    @Override
                    @SuppressWarnings("unchecked")
                    public void sendMessage(Q message) {
                        super.sendMessage((Q) forgery.apply(message));
                    }
                };
            }
        };
    }

    Peers from(int site, Peers peers) {
        ClientInterceptor forger = rewriting(message ->
                forgeries.getOrDefault(id(site), UnaryOperator.identity()).apply(message));
        Peers forged = to -> {
            if (to.equals(id(site))) {
                return peers.channel(to);
            } else if (unlisted.contains(to)) {
                throw Problem.UNREACHABLE.with(to, "it is not in the yellow pages");
            }
            return ClientInterceptors.intercept(peers.channel(to), forger);
        };
        return to -> ClientInterceptors.intercept(forged.channel(to), new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                return new Tapped<>(
                        next.newCall(method, options),
                        id(site),
                        to,
                        method.getType().clientSendsOneMessage());
            }
        });
    }

    private synchronized void spring(Moment moment, Object request, SiteId from, SiteId to) {
        Trap set = trap.get();
        if (set == null || set.isEarlierOutcome(request)) {
            return;
        } else if (request instanceof StepSpec step) {
            set.witnessed().add(step.getTransaction());
        }
        if (set.moment() == moment
                && (set.victim().equals(from) || set.victim().equals(to))
                && set.request().test(request)) {
            trap.set(null);
            cut.add(set.victim());
            set.then().run();
        }
    }

    private static SiteId id(int site) {
        return new SiteId("site" + site);
    }

    private final class Tapped<Q, A> extends ForwardingClientCall.SimpleForwardingClientCall<Q, A> {
        private final SiteId from;
        private final SiteId to;
        private final boolean oneRequest;
        private volatile Q request;
        /** The answer to a request from before a trap was set does not spring it. */
        private volatile boolean awaited;

        private volatile boolean lost;

        Tapped(ClientCall<Q, A> call, SiteId from, SiteId to, boolean oneRequest) {
            super(call);
            this.oneRequest = oneRequest;
            this.from = from;
            this.to = to;
        }

        @Override
        public void start(Listener<A> listener, Metadata headers) {
            super.start(
                    new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(listener) {
                        @Override
                        @SuppressWarnings("unchecked")
                        public void onMessage(A answer) {
                            if (passes(Moment.AFTER)) {
                                super.onMessage((A) forgedAnswers
                                        .getOrDefault(from, UnaryOperator.identity())
                                        .apply(answer));
                            }
                        }

                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            super.onClose(lost ? Status.UNAVAILABLE : status, lost ? new Metadata() : trailers);
                        }
                    },
                    headers);
        }

        @Override
        public void sendMessage(Q message) {
            request = message;
            awaited = trap.get() != null;
            if (passes(Moment.BEFORE)) {
                super.sendMessage(message);
            }
        }

        /** A call that has lost its request ends here, unanswered. */
        @Override
        public void halfClose() {
            if (lost) {
                cancel("the wire is cut", null);
            } else {
                super.halfClose();
            }
        }

        private boolean passes(Moment moment) {
            if (awaited) {
                spring(moment, request, from, to);
            }
            if (cut.contains(from) || cut.contains(to) || isolated.contains(from) != isolated.contains(to)) {
                lost = true;
                if (!oneRequest) {
                    // It would never be half closed, and a real connection does not outlive a cut.
                    cancel("the wire is cut", null);
                }
            }
            return !lost;
        }
    }
}
