package org.agoradb.testing;

import com.google.common.primitives.Ints;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ClientStreamTracer;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.agoradb.core.wire.Peers;

/** Holds back calls between a federation's sites without failing them, as a stopped process or a stuck link would. */
final class Holds {
    /** A call, by its sites' numbers and a method such as {@code Market/Award}. A site with another kind of name is 0. */
    record Route(int from, int to, String method) {
        boolean touches(int site) {
            return from != to && (from == site || to == site);
        }
    }

    private volatile Predicate<Route> held = route -> false;
    private volatile Predicate<Route> refused = route -> false;
    private volatile BiConsumer<Route, Object> listener = (route, request) -> {};
    private final Set<Held<?, ?>> waiting = ConcurrentHashMap.newKeySet();
    private final LongAdder saved = new LongAdder();

    void hold(Predicate<Route> routes) {
        held = routes;
    }

    /** Ends such calls at their next request. */
    void refuse(Predicate<Route> routes) {
        refused = routes;
    }

    /** Hears each request before it leaves. */
    void listen(BiConsumer<Route, Object> next) {
        listener = next;
    }

    /** Lets all that was held go on, and stops listening. */
    void release() {
        listener = (route, request) -> {};
        held = route -> false;
        refused = route -> false;
        waiting.forEach(Held::drain);
    }

    /** The bytes that compression has saved on answers since this was last asked. */
    long takeBytesSaved() {
        return saved.sumThenReset();
    }

    Peers from(int site, Peers peers) {
        return to -> ClientInterceptors.intercept(peers.channel(to), new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                Route route = new Route(
                        site,
                        Objects.requireNonNullElse(Ints.tryParse(to.name().replace("site", "")), 0),
                        method.getFullMethodName().substring("agora.v1.".length()));
                return new Held<>(
                        next.newCall(
                                method,
                                route.from == route.to ? options : options.withStreamTracerFactory(new Scales())),
                        route);
            }
        });
    }

    private final class Scales extends ClientStreamTracer.Factory {
        @Override
        public ClientStreamTracer newClientStreamTracer(ClientStreamTracer.StreamInfo info, Metadata headers) {
            return new ClientStreamTracer() {
                @Override
                public void inboundWireSize(long bytes) {
                    saved.add(-bytes);
                }

                @Override
                public void inboundUncompressedSize(long bytes) {
                    saved.add(bytes);
                }
            };
        }
    }

    private final class Held<Q, A> extends ForwardingClientCall.SimpleForwardingClientCall<Q, A> {
        private final Route route;
        private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();

        private volatile boolean cancelled;

        Held(ClientCall<Q, A> call, Route route) {
            super(call);
            this.route = route;
        }

        @Override
        public void start(Listener<A> caller, Metadata headers) {
            super.start(
                    new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(caller) {
                        @Override
                        public void onMessage(A answer) {
                            pass(() -> super.onMessage(answer));
                        }

                        /** A caller can always give up. */
                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            if (status.getCode() == Status.Code.CANCELLED
                                    || status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
                                events.clear();
                                super.onClose(status, trailers);
                            } else {
                                pass(() -> super.onClose(status, trailers));
                            }
                        }
                    },
                    headers);
        }

        @Override
        public void sendMessage(Q request) {
            listener.accept(route, request);
            if (refused.test(route)) {
                cancel("the link is down", null);
            }
            pass(() -> {
                if (!cancelled) {
                    super.sendMessage(request);
                }
            });
        }

        @Override
        public void halfClose() {
            pass(() -> {
                if (!cancelled) {
                    super.halfClose();
                }
            });
        }

        @Override
        public void cancel(String message, Throwable cause) {
            cancelled = true;
            events.clear();
            super.cancel(message, cause);
        }

        private void pass(Runnable event) {
            if (!waiting.contains(this) && !held.test(route)) {
                event.run();
                return;
            }
            events.add(event);
            waiting.add(this);
            if (!held.test(route)) {
                drain();
            }
        }

        private synchronized void drain() {
            for (Runnable event = events.poll(); event != null; event = events.poll()) {
                event.run();
            }
            waiting.remove(this);
        }
    }
}
