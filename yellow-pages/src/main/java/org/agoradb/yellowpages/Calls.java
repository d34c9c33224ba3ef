package org.agoradb.yellowpages;

import com.google.common.base.Suppliers;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.YellowPagesGrpc;

/** Calls to other sites' yellow pages, as futures. They outlive whatever call the thread is serving. */
record Calls(SiteId self, Dialer dialer) {
    <T> CompletableFuture<T> make(
            SiteId site,
            Supplier<String> address,
            Duration deadline,
            BiConsumer<YellowPagesGrpc.YellowPagesStub, StreamObserver<T>> call) {
        Supplier<String> at = Suppliers.memoize(() -> site.equals(self) ? "" : address.get());
        return Unary.call(
                answer -> {
                    Channel channel = site.equals(self) ? dialer.toSelf() : dialer.to(at.get());
                    call.accept(YellowPagesGrpc.newStub(channel).withDeadlineAfter(deadline), answer);
                },
                failure -> {
                    if (Status.fromThrowable(failure).getCode() == Status.Code.UNAVAILABLE) {
                        dialer.redial(at.get());
                    }
                    return failure;
                });
    }

    static boolean timedOut(Throwable failure) {
        return Status.fromThrowable(failure).getCode() == Status.Code.DEADLINE_EXCEEDED;
    }
}
