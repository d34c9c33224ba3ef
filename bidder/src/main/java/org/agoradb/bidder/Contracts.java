package org.agoradb.bidder;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.bidder.pricing.Pricing;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.RowBatcher;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Quotes;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** Takes on or declines the tasks that this site is to run itself, and sees them through. */
final class Contracts {
    /** A promise is past keeping once the site expects to take this many times as long, and this much longer. */
    private static final int TOLERATED_FACTOR = 2;

    private static final Duration TOLERATED_EXCESS = Duration.ofMillis(100);

    /** A larger result needs the flow control of an award. */
    private static final int MOST_BYTES_AT_ONCE = 64 << 10;

    /** A task, with the terms on which the site will run it or its reason for not doing so. */
    record Commission(Task task, Effort effort, Quotes.Quote answer) {}

    private final Stock stock;
    private final Quotations quotations;
    private final Estimates estimates;
    private final Pricing pricing;
    private final Workshop workshop;

    Contracts(Stock stock, Quotations quotations, Estimates estimates, Pricing pricing, Workshop workshop) {
        this.stock = stock;
        this.quotations = quotations;
        this.estimates = estimates;
        this.pricing = pricing;
        this.workshop = workshop;
    }

    /** A bid stands unless other work has come between, and a runner-up is there to take the task. */
    Commission awarded(Contract.Item item, Task task, Quotes.Bid terms) {
        Effort effort = quotations.effort(task);
        boolean late = item.getReplaceable()
                && isPastKeeping(terms.getDelayNanos(), estimates.delay(effort).toNanos());
        return new Commission(
                task, effort, late ? tooBusy(task) : Bids.bid(task.id().number(), terms));
    }

    Commission ordered(Enquiry enquiry, Contract.Item item, Task task) {
        Effort effort = quotations.effort(task);
        Quotes.Quote quote = quotations.quote(
                enquiry,
                task,
                effort,
                stock.supplyUnasked(task, enquiry.staleness()).orElseGet(Stock.Supply.Fresh::new),
                true);
        Contract.Order order = item.getOrder();
        if (quote.hasBid() && order.hasMostMicros() && quote.getBid().getCostMicros() > order.getMostMicros()) {
            quote = Bids.refusal(
                    quote.getTask(), "its price is " + new Money(quote.getBid().getCostMicros()));
        } else if (quote.hasBid()
                && item.getReplaceable()
                && isPastKeeping(order.getDelayNanos(), quote.getBid().getDelayNanos())) {
            quote = tooBusy(task);
        }
        return new Commission(task, effort, quote);
    }

    /** Answers, and starts the tasks unless one is declined. Gives whether they were started. */
    boolean start(Enquiry enquiry, Contract contract, List<Commission> commissions, Deliveries deliveries) {
        List<Task> tasks = commissions.stream().map(Commission::task).toList();
        Snapshot snapshot = Snapshot.decode(contract.getSnapshot());
        List<Quotes.Quote> answers =
                contract.getUnconfirmed() && !stock.suits(tasks, snapshot.at(), enquiry.staleness())
                        ? tasks.stream().map(Contracts::tooNew).toList()
                        : commissions.stream().map(Commission::answer).toList();
        if (answers.stream().anyMatch(answer -> !answer.hasBid())) {
            deliveries.answer(answers);
            return false;
        }
        Map<Integer, Estimates.Promise> promises = new HashMap<>();
        for (Commission commission : commissions) {
            promises.put(commission.task().id().number(), estimates.promise(commission.effort()));
            pricing.awarded(enquiry.about(commission.task().id()));
        }
        deliveries.atEnd(() -> promises.values().forEach(Estimates.Promise::drop));
        deliveries.answer(answers);
        Map<TaskId, SiteId> winners = new HashMap<>();
        contract.getWinnersMap().forEach((task, site) -> winners.put(new TaskId(task), new SiteId(site)));
        deliveries.atEnd(workshop.start(
                enquiry.origin(), snapshot, tasks, winners, progress(enquiry, commissions, promises, deliveries)));
        return true;
    }

