package org.agoradb.daemon;

import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.Failures;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.proto.SqlGrpc;

/** Until a connection has shown a certificate or logged in, it may send little, and take no room from those that have. */
final class Vestibule extends ServerTransportFilter implements ServerInterceptor {
    /** In all its calls together. A login, or a new site's request for a certificate, takes a few thousand. */
    private static final int MOST_BYTES = 256 << 10;

    private static final Attributes.Key<Stranger> STRANGER = Attributes.Key.create("stranger");
    private static final Context.Key<Counter> COUNTER = Context.key("bytes received");

    private static final class Stranger {
        final AtomicLong bytes = new AtomicLong();
        volatile boolean loggedIn;
    }

    /** Only a tracer hears of a message's bytes before it is whole. */
    private static final class Counter extends ServerStreamTracer {
        volatile LongConsumer listener = bytes -> {};
        volatile boolean refused;

        @Override
        public Context filterContext(Context context) {
            return context.withValue(COUNTER, this);
        }

        @Override
        public void inboundWireSize(long bytes) {
            if (!refused) {
                listener.accept(bytes);
            }
        }
    }

    private Vestibule() {}

    static void guard(NettyServerBuilder server) {
        Vestibule vestibule = new Vestibule();
        server.addTransportFilter(vestibule)
                .intercept(vestibule)
                .addStreamTracerFactory(new ServerStreamTracer.Factory() {
                    @Override
                    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                        return new Counter();
                    }
                });
    }

    @Override
    public Attributes transportReady(Attributes connection) {
        return Credentials.chain(connection).isPresent()
                ? connection
                : connection.toBuilder().set(STRANGER, new Stranger()).build();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Stranger stranger = call.getAttributes().get(STRANGER);
        if (stranger == null || stranger.loggedIn) {
            return next.startCall(call, headers);
        }
        String method = call.getMethodDescriptor().getFullMethodName();
        if (method.equals(SqlGrpc.getExecuteMethod().getFullMethodName()) || BatchDoor.mayHold(headers)) {
            Failures.close(call, Problem.NO_SESSION.with());
            return new ServerCall.Listener<>() {};
        }
        Counter counter = COUNTER.get();
        counter.listener = bytes -> {
            if (!stranger.loggedIn && stranger.bytes.addAndGet(bytes) > MOST_BYTES) {
                counter.refused = true;
                Failures.close(
                        call,
                        Problem.PAST_LIMIT.with(
                                "a connection may send " + (MOST_BYTES >> 10) + " KiB before it logs in"));
            }
        };
        boolean logsIn = method.equals(SqlGrpc.getOpenMethod().getFullMethodName());
        ServerCall.Listener<Q> service = next.startCall(
                new SimpleForwardingServerCall<>(call) {
                    @Override
                    public void sendMessage(A answer) {
                        if (logsIn) {
                            stranger.loggedIn = true;
                        }
                        super.sendMessage(answer);
                    }
                },
                headers);
        return new SimpleForwardingServerCallListener<>(service) {
            /** A service starts on its request only now, and would answer a second time. */
            @Override
            public void onHalfClose() {
                if (!counter.refused) {
                    super.onHalfClose();
                }
            }
        };
    }
}
