package org.agoradb.core.wire;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** A server's side of a streaming call. Any thread may send, and waits while the caller is not reading. */
public final class Outlet<T> {
    private final ServerCallStreamObserver<T> call;
    private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
    private final Semaphore changed = new Semaphore(0);
    private volatile boolean ended;

    /** Must be made before the service's method returns. */
    public Outlet(StreamObserver<T> observer) {
        call = (ServerCallStreamObserver<T>) observer;
        call.setOnReadyHandler(this::wake);
        call.setOnCancelHandler(() -> {
            ended = true;
            wake();
            abandoned.complete(true);
        });
    }

    /** Runs an action when the caller cancels or vanishes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenAbandoned(Runnable action) {
        abandoned.thenRun(action);
    }

    /** Must come before the first message, for {@link #compress} to have an effect. */
    public synchronized void allowCompression() {
        call.setCompression("gzip");
        call.setMessageCompression(false);
    }

    /** Compresses the messages from here on. */
    public synchronized void compress() {
        if (!ended) {
            call.setMessageCompression(true);
        }
    }

    /** Waits until there is room for a message, or the call has ended. One thread at a time may wait. */
    public void awaitRoom() {
        while (!ended && !call.isReady()) {
            changed.acquireUninterruptibly();
        }
    }

    /** Does nothing once the call has ended. */
    public synchronized void send(T message) {
        if (!ended) {
            try {
                call.onNext(message);
            } catch (OutOfMemoryError e) {
                // gRPC has closed the call, and would refuse to close it again.
                ended = true;
                wake();
                throw e;
            }
        }
    }

    public void complete() {
        end(call::onCompleted);
    }

    public void fail(Throwable failure) {
        end(() -> call.onError(Failures.toStatus(failure)));
    }

    private synchronized void end(Runnable ending) {
        if (!ended) {
            ended = true;
            wake();
            ending.run();
        }
    }

    private void wake() {
        changed.drainPermits();
        changed.release();
    }
}
