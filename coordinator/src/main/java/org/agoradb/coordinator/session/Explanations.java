package org.agoradb.coordinator.session;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.coordinator.market.Auction;
import org.agoradb.coordinator.market.Run;
import org.agoradb.core.command.Query;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.Optimizer;
import org.agoradb.proto.Delivery;
import org.jspecify.annotations.Nullable;

/** The tables that the forms of {@code EXPLAIN} give. */
final class Explanations {
    private static final SqlType CREDITS = SqlType.decimal(19, 6);
    private static final SqlType MILLIS = SqlType.decimal(19, 3);
    private static final Duration LAST_REPORTS = Duration.ofSeconds(1);
    private static final Column STRIDE = new Column(1, "stride", SqlType.INTEGER);
    private static final Column TASK = new Column(2, "task", SqlType.TEXT);
    private static final Column SITE = new Column(3, "site", SqlType.TEXT);

    private static final List<Column> BIDS = List.of(
            STRIDE,
            TASK,
            SITE,
            new Column(4, "cost", CREDITS),
            new Column(5, "delay_ms", MILLIS),
            new Column(6, "expires_at", SqlType.TIMESTAMPTZ),
            new Column(7, "won", SqlType.BOOLEAN),
            new Column(8, "note", SqlType.TEXT));

    private static final List<Column> ANALYSIS = List.of(
            STRIDE,
            TASK,
            SITE,
            new Column(4, "promised_ms", MILLIS),
            new Column(5, "actual_ms", MILLIS),
            new Column(6, "rows", SqlType.BIGINT),
            new Column(7, "bytes_sent", SqlType.BIGINT),
            new Column(8, "charge", CREDITS));

    private final Optimizer optimizer;

    Explanations(Optimizer optimizer) {
        this.optimizer = optimizer;
    }

    Result plan(Query query) {
        return Result.Table.of(
                List.of(new Column(1, "plan", SqlType.TEXT)),
                optimizer.explain(query).stream().map(line -> Result.row(line)).toList());
    }

    Result bids(Auction auction) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Set<Bid> winners = auction.purchase()
                .map(purchase -> Set.copyOf(purchase.deal().winners().values()))
                .orElse(Set.of());
        String unsold = winners.isEmpty() ? auction.failure().getMessage() : null;
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int i = 0; i < auction.entries().size(); i++) {
            Auction.Entry entry = auction.entries().get(i);
            String note = unsold == null && i > 0 ? "gathered plan" : unsold;
            for (Task task : entry.plan().tasks()) {
                for (Quote quote : entry.round().quotes(task.id())) {
                    rows.add(
                            quote instanceof Bid bid
                                    ? row(
                                            task,
                                            bid.site(),
                                            bid.cost().credits(),
                                            millis(bid.delay()),
                                            now.plus(bid.expiration()),
                                            winners.contains(bid),
                                            note)
                                    : row(task, quote.site(), null, null, null, false, ((Refusal) quote).reason()));
                }
            }
        }
        return Result.Table.of(BIDS, rows);
    }

    /** Runs the query to its end, and drops its rows. */
    Result analysis(Run run) {
        try (run) {
            while (run.next() != null) {
                // Only the reports are wanted.
            }
            Map<TaskId, Delivery.Report> reports = run.reports(LAST_REPORTS);
            return Result.Table.of(
                    ANALYSIS,
                    run.purchase().plan().tasks().stream()
                            .map(task -> analysis(task, run.purchase().winner(task), reports.get(task.id())))
                            .toList());
        }
    }

    private List<@Nullable Object> analysis(Task task, Bid bid, Delivery.@Nullable Report report) {
        return report == null
                ? row(
                        task,
                        bid.site(),
                        millis(bid.delay()),
                        null,
                        null,
                        null,
                        bid.cost().credits())
                : row(
                        task,
                        bid.site(),
                        millis(bid.delay()),
                        millis(Duration.ofNanos(report.getDelayNanos())),
                        report.getRows(),
                        report.getBytesSent(),
                        bid.cost().credits());
    }

    private List<@Nullable Object> row(Task task, SiteId site, @Nullable Object... rest) {
        List<@Nullable Object> row =
                new ArrayList<>(Result.row((long) task.stride(), optimizer.describe(task), site.name()));
        Collections.addAll(row, rest);
        return row;
    }

    private static BigDecimal millis(Duration delay) {
        return BigDecimal.valueOf(delay.toNanos() / 1000, 3);
    }
}
