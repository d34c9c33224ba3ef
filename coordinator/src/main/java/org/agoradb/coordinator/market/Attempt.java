package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.broker.OrderLines;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Forwarding;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/**
 * One purchase's contracts, from their award. The first failure anywhere cancels them all, and the rows end only when
 * the last task reports as many as have arrived.
 */
final class Attempt {
    private static final int READ_AHEAD = 2;

    private final Purchase purchase;
    private final Context.CancellableContext scope;
    private final Inbox inbox = new Inbox();
    private final Map<TaskId, Quote> answers = new ConcurrentHashMap<>();
    private final CountDownLatch answered = new CountDownLatch(1);
    private final Map<TaskId, Delivery.Report> reports = new ConcurrentHashMap<>();
    private final Map<TaskId, Long> reportedAt = new ConcurrentHashMap<>();
    private final long awardedAt = System.nanoTime();
    private final CountDownLatch unreported;
    private final Looks looks;
    private volatile @Nullable SiteId complainant;

    /** {@code watch} is made only if the attempt lasts until its first look. */
    Attempt(
            Purchase purchase,
            Context.CancellableContext scope,
            Duration lookEvery,
            Function<Attempt, Runnable> watch) {
        Supplier<Runnable> look = Suppliers.memoize(() -> watch.apply(this));
        this.looks = new Looks(lookEvery, () -> {
            if (!scope.isCancelled() && !(isDelivered() && isAnswered())) {
                look.get().run();
            }
        });
        this.purchase = purchase;
        this.scope = scope;
        this.unreported = new CountDownLatch(purchase.plan().tasks().size());
        scope.addListener(
                unused -> {
                    answered.countDown();
                    inbox.end();
                },
                MoreExecutors.directExecutor());
    }

    Purchase purchase() {
        return purchase;
    }

    void award(SiteId site, Channel channel, Contract contract, boolean mayDecline) {
        scope.run(() -> {
            ClientCall<Contract, Delivery> call = channel.newCall(
                    MarketGrpc.getAwardMethod(), CallOptions.DEFAULT.withExecutor(MoreExecutors.directExecutor()));
            call.start(new Watcher(site, () -> call.request(1), mayDecline), new Metadata());
            call.request(READ_AHEAD);
            call.sendMessage(contract);
            call.halfClose();
        });
    }

    /** Has a site's only task answered and delivered in one message. Gives false if it must be awarded instead. */
    boolean order(SiteId site, OrderLines lines, Contract contract, boolean mayDecline) {
        List<Delivery> deliveries = lines.order(site, contract, scope);
        if (deliveries.isEmpty()) {
            return false;
        }
        Watcher watcher = new Watcher(site, () -> {}, mayDecline);
        deliveries.forEach(watcher::onMessage);
        watcher.onClose(Status.OK, new Metadata());
        return true;
    }

    /** Whether all the rows are at this site. */
    boolean isDelivered() {
        return reports.containsKey(purchase.plan().last().id());
    }

    /** Waits until every task is taken on, or one is declined. */
    Map<TaskId, Quote> awaitAnswers() {
        while (!Uninterruptibles.awaitUninterruptibly(answered, looks.untilNext())) {
            looks.takeIfDue();
        }
        if (!isAnswered()) {
            throw AgoraException.of(requireNonNull(scope.cancellationCause()));
        }
        return Map.copyOf(answers);
    }

    /** The next batch of rows, or nothing once all have come. */
    Optional<List<Row>> take() {
        return inbox.take(looks, this::checkWhole);
    }

    /**
     * Once the rows have ended, the other tasks' reports are on their way: each was sent before its rows were used. Only a
     * {@code LIMIT} can end before they do.
     */
    void awaitReports(Duration patience) {
        if (unreported.getCount() > 0) {
            boolean early = purchase.plan().tasks().stream()
                    .flatMap(task -> Forwarding.of(task.plan()).stream())
                    .anyMatch(Forwarding::isLimited);
            boolean unused = Uninterruptibles.awaitUninterruptibly(unreported, early ? Inbox.LINGER : patience);
        }
    }

    Optional<Delivery.Report> report(TaskId task) {
        return Optional.ofNullable(reports.get(task));
    }

    /** The rows that have been taken. */
    long received() {
        return inbox.received();
    }

