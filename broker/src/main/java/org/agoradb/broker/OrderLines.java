package org.agoradb.broker;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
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
    /** To all sites together, since each keeps a call and its connection open at both ends. */
    private static final int MOST_IDLE = 64;

    private static final int MOST_LACKING = 1000;

    /** How long a site of a release without such lines is left alone, before it may have been upgraded. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

    /** A line is not watched, so an order that takes longer is awarded instead, which is. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Peers peers;
    /** The last used comes first. */
    private final Deque<Line> idle = new ArrayDeque<>();

    private final Cache<SiteId, Boolean> lacking = Caffeine.newBuilder()
            .maximumSize(MOST_LACKING)
            .expireAfterWrite(ASK_AGAIN_AFTER)
            .executor(Runnable::run)
            .build();

    public OrderLines(Peers peers) {
        this.peers = peers;
    }

    /** The order's deliveries; none if it must be awarded instead. Cancelling {@code scope} ends the wait. */
    public List<Delivery> order(SiteId site, Contract order, Context scope) {
        if (lacking.getIfPresent(site) != null) {
            return List.of();
        }
        Line line = takeIdle(site).orElseGet(() -> new Line(site, peers.channel(site)));
        try {
            Fulfilment answer = line.ask(order, scope);
            keep(line).ifPresent(Line::close);
            return answer.getDeliveriesList();
        } catch (TimeoutException e) {
            line.close();
            return List.of();
        } catch (ExecutionException e) {
            line.close();
            if (!(e.getCause() instanceof StatusRuntimeException failure)) {
                throw AgoraException.of(e);
            } else if (failure.getStatus().getCode() != Status.Code.UNIMPLEMENTED) {
                throw Failures.fromAwaitedCall(failure, site);
            }
            lacking.put(site, true);
            return List.of();
        }
    }

    private synchronized Optional<Line> takeIdle(SiteId site) {
        idle.removeIf(Line::isClosed);
        Optional<Line> line =
                idle.stream().filter(each -> each.site.equals(site)).findFirst();
        line.ifPresent(idle::remove);
        return line;
    }

    /** Gives the line that has to make room. */
    private synchronized Optional<Line> keep(Line line) {
        idle.addFirst(line);
        return idle.size() > MOST_IDLE ? Optional.of(idle.removeLast()) : Optional.empty();
    }

    private static final class Line extends ClientCall.Listener<Fulfilment> {
        private final SiteId site;
        private final ClientCall<Contract, Fulfilment> call;
        private volatile CompletableFuture<Fulfilment> awaited = new CompletableFuture<>();
        private volatile @Nullable StatusRuntimeException ending;

        Line(SiteId site, Channel channel) {
            this.site = site;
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

        Fulfilment ask(Contract order, Context scope) throws ExecutionException, TimeoutException {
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
            return requireNonNull(Uninterruptibles.getUninterruptibly(answer, PATIENCE));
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
