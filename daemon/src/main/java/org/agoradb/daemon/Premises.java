package org.agoradb.daemon;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.bidder.Workshop;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.fragmentmarket.trade.Trader;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.providers.Attachments;
import org.agoradb.sitemanager.Assignment;
import org.agoradb.sitemanager.SiteManager;
import org.agoradb.sitemanager.TaskListener;
import org.agoradb.sitemanager.TaskReport;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** This site's executor and holdings, as the bidder wants them. */
record Premises(
        SiteId self,
        SiteManager manager,
        Holdings holdings,
        Trader trader,
        Meters meters,
        Attachments sources,
        Arcade functions)
        implements Workshop {

    /** Asking is a system call, and every bid wants the load. */
    static final int CORES = Runtime.getRuntime().availableProcessors();

    @Override
    public void delivered(Task task, SiteId buyer, Money price) {
        Money earned = buyer.equals(self) ? Money.ZERO : price;
        trader.meter().sold(task, earned);
        meters.delivered(earned);
    }

    @Override
    public Effort effort(Task task) {
        return manager.efforts().of(task);
    }

    @Override
    public Effort untilFirstRow(Task task) {
        return manager.efforts().untilFirstRow(task);
    }

    @Override
    public Optional<String> obstacle(Task task) {
        return sources.obstacle(task).or(() -> functions.obstacle(task));
    }

    @Override
    public List<Quotes.Royalty> royalties(Task task) {
        return Arcade.royalties(task, holdings);
    }

    @Override
    public void pay(Quotes.Royalty royalty, String query) {
        functions.pay(royalty, query);
    }

    @Override
    public double load() {
        return (double) manager.runningTasks() / CORES;
    }

    @Override
    public Optional<List<List<@Nullable Object>>> readByKey(Task task, Snapshot snapshot) {
        return manager.readByKey(task, snapshot);
    }

    @Override
    public Runnable start(
            Origin origin, Snapshot snapshot, List<Task> tasks, Map<TaskId, SiteId> winners, Progress progress) {
        TaskListener listener = new TaskListener() {
            @Override
            public void rows(List<List<@Nullable Object>> rows) {
                progress.rows(rows);
            }

            @Override
            public void finished(TaskReport report) {
                progress.finished(
                        Delivery.Report.newBuilder()
                                .setTask(report.task().number())
                                .setRows(report.rows())
                                .setBytesSent(report.bytesSent())
                                .setDelayNanos(report.elapsed().toNanos())
                                .build(),
                        report.alone());
            }

            @Override
            public void compress() {
                progress.compress();
            }

            @Override
            public void failed(AgoraException failure) {
                progress.failed(failure);
            }
        };
        return manager.start(
                        new Assignment(origin.getQuery(), new SiteId(origin.getHome()), snapshot, tasks, winners),
                        listener)::cancel;
    }
}
