package org.agoradb.core.wire;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.Context;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A call with one answer, as a future at either end. */
public final class Unary {
    private static final Logger LOG = LoggerFactory.getLogger(Unary.class);

    private Unary() {}

    /** It outlives whatever call this thread is serving. {@code meaning} is given the failure of a call that was made. */
    public static <T> CompletableFuture<T> call(Consumer<StreamObserver<T>> call, UnaryOperator<Throwable> meaning) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        StreamObserver<T> observer = new StreamObserver<>() {
            @Override
            public void onNext(T value) {
                answer.complete(value);
            }

            @Override
            public void onError(Throwable failure) {
                answer.completeExceptionally(meaning.apply(failure));
            }

            @Override
            public void onCompleted() {}
        };
        try {
            Context.ROOT.run(() -> call.accept(observer));
        } catch (AgoraException unknownSite) {
            answer.completeExceptionally(unknownSite);
        }
        return answer;
    }

    /** Ends a call with the result of some work, or with its failure. */
    public static <T> void reply(StreamObserver<T> observer, Supplier<CompletableFuture<T>> work) {
        var unused = completedFuture(work).thenCompose(Supplier::get).whenComplete((answer, failure) -> {
            if (failure == null) {
                observer.onNext(answer);
                observer.onCompleted();
            } else {
                if (AgoraException.of(failure).is(Problem.INTERNAL)) {
                    LOG.error("A call failed", failure);
                }
                observer.onError(Failures.toStatus(failure));
            }
        });
    }
}
