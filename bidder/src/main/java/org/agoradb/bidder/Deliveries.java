package org.agoradb.bidder;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.RowBatcher;
import org.agoradb.proto.Delivery;
import org.jspecify.annotations.Nullable;

/** The way back to the home site for one contract's rows and reports. */
public final class Deliveries {
    private final Outlet<Delivery> home;
    private final AtomicInteger unfinished;

    Deliveries(Outlet<Delivery> home, int tasks) {
        this.home = home;
        this.unfinished = new AtomicInteger(tasks);
    }

    /** Waits while the home site is not reading. */
    public void rows(List<List<@Nullable Object>> rows) {
        RowBatcher batcher = new RowBatcher(batch -> {
            home.awaitRoom();
            home.send(Delivery.newBuilder()
                    .setRows(Delivery.Rows.newBuilder().addAllRows(batch))
                    .build());
        });
        rows.forEach(batcher::add);
        batcher.flush();
    }

    public void finished(TaskId task, long rows, long bytesSent, Duration delay) {
        home.send(Delivery.newBuilder()
                .setReport(Delivery.Report.newBuilder()
                        .setTask(task.number())
                        .setRows(rows)
                        .setBytesSent(bytesSent)
                        .setDelayNanos(delay.toNanos()))
                .build());
        if (unfinished.decrementAndGet() == 0) {
            home.complete();
        }
    }

    public void failed(AgoraException failure) {
        home.fail(failure);
    }
}
