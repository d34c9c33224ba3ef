package org.agoradb.daemon;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.agoradb.core.config.Memory;

/**
 * Leaves a client's batch unread until there is room for it. A message lies whole in the network's buffers before it is
 * parsed, and when those run out the connection breaks, whereas one that is not being read takes only its window.
 */
final class BatchDoor implements ServerInterceptor {
    private static final Metadata.Key<String> BYTES =
            Metadata.Key.of("agora-batch-bytes", Metadata.ASCII_STRING_MARSHALLER);
    private static final int KIB = 1024;

    private final int mostKib;
    private final Semaphore room;

    BatchDoor(Memory memory) {
        mostKib = Ints.saturatedCast(memory.network() / 2 / KIB);
        room = new Semaphore(mostKib, true);
    }

    /** Such a call must not start on a thread of the network, which the batches ahead of it need in order to finish. */
    static boolean mayHold(Metadata headers) {
        return headers.containsKey(BYTES);
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Integer bytes = Ints.tryParse(Objects.toString(headers.get(BYTES), ""));
        if (bytes == null || bytes < 0) {
            return next.startCall(call, headers);
        }
        int kib = Math.min(mostKib, bytes / KIB);
        room.acquireUninterruptibly(kib);
        // A call's context is cancelled however the call ends.
        Context.current().addListener(ended -> room.release(kib), MoreExecutors.directExecutor());
        return next.startCall(call, headers);
    }
}
