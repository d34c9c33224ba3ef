package org.agoradb.coordinator.session;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.coordinator.market.Auction;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.command.Query;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.ledger.Earnings;
import org.agoradb.optimizer.Optimizer;
import org.jspecify.annotations.Nullable;

/** The tables that the forms of {@code EXPLAIN} give. */
final class Explanations {
    private static final SqlType CREDITS = SqlType.decimal(19, 6);
    private static final SqlType MILLIS = SqlType.decimal(19, 3);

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
            new Column(8, "charge", CREDITS),
            new Column(9, "chain", SqlType.TEXT),
            new Column(10, "protocol", SqlType.TEXT),
            new Column(11, "fired", SqlType.TEXT));
    private static final List<Column> FRONTIER =
            List.of(new Column(1, "cost", CREDITS), new Column(2, "delay_ms", MILLIS));

    private final Optimizer optimizer;

    Explanations(Optimizer optimizer) {
        this.optimizer = optimizer;
    }

    Result plan(Query query) {
        return Result.Table.of(
                List.of(new Column(1, "plan", SqlType.TEXT)),
                optimizer.explain(query).stream().map(line -> Result.row(line)).toList());
    }

    Result.Table bids(Auction auction) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Set<Bid> winners = auction.purchase()
                .map(purchase ->
                        purchase.plan().tasks().stream().map(purchase::winner).collect(toSet()))
                .orElse(Set.of());
        String unsold = winners.isEmpty() ? auction.failure().getMessage() : null;
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int i = 0; i < auction.entries().size(); i++) {
            Auction.Entry entry = auction.entries().get(i);
            String note = unsold != null || i == 0
                    ? unsold
                    : entry.plan().readsStandIn() ? "materialized view" : "gathered plan";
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
                                            note(task, bid, auction, note))
                                    : row(task, quote.site(), null, null, null, false, ((Refusal) quote).reason()));
                }
            }
        }
        return Result.Table.of(BIDS, rows);
    }

    Result.Table frontier(Auction auction) {
        return Result.Table.of(
                FRONTIER,
                auction.frontier().deals().stream()
                        .map(deal -> Result.row(deal.cost().credits(), millis(deal.delay())))
                        .toList());
    }

    /** The tasks of the attempt that gave the rows, and then what befell the query on its way. */
    Result.Table analysis(Receipt receipt) {
        int last = receipt.awards().get(receipt.awards().size() - 1).attempt();
        return Result.Table.of(
                ANALYSIS,
                Stream.concat(
                                receipt.awards().stream()
                                        .filter(award -> award.attempt() == last)
                                        .map(award -> analysis(award, receipt.ordered())),
                                receipt.incidents().stream().map(this::analysis))
                        .toList());
    }

    private List<@Nullable Object> analysis(Receipt.Incident incident) {
        List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(ANALYSIS.size(), null));
        incident.task().ifPresent(task -> {
            row.set(0, (long) task.stride());
            row.set(1, optimizer.describe(task));
        });
        incident.site().ifPresent(site -> row.set(2, site.name()));
        row.set(
                row.size() - 1,
                "attempt " + incident.attempt() + ", at " + incident.at().toMillis() + " ms: " + incident.what());
        return row;
    }

    private List<@Nullable Object> analysis(Receipt.Award award, boolean ordered) {
        Bid bid = award.bid();
        return row(
                award.task(),
                bid.performer(),
                millis(bid.delay()),
                award.report().map(report -> millis(report.delay())).orElse(null),
                award.report().map(Receipt.Report::rows).orElse(null),
                award.report().map(Receipt.Report::bytesSent).orElse(null),
                award.report()
                        .map(report -> Earnings.of(bid.cost(), bid.delay(), report.delay()))
                        .orElse(bid.cost())
                        .credits(),
                chain(bid),
                ordered ? "order" : "bid",
                null);
    }

    private static @Nullable String note(Task task, Bid bid, Auction auction, @Nullable String aboutPlan) {
        List<String> notes = new ArrayList<>(Stream.ofNullable(aboutPlan).toList());
        if (!task.canRunAt(bid.performer())) {
            notes.add("would buy the fragments");
        }
        if (!bid.subcontractors().isEmpty()) {
            notes.add("subcontracted: " + chain(bid));
        }
        bid.asOf().ifPresent(time -> notes.add("as of " + ValueText.format(Micros.toInstant(time.micros()))));
        if (!bid.lead().isZero()) {
            notes.add("first row in " + millis(bid.delay().minus(bid.lead())) + " ms");
        }
        auction.expected(bid)
                .filter(delay -> !delay.equals(bid.delay()))
                .ifPresent(delay -> notes.add("often late: counted as " + millis(delay) + " ms"));
        return notes.isEmpty() ? null : String.join("; ", notes);
    }

    private static String chain(Bid bid) {
        return bid.chain().stream().map(SiteId::name).collect(joining(" > "));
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