    /** All the deliveries of an order that is taken on and done here and now; none if it needs {@link #start}. */
    List<Delivery> fulfil(Enquiry enquiry, Contract contract, Commission order) {
        Task task = order.task();
        Snapshot snapshot = Snapshot.decode(contract.getSnapshot());
        if (!order.answer().hasBid() || !task.output().routes().isEmpty()) {
            return List.of();
        } else if (contract.getUnconfirmed() && !stock.suits(List.of(task), snapshot.at(), enquiry.staleness())) {
            return List.of(answer(tooNew(task)));
        }
        long start = System.nanoTime();
        Optional<Delivery.Rows> found = workshop.readByKey(task, snapshot)
                .map(Contracts::encoded)
                .filter(rows -> rows.getSerializedSize() <= MOST_BYTES_AT_ONCE);
        if (found.isEmpty()) {
            return List.of();
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        estimates.learn(order.effort(), took);
        pricing.awarded(enquiry.about(task.id()));
        delivered(enquiry, order);
        Delivery.Report.Builder report = Delivery.Report.newBuilder()
                .setTask(task.id().number())
                .setRows(found.get().getRowsCount())
                .setBytesSent(
                        enquiry.buyer().equals(stock.self()) ? 0 : found.get().getSerializedSize())
                .setDelayNanos(took.toNanos());
        return List.of(
                answer(order.answer()),
                Delivery.newBuilder().setRows(found.get()).build(),
                Delivery.newBuilder().setReport(report).build());
    }

    private static Delivery answer(Quotes.Quote quote) {
        return Delivery.newBuilder()
                .setAnswer(Delivery.Answer.newBuilder().addQuotes(quote))
                .build();
    }

    private static Delivery.Rows encoded(List<List<@Nullable Object>> rows) {
        Delivery.Rows.Builder message = Delivery.Rows.newBuilder();
        rows.forEach(row -> message.addRows(ValueCodec.encodeRow(row)));
        return message.build();
    }

    private void delivered(Enquiry enquiry, Commission done) {
        pricing.delivered(enquiry.about(done.task().id()));
        Money earned = new Money(done.answer().getBid().getCostMicros());
        for (Quotes.Royalty royalty : done.answer().getBid().getRoyaltiesList()) {
            workshop.pay(royalty, Bids.query(enquiry.origin()));
            earned = earned.minus(new Money(royalty.getCostMicros()));
        }
        workshop.delivered(done.task(), enquiry.buyer(), earned);
    }

    private Workshop.Progress progress(
            Enquiry enquiry,
            List<Commission> commissions,
            Map<Integer, Estimates.Promise> promises,
            Deliveries deliveries) {
        // The workshop counts what goes between tasks, and only here is it known whether the result leaves the site.
        boolean abroad = !enquiry.buyer().equals(stock.self());
        AtomicLong resultBytes = new AtomicLong();
        return new Workshop.Progress() {
            @Override
            public void rows(List<List<@Nullable Object>> rows) {
                RowBatcher batcher = new RowBatcher(batch -> {
                    Delivery.Rows message =
                            Delivery.Rows.newBuilder().addAllRows(batch).build();
                    resultBytes.addAndGet(abroad ? message.getSerializedSize() : 0);
                    deliveries.rows(message);
                });
                rows.forEach(batcher::add);
                batcher.flush();
            }

            @Override
            public void finished(Delivery.Report report, Duration alone) {
                requireNonNull(promises.get(report.getTask())).kept(alone);

                Commission done = commissions.stream()
                        .filter(commission -> commission.task().id().number() == report.getTask())
                        .findFirst()
                        .orElseThrow();
                delivered(enquiry, done);
                boolean last = done.task().output().routes().isEmpty();
                deliveries.finished(
                        last
                                ? report.toBuilder()
                                        .setBytesSent(resultBytes.get())
                                        .build()
                                : report);
            }

            @Override
            public void compress() {
                deliveries.compress();
            }

            @Override
            public void failed(AgoraException failure) {
                deliveries.failed(failure);
            }
        };
    }

    private static boolean isPastKeeping(long promisedNanos, long expectedNanos) {
        return (expectedNanos - TOLERATED_EXCESS.toNanos()) / TOLERATED_FACTOR > promisedNanos;
    }

    private static Quotes.Quote tooNew(Task task) {
        return Bids.refusal(task.id().number(), "it has commits that the snapshot must not miss");
    }

    private static Quotes.Quote tooBusy(Task task) {
        return Bids.refusal(task.id().number(), "it has become too busy to be on time");
    }
}
