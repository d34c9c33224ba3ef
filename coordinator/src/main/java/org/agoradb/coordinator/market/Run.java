package org.agoradb.coordinator.market;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/**
 * A query whose tasks have been awarded. The first failure anywhere cancels every site's contract, and the rows end
 * only when the last task reports as many as have arrived.
 */
public final class Run implements Rows {
    private static final int READ_AHEAD = 2;

    /** A batch of rows, and the call to ask for another. With no call it only wakes the reader. */
    private record Arrival(List<Row> rows, @Nullable ClientCall<Contract, Delivery> call) {}

    private static final Arrival END = new Arrival(List.of(), null);

    private final Auction.Purchase purchase;
    private final Context.CancellableContext scope;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final Map<TaskId, Delivery.Report> reports = new ConcurrentHashMap<>();
    private final CountDownLatch unreported;
    private Iterator<Row> batch = Collections.emptyIterator();
    private long received;
    private boolean ended;

    Run(Auction.Purchase purchase, Context.CancellableContext scope) {
        this.purchase = purchase;
        this.scope = scope;
        this.unreported = new CountDownLatch(purchase.plan().tasks().size());
        scope.addListener(unused -> arrivals.add(END), MoreExecutors.directExecutor());
    }

    public Auction.Purchase purchase() {
        return purchase;
    }

    /** Waits for the first rows, or for the end. Until it returns, a failed query can be run again unseen. */
    public void awaitRows() {
        while (!batch.hasNext() && !ended) {
            Arrival arrival = Uninterruptibles.takeUninterruptibly(arrivals);
            if (arrival.call() != null) {
                arrival.call().request(1);
                received += arrival.rows().size();
                batch = arrival.rows().iterator();
            } else {
                checkWhole();
                ended = true;
            }
        }
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        awaitRows();
        return batch.hasNext() ? ValueCodec.decodeRow(batch.next()) : null;
    }

    /** The reports that arrive in time. A task whose rows were not all needed may never give one. */
    public Map<TaskId, Delivery.Report> reports(Duration patience) {
        boolean unused = Uninterruptibles.awaitUninterruptibly(unreported, patience);
        return Map.copyOf(reports);
    }

    @Override
    public void close() {
        scope.cancel(Problem.CANCELLED.with("the end of the query"));
    }

    void award(SiteId site, Channel channel, Contract contract) {
        scope.run(() -> {
            ClientCall<Contract, Delivery> call = channel.newCall(
                    MarketGrpc.getAwardMethod(), CallOptions.DEFAULT.withExecutor(MoreExecutors.directExecutor()));
            call.start(new Watcher(site, call, contract.getItemsCount()), new Metadata());
            call.request(READ_AHEAD);
            call.sendMessage(contract);
            call.halfClose();
        });
    }

    private void checkWhole() {
        Delivery.Report last = reports.get(purchase.plan().last().id());
        if (last != null && last.getRows() == received) {
            return;
        }
        Throwable failure = scope.cancellationCause();
        throw failure != null
                ? AgoraException.of(failure)
                : Problem.MALFORMED_MESSAGE.with("a result of " + received + " rows is not as long as its report says");
    }

    private final class Watcher extends ClientCall.Listener<Delivery> {
        private final SiteId site;
        private final ClientCall<Contract, Delivery> call;
        private int unfinished;

        Watcher(SiteId site, ClientCall<Contract, Delivery> call, int tasks) {
            this.site = site;
            this.call = call;
            this.unfinished = tasks;
        }

        @Override
        public void onMessage(Delivery delivery) {
            if (delivery.hasRows()) {
                arrivals.add(new Arrival(delivery.getRows().getRowsList(), call));
                return;
            }
            TaskId task = new TaskId(delivery.getReport().getTask());
            reports.put(task, delivery.getReport());
            unreported.countDown();
            unfinished--;
            if (task.equals(purchase.plan().last().id())) {
                arrivals.add(END);
            }
            call.request(1);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (unfinished > 0) {
                AgoraException failure = Failures.fromStatus(status.asRuntimeException(trailers), site);
                // Had this site cancelled, the scope would have its reason already: so it is the other that is
                // stopping.
                scope.cancel(
                        status.getCode() == Status.Code.CANCELLED
                                ? Problem.UNREACHABLE.with(site, "it stopped")
                                : failure);
            }
        }
    }
}
