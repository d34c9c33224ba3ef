package org.agoradb.transactions;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Unary;

/** Calls between sites as futures. */
public final class Answers {

    private Answers() {}

    /** Makes a call that outlives whatever call this thread is serving. It fails with the site's error. */
    public static <T> CompletableFuture<T> from(SiteId site, Consumer<StreamObserver<T>> call) {
        return Unary.call(call, failure -> {
            Status.Code code = Status.fromThrowable(failure).getCode();
            // Nothing here cancels these calls, so it is the other site that is stopping.
            AgoraException meaning = code == Status.Code.CANCELLED
                    ? Problem.UNREACHABLE.with(site, "it stopped")
                    : Failures.fromStatus(failure, site);
            return code == Status.Code.ABORTED ? meaning : new Transport.Unanswered(meaning);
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
                throw AgoraException.interrupted();
            }
        }
    }

    static RuntimeException cause(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof RuntimeException unchecked ? unchecked : AgoraException.of(failure);
    }
}