    /** Whether rows, or their end, are here to be taken. */
    boolean isYielding() {
        return isAnswered() && !scope.isCancelled() && !inbox.isEmpty();
    }

    /** The site that ended it by saying that it could not reach another. */
    Optional<SiteId> complainant() {
        return Optional.ofNullable(complainant);
    }

    long awardedAt() {
        return awardedAt;
    }

    Context scope() {
        return scope;
    }

    /** The tasks that were taken on, with the reports so far, timed from {@code start} on the monotonic clock. */
    List<Receipt.Award> awards(int number, long start) {
        List<Receipt.Award> awards = new ArrayList<>();
        for (Task task : purchase.plan().tasks()) {
            if (answers.get(task.id()) instanceof Bid bid) {
                awards.add(new Receipt.Award(
                        number,
                        Duration.ofNanos(awardedAt - start),
                        task,
                        bid,
                        Optional.ofNullable(reports.get(task.id()))
                                .map(report -> new Receipt.Report(
                                        Duration.ofNanos(requireNonNull(reportedAt.get(task.id())) - start),
                                        Effort.delay(Math.max(0, report.getDelayNanos()) / 1e9),
                                        report.getRows(),
                                        report.getBytesSent()))));
            }
        }
        return awards;
    }

    void close() {
        scope.cancel(Problem.CANCELLED.with("the end of the query"));
    }

    private boolean isAnswered() {
        return answers.size() == purchase.plan().tasks().size()
                || answers.values().stream().anyMatch(Refusal.class::isInstance);
    }

    private void checkWhole() {
        long received = inbox.received();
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
        private final Runnable more;
        private final boolean mayDecline;
        private final Map<TaskId, Bid> unfinished = new HashMap<>();
        private boolean heard;

        Watcher(SiteId site, Runnable more, boolean mayDecline) {
            this.site = site;
            this.more = more;
            this.mayDecline = mayDecline;
            purchase.plan().tasks().stream()
                    .map(purchase::winner)
                    .filter(bid -> bid.site().equals(site))
                    .forEach(bid -> unfinished.put(bid.task(), bid));
        }

        @Override
        public void onMessage(Delivery delivery) {
            if (!heard) {
                heard = true;
                hear(delivery.getAnswer());
            }
            if (delivery.hasRows()) {
                inbox.add(delivery.getRows().getRowsList(), more);
                return;
            }
            TaskId task = new TaskId(delivery.getReport().getTask());
            if (delivery.hasReport() && unfinished.remove(task) != null) {
                reportedAt.put(task, System.nanoTime());
                reports.put(task, delivery.getReport());
                unreported.countDown();
                if (task.equals(purchase.plan().last().id())) {
                    inbox.end();
                }
            }
            more.run();
        }

        /** A site of a release that gives no answers takes its bids on by delivering. A bid may fall, but not rise. */
        private void hear(Delivery.Answer answer) {
            Map<TaskId, Quote> said = new HashMap<>(unfinished);
            answer.getQuotesList().stream()
                    .map(quote -> Bids.decode(site, quote))
                    .filter(quote ->
                            !(quote instanceof Bid bid) || purchase.round().isGuessed() || undercuts(bid))
                    .forEach(quote -> said.replace(quote.task(), quote));
            if (said.values().stream().anyMatch(Refusal.class::isInstance)) {
                if (!mayDecline) {
                    scope.cancel(Problem.MALFORMED_MESSAGE.with(site + " declined a task that it was held to"));
                    return;
                }
                said.values().removeIf(Bid.class::isInstance);
                unfinished.clear();
            }
            answers.putAll(said);
            if (isAnswered()) {
                answered.countDown();
            }
        }

        private boolean undercuts(Bid answered) {
            Bid awarded = unfinished.get(answered.task());
            return awarded != null && answered.cost().compareTo(awarded.cost()) < 0;
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (unfinished.isEmpty() || scope.isCancelled()) {
                return;
            }
            AgoraException failure = Failures.fromAwaitedCall(status.asRuntimeException(trailers), site);
            if (failure.is(Problem.UNREACHABLE) && status.getCode() == Status.Code.ABORTED) {
                complainant = site;
            }
            // Nothing here has cancelled it, so one of its producers has lost this site or is stopping.
            scope.cancel(
                    failure.is(Problem.CANCELLED)
                            ? Problem.UNREACHABLE.with("that sends to " + site, "it stopped")
                            : failure);
        }
    }
}
