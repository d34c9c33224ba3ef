package org.agoradb.daemon;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.grpc.Attributes;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import java.util.function.IntSupplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.Failures;
import org.agoradb.daemon.identity.Connections;
import org.jspecify.annotations.Nullable;

/** Bounds the connections from any one address. The first few past the limit last long enough to hear why. */
final class Turnstile extends ServerTransportFilter implements ServerInterceptor {
    private static final Attributes.Key<Boolean> SURPLUS = Attributes.Key.create("past the limit");
    private static final int MOST_TOLD = 16;

    private final IntSupplier most;
    private final Multiset<String> open = ConcurrentHashMultiset.create();

    Turnstile(IntSupplier most) {
        this.most = most;
    }

    @Override
    public Attributes transportReady(Attributes connection) {
        String host = Connections.host(connection);
        int earlier = open.add(host, 1);
        if (earlier >= most.getAsInt() + MOST_TOLD) {
            open.remove(host);
            throw refusal(host);
        }
        return connection.toBuilder().set(SURPLUS, earlier >= most.getAsInt()).build();
    }

    /** It is called for connections that never became ready too. */
    @Override
    public void transportTerminated(@Nullable Attributes connection) {
        if (connection != null && connection.get(SURPLUS) != null) {
            open.remove(Connections.host(connection));
        }
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        String host = Connections.host(call.getAttributes());
        if (Boolean.TRUE.equals(call.getAttributes().get(SURPLUS)) && open.count(host) > most.getAsInt()) {
            Failures.close(call, refusal(host));
            return new ServerCall.Listener<>() {};
        }
        return next.startCall(call, headers);
    }

    private AgoraException refusal(String host) {
        return Problem.TOO_BUSY.with(
                "connections from " + host + ": a site takes " + most.getAsInt() + " from one address");
    }
}
