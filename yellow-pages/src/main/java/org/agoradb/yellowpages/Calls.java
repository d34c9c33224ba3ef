package org.agoradb.yellowpages;

import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.YellowPagesGrpc;

/** Calls to other sites' yellow pages, as futures. They outlive whatever call the thread is serving. */
record Calls(SiteId self, Dialer dialer) {
    <T> CompletableFuture<T> make(
            SiteId site,
            Supplier<String> address,
            Duration deadline,
            BiConsumer<YellowPagesGrpc.YellowPagesStub, StreamObserver<T>> call) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        try {
            String at = site.equals(self) ? "" : address.get();
            StreamObserver<T> observer = new StreamObserver<>() {
                @Override
                public void onNext(T value) {
                    answer.complete(value);
                }

                @Override
                public void onError(Throwable failure) {
                    if (Status.fromThrowable(failure).getCode() == Status.Code.UNAVAILABLE) {
                        dialer.redial(at);
                    }
                    answer.completeExceptionally(failure);
                }

                @Override
                public void onCompleted() {}
            };
            Channel channel = site.equals(self) ? dialer.toSelf() : dialer.to(at);
            Context.ROOT.run(() -> call.accept(YellowPagesGrpc.newStub(channel).withDeadlineAfter(deadline), observer));
        } catch (AgoraException unknownSite) {
            answer.completeExceptionally(unknownSite);
        }
        return answer;
    }

    static boolean timedOut(Throwable failure) {
        return Status.fromThrowable(failure).getCode() == Status.Code.DEADLINE_EXCEEDED;
    }
}
