package org.agoradb.broker;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingDeque;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Fulfilment;
import org.agoradb.proto.MarketGrpc;
import org.jspecify.annotations.Nullable;

/**
 * Standing calls to other sites, for orders that one message answers. Setting up a call costs more than such an order.
 * A line carries one order at a time, so a slow one holds up no other.
 */
public final class OrderLines {
    private static final int MOST_IDLE_PER_SITE = 16;

    /** How long a site of a release without such lines is left alone, before it may have been upgraded. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

    private final Peers peers;
    private final Map<SiteId, BlockingDeque<Line>> idle = new ConcurrentHashMap<>();
    private final Map<SiteId, Long> lackingSince = new ConcurrentHashMap<>();

    public OrderLines(Peers peers) {
        this.peers = peers;
    }

    /** The order's deliveries; none if it must be awarded instead. Cancelling {@code scope} ends the wait. */
    public List<Delivery> order(SiteId site, Contract order, Context scope) {
        Long since = lackingSince.get(site);
        if (since != null && System.nanoTime() - since < ASK_AGAIN_AFTER.toNanos()) {
            return List.of();
        }
        BlockingDeque<Line> lines = idle.computeIfAbsent(site, first -> new LinkedBlockingDeque<>(MOST_IDLE_PER_SITE));
        Line line = lines.pollFirst();
        while (line != null && line.isClosed()) {
            line = lines.pollFirst();
        }
        if (line == null) {
            line = new Line(peers.channel(site));
        }
        try {
            Fulfilment answer = line.ask(order, scope);
            if (!lines.offerFirst(line)) {
                line.close();
            }
            return answer.getDeliveriesList();
        } catch (ExecutionException e) {
            line.close();
            if (!(e.getCause() instanceof StatusRuntimeException failure)) {
                throw AgoraException.of(e);
            } else if (failure.getStatus().getCode() != Status.Code.UNIMPLEMENTED) {
                throw Failures.fromAwaitedCall(failure, site);
            }
            lackingSince.put(site, System.nanoTime());
            return List.of();
        }
    }

    private static final class Line extends ClientCall.Listener<Fulfilment> {
        private final ClientCall<Contract, Fulfilment> call;
        private volatile CompletableFuture<Fulfilment> awaited = new CompletableFuture<>();
        private volatile @Nullable StatusRuntimeException ending;

        Line(Channel channel) {
            // It outlives the statement that opens it.
            Context outer = Context.ROOT.attach();
            try {
                call = channel.newCall(
                        MarketGrpc.getOrderMethod(), CallOptions.DEFAULT.withExecutor(MoreExecutors.directExecutor()));
                call.start(this, new Metadata());
            } finally {
                Context.ROOT.detach(outer);
            }
        }

        Fulfilment ask(Contract order, Context scope) throws ExecutionException {
            CompletableFuture<Fulfilment> answer = new CompletableFuture<>();
            awaited = answer;
            if (ending != null) {
                throw new ExecutionException(ending);
            }
            scope.addListener(
                    ended -> answer.completeExceptionally(requireNonNull(ended.cancellationCause())),
                    MoreExecutors.directExecutor());
            call.sendMessage(order);
            call.request(1);
            return requireNonNull(Uninterruptibles.getUninterruptibly(answer));
        }

        boolean isClosed() {
            return ending != null;
        }

        void close() {
            call.cancel("the line is no longer needed", null);
        }

        @Override
        public void onMessage(Fulfilment answer) {
            awaited.complete(answer);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            StatusRuntimeException failure = status.asRuntimeException(trailers);
            ending = failure;
            awaited.completeExceptionally(failure);
        }
    }
}
