package org.agoradb.daemon.identity;

import com.google.common.net.InetAddresses;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.net.InetSocketAddress;

/** Makes the connection that a call came by known to the service that it calls. */
public final class Connections implements ServerInterceptor {
    private static final Context.Key<Attributes> CURRENT = Context.key("connection");

    public static Attributes current() {
        return CURRENT.get();
    }

    /** The other end's IP address. */
    public static String host(Attributes connection) {
        return connection.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress remote
                ? InetAddresses.toAddrString(remote.getAddress())
                : "this process";
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return Contexts.interceptCall(Context.current().withValue(CURRENT, call.getAttributes()), call, headers, next);
    }
}
