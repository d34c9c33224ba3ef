package org.agoradb.coordinator.market;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.agoradb.broker.Reputations;
import org.agoradb.coordinator.choice.Deal;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.log.QueryLog;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** One query's rows, and the record of what was bought to get them. However it ends, the books get one receipt. */
public final class Run implements Rows {
    private static final Duration LAST_REPORTS = Duration.ofMillis(500);

    private final Origin origin;
    private final Terms terms;
    private final Duration planning;
    private final Books books;
    private final Reputations reputations;
    private final Instant startedAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
    private final long plannedAt = System.nanoTime();
    // Whoever lists the running queries reads these too.
    private final List<Quote> quotes = new CopyOnWriteArrayList<>();
    private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
    private final List<Receipt.Incident> incidents = new CopyOnWriteArrayList<>();
    private volatile Duration promised = Duration.ZERO;

    /** Runs from the first award, except while the client holds the rows back. */
    private final Stopwatch delay = Stopwatch.createUnstarted();

    private long batches;
    private Duration begun = Duration.ZERO;
    private List<Offers> offers = List.of();
    private @Nullable Duration firstRow;
    private Iterator<Row> batch = Collections.emptyIterator();
    private @Nullable Receipt receipt;
    private volatile @Nullable Price price;

    /** What a query cost its user, in money and in waiting. */
    public record Price(String query, Money charged, Duration delay) {}

    Run(Origin origin, Terms terms, Duration planning, Books books, Reputations reputations) {
        this.planning = planning;
        this.origin = origin;
        this.terms = terms;
        this.books = books;
        this.reputations = reputations;
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        if (!batch.hasNext() && receipt == null) {
            try {
                delay.start();
                awaitRows();
            } catch (AgoraException e) {
                fail(e);
                throw e;
            }
        }
        return batch.hasNext() ? ValueCodec.decodeRow(batch.next()) : null;
    }

    /** Whether the rows so far should be sent on: they are the first, or the next may have to wait for some task. */
    @Override
    public boolean mayPause() {
        return !batch.hasNext() && !latest().isDelivered() && (batches == 1 || !latest().isYielding());
    }

    /** Empty until the rows have ended. Any thread may ask. */
    public Optional<Price> price() {
        return Optional.ofNullable(price);
    }

    public Coverage coverage() {
        return latest().purchase().coverage();
    }

    /** Drops the rest of the rows. */
    public Receipt finish() {
        while (next() != null) {
            batch = Collections.emptyIterator();
        }
        return requireNonNull(receipt);
    }

    @Override
    public void close() {
        end(Receipt.State.CANCELLED, "");
    }

    void open() {
        QueryLog.enter(origin.getQuery());
        books.open(origin.getQuery(), this::soFar);
    }

    Terms terms() {
        return terms;
    }

    int attempts() {
        return attempts.size();
    }

    Attempt latest() {
        return attempts.get(attempts.size() - 1);
    }

    Duration elapsed() {
        return delay.elapsed();
    }

    /** When the latest attempt was awarded. */
    Duration begun() {
        return begun;
    }

    Optional<Duration> firstRow() {
        return Optional.ofNullable(firstRow);
    }

    void note(Optional<Task> task, Optional<SiteId> site, String what) {
        incidents.add(new Receipt.Incident(attempts.size(), elapsed(), task, site, what));
    }

    /** Of the latest attempt. */
    Origin origin() {
        return Bids.attempt(origin, attempts.size());
    }

    Origin nextOrigin() {
        return Bids.attempt(origin, attempts.size() + 1);
    }

    void heard(Auction auction) {
        heard(auction.quotes());
        offers = auction.offers();
    }

    void heard(Collection<? extends Quote> more) {
        quotes.addAll(more);
    }

    /** Gives up the attempt before, if there was one. */
    void begin(Attempt attempt) {
        if (attempts.isEmpty()) {
            delay.start();
        }
        attempts.forEach(Attempt::close);
        attempts.add(attempt);
        begun = elapsed();
    }

    /** Waits for the first rows of the latest attempt, all of whose tasks have been taken on as this deal. */
    void rely(Deal deal) {
        promised = deal.delay();

        awaitRows();
    }

    void fail(AgoraException failure) {
        // A plan that was made for stale definitions is made again unseen, and is no query of its own.
        if (failure.is(Problem.STALE)
                && attempts.stream().allMatch(attempt -> attempt.awards(0, 0).isEmpty())) {
            attempts.forEach(Attempt::close);
            books.withdraw(origin.getQuery());
        } else if (failure.is(Problem.CANCELLED)) {
            close();
        } else {
            boolean refused = Stream.of(Problem.OVER_BUDGET, Problem.NO_TAKER, Problem.OUT_OF_CREDIT)
                    .anyMatch(failure::is);
            end(refused ? Receipt.State.REFUSED : Receipt.State.FAILED, failure.sqlState());
        }
    }

    /** Only the time spent waiting here counts as delay: the rest is the client's. */
    private void awaitRows() {
        Attempt attempt = latest();
        Optional<List<Row>> rows;
        do {
            rows = attempt.take();
        } while (rows.isPresent() && rows.get().isEmpty());
        delay.stop();
        if (rows.isPresent()) {
            firstRow = firstRow == null ? delay.elapsed() : firstRow;
            batch = rows.get().iterator();
            batches++;
        } else {
            attempt.awaitReports(LAST_REPORTS);
            end(Receipt.State.FINISHED, "");
        }
    }

    private void end(Receipt.State state, String sqlState) {
        if (receipt != null) {
            return;
        }
        attempts.forEach(Attempt::close);
        receipt = receipt(state, sqlState, delay.elapsed(), offers);
        receipt.awards()
                .forEach(award ->
                        award.report().ifPresent(report -> reputations.delivered(award.bid(), report.delay())));
        Money charged = books.record(receipt);
        price = new Price(origin.getQuery(), charged, delay.elapsed());
        // Reads by key come by the thousand each second, and would wash all else out of the log.
        if (state != Receipt.State.FINISHED
                || !Shortcut.readsByKey(latest().purchase().plan())) {
            QueryLog.note(
                    origin.getQuery(),
                    "Query of {} {}{}: {} ms, cost {}",
                    terms.requester(),
                    state,
                    sqlState.isEmpty() ? "" : " with " + sqlState,
                    delay.elapsed().toMillis(),
                    charged);
        }
    }

    private Receipt soFar() {
        Duration waited = attempts.isEmpty()
                ? Duration.ZERO
                : Duration.ofNanos(System.nanoTime() - attempts.get(0).awardedAt());
        return receipt(Receipt.State.RUNNING, "", waited, List.of());
    }

    private Receipt receipt(Receipt.State state, String sqlState, Duration waited, List<Offers> offered) {
        List<Attempt> made = List.copyOf(attempts);
        long firstAwardAt = made.isEmpty() ? System.nanoTime() : made.get(0).awardedAt();
        List<Receipt.Award> awards = new ArrayList<>();
        for (int i = 0; i < made.size(); i++) {
            awards.addAll(made.get(i).awards(i + 1, firstAwardAt));
        }
        boolean ordered = state != Receipt.State.REFUSED
                && !made.isEmpty()
                && made.get(made.size() - 1).purchase().round().isGuessed();
        return new Receipt(
                origin.getQuery(),
                terms,
                startedAt,
                state,
                sqlState,
                ordered,
                planning,
                Duration.ofNanos(firstAwardAt - plannedAt),
                promised,
                waited,
                List.copyOf(quotes),
                offered,
                awards,
                List.copyOf(incidents));
    }
}
