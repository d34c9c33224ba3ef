package org.agoradb.daemon;

import static java.util.Objects.requireNonNull;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import org.agoradb.core.wire.Failures;

/** Tells a caller when a service has run out of memory. gRPC would make it seem that the site cannot be reached. */
final class MemoryFailures implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            /** A service that takes one request does its work here. */
            @Override
            public void onHalfClose() {
                try {
                    super.onHalfClose();
                } catch (OutOfMemoryError e) {
                    StatusRuntimeException failure = Failures.toStatus(e);
                    call.close(failure.getStatus(), requireNonNull(failure.getTrailers()));
                }
            }
        };
    }
}
