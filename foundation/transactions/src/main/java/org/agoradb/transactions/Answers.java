package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls between sites as futures, at both ends. */
public final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);

    private Answers() {}

    /** Makes a call that outlives whatever call this thread is serving. It fails with the site's error. */
    public static <T> CompletableFuture<T> from(SiteId site, Consumer<StreamObserver<T>> call) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        StreamObserver<T> observer = new StreamObserver<>() {
            @Override
            public void onNext(T value) {
                answer.complete(value);
            }

            @Override
            public void onError(Throwable failure) {
                Status.Code code = Status.fromThrowable(failure).getCode();
                // Nothing here cancels these calls, so it is the other site that is stopping.
                AgoraException meaning = code == Status.Code.CANCELLED
                        ? Problem.UNREACHABLE.with(site, "it stopped")
                        : Failures.fromStatus(failure, site);
                boolean answered = code == Status.Code.ABORTED;
                answer.completeExceptionally(answered ? meaning : new Transport.Unanswered(meaning));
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

    /** All the answers, or the first failure as soon as it comes. */
    public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> answers) {
        CompletableFuture<List<T>> all = CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new))
                .thenApply(done -> answers.stream().map(CompletableFuture::join).toList());
        for (CompletableFuture<T> answer : answers) {
            var unused = answer.whenComplete((value, failure) -> {
                if (failure != null) {
                    all.completeExceptionally(failure);
                }
            });
        }
        return all;
    }

    public static <T> T await(CompletableFuture<T> answer) {
        return await(answer, () -> {});
    }

    /** Waits, running {@code check} now and then so that it can end the wait by throwing. */
    public static <T> T await(CompletableFuture<T> answer, Runnable check) {
        while (true) {
            try {
                return answer.get(50, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                check.run();
            } catch (ExecutionException e) {
                throw AgoraException.of(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Problem.CANCELLED.with("an interrupt");
            }
        }
    }

    static RuntimeException cause(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof RuntimeException unchecked ? unchecked : AgoraException.of(failure);
    }
}
