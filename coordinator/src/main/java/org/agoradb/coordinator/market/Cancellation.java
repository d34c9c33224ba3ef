package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;

/** The means to stop one statement, and with it every call that was made for its queries. */
public final class Cancellation {
    private final Context.CancellableContext scope = Context.ROOT.withCancellation();

    /** The first reason given is the one that the client hears. */
    public void cancel(AgoraException reason) {
        scope.cancel(reason);
    }

    public void check() {
        if (scope.isCancelled()) {
            throw AgoraException.of(requireNonNull(scope.cancellationCause()));
        }
    }

    /** A narrower one, which this one cancels too. It must be cancelled in the end, to free it. */
    Context.CancellableContext branch() {
        return scope.withCancellation();
    }

    <T> T within(Supplier<T> calls) {
        Context outer = scope.attach();
        try {
            return calls.get();
        } finally {
            scope.detach(outer);
        }
    }
}
