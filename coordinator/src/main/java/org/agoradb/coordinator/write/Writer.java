package org.agoradb.coordinator.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.time.Timestamp;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;
import org.agoradb.transactions.Work;
import org.jspecify.annotations.Nullable;

/** One session's writes and its open transaction, used by one thread at a time. */
public final class Writer implements AutoCloseable {
    /** For how long a statement that is its own transaction goes on trying after conflicts. */
    private static final Duration CONFLICT_PATIENCE = Duration.ofSeconds(10);

    private static final int LONGEST_PAUSE_MILLIS = 100;

    /** A snapshot that was chosen without asking. If {@code unconfirmed}, each holder must find that it has nothing newer. */
    public record Proposal(Snapshot snapshot, boolean unconfirmed) {}

    private record Open(Transaction transaction, View view, AtomicBoolean failed, Outbox outbox) {}

    private final String requester;
    private final Transactions transactions;
    private final Catalog catalog;
    private final Reshapes reshapes;
    private final StreamDesk streams;
    private final Path scratch;
    private boolean keepsBooks;
    private @Nullable Open open;

    private boolean hasRead;
    private @Nullable Attempt attempt;

    /** Rows that do not fit in memory are spooled to the folder {@code scratch}. */
    public Writer(
            String requester,
            Transactions transactions,
            Catalog catalog,
            Reshapes reshapes,
            StreamDesk streams,
            Path scratch) {
        this.streams = streams;
        this.requester = requester;
        this.reshapes = reshapes;
        this.transactions = transactions;
        this.catalog = catalog;
        this.scratch = scratch;
    }

    /** Lets it write the books of continuous queries, as only their steward may. */
    public void keepBooks() {
        keepsBooks = true;
    }

    /** What a query is to see, given the greatest clock that the holders of its fragments have reported. */
    public Snapshot snapshot(StridedPlan plan, Timestamp holdersClock) {
        Timestamp at =
                open == null ? transactions.after(holdersClock) : open.view().forReading(plan, holdersClock);
        if (attempt != null) {
            at = attempt.pin(at);
        }
        hasRead = open != null;
        return open == null ? Snapshot.of(at) : open.transaction().snapshot(at);
    }

    /** A transaction's first query fixes its snapshot for good, so that one must hear the holders' clocks first. */
    public boolean takesOrders() {
        return open == null || hasRead;
    }

    /** What a purchase order is to see. It binds the statement only once it is {@linkplain #adopt adopted}. */
    public Proposal propose(StridedPlan plan) {
        return open == null && (attempt == null || !attempt.isPinned())
                ? new Proposal(Snapshot.of(transactions.after(Timestamp.ORIGIN)), true)
                : new Proposal(snapshot(plan, Timestamp.ORIGIN), false);
    }

    public void adopt(Proposal accepted) {
        if (attempt != null) {
            attempt.pin(accepted.snapshot().at());
        }
    }

    /** Carries out a change, a definition, a reshaping, an {@code ANALYZE}, a settlement by hand or a query that does not end. */
    public Written apply(Command command, Queries queries) {
        checkUsable();
        if (command instanceof Command.Analyze analyze) {
            analyze.tables().forEach(table -> Answers.await(catalog.measure(table), queries::checkCancelled));
            catalog.announce(List.of());
            return Written.count(0);
        }
        if (command instanceof Command.Settle settle) {
            transactions.oversight().settle(settle.transaction(), settle.commit(), catalog.everySiteUp());
            return Written.count(0);
        }
        if (command instanceof Command.Watch watch) {
            return new Written(0, watch.columns(), streams.watch(watch, requester, queries::checkCancelled));
        } else if (command instanceof Change insert && insert.table().events().isPresent()) {
            return publish(insert, queries);
        } else if (command instanceof Command.Stand stand) {
            requireNoTransaction();
            return applyAlone(
                    new Definition.CreateTables(Stream.concat(
                                    stand.target().stream(),
                                    Stream.of(streams.started(stand.query(), queries::checkCancelled)))
                            .toList()),
                    queries);
        } else if (open == null && command instanceof Command.Reshape reshape) {
            return reshape(reshape, queries::checkCancelled);
        }
        (command instanceof Definition.Truncate truncate
                        ? truncate.deletions()
                        : command instanceof Change change ? List.of(change) : List.<Change>of())
                .forEach(this::guardBooks);
        return open == null ? applyAlone(command, queries) : applyWithin(open, command, queries);
    }

    private Written publish(Change insert, Queries queries) {
        Outbox outbox = open == null ? new Outbox() : open.outbox();
        long count = outbox.add(insert, queries);
        if (open == null) {
            outbox.send(streams, requester, queries::checkCancelled);
        }
        return Written.count(count);
    }

    private Written reshape(Command.Reshape reshape, Runnable check) {
        Supplier<Written> work = () -> reshapes.apply(reshape.table(), reshape.change(), check)
                .map(Written::loss)
                .orElse(Written.count(0));
        return catalog.table(reshape.table())
                .filter(table -> table.events().isPresent())
                .map(stream -> streams.reshape(stream, reshape.change(), check, work))
                .orElseGet(work);
    }

    /** Once a query's pause has committed, none of its results can. */
    private void guardBooks(Change change) {
        if (change.table()
                .standing()
                .filter(query -> !keepsBooks || query.paused())
                .isPresent()) {
            throw Problem.NOT_A_TABLE.with(
                    change.table().name().name(), change.table().kind(), "written");
        }
    }

    /** Opens a transaction, unless one is open. */
    public void begin() {
        checkUsable();
        if (open == null) {
            open = new Open(
                    transactions.begin(requester), new View(transactions, catalog), new AtomicBoolean(), new Outbox());
        }
    }

    public boolean inTransaction() {
        return open != null;
    }

    /** Ends the transaction, if there is one. One in which a statement has failed cannot commit. */
    public void commit() {
        try {
            if (hasFailed()) {
                throw Problem.TRANSACTION_LOST.with("one of its statements had failed");
            }
            if (open != null) {
                open.view().requireNoPromotion();
                Answers.await(open.transaction().commit(Map.of()));
                open.outbox().send(streams, requester, () -> {});
            }
        } catch (AgoraException e) {
            throw e.is(Problem.UNREACHABLE) ? Problem.TRANSACTION_LOST.with(e.getMessage()) : e;
        } finally {
            rollback();
        }
    }

    public void rollback() {
        if (open != null) {
            open.transaction().close();
        }
        open = null;

        hasRead = false;
    }

    /** Notes that a statement has failed. An open transaction lets go of its rows, and can then only be ended. */
    public void failed() {
        if (open != null) {
            open.failed().set(true);
            open.transaction().close();
        }
    }

    /** What any thread runs if the present statement fails after giving its first rows. It spoils no later transaction. */
    public Runnable lateFailure() {
        Open current = open;
        return () -> {
            if (current != null && !current.failed().getAndSet(true)) {
                var unused = current.transaction().abort();
            }
        };
    }

    private boolean hasFailed() {
        return open != null && open.failed().get();
    }

    public void requireNoTransaction() {
        if (open != null) {
            throw Problem.NOT_IN_TRANSACTION
                    .with("a statement that changes definitions")
                    .hint("End the transaction first, or turn auto-commit on.");
        }
    }

    public void checkUsable() {
        if (hasFailed()) {
            throw Problem.TRANSACTION_FAILED.with();
        }
    }

    @Override
    public void close() {
        rollback();
    }

    private Written applyWithin(Open within, Command command, Queries queries) {
        if (changesDefinitions(command)) {
            requireNoTransaction();
        }
        within.outbox().noteTableChange();
        Attempt current = new Attempt(catalog, queries, within.transaction(), scratch);
        try (current) {
            attempt = current;
            current.complete(command);
            return current.written();
        } catch (AgoraException e) {
            if (e.is(Problem.STALE) && current.hasSentEdits()) {
                // Some of its edits may stand, so the statement cannot be planned and run again.
                catalog.refresh();
                throw Problem.WRITE_CONFLICT.with(e.getMessage());
            }
            throw e;
        } finally {
            attempt = null;
        }
    }

    private Written applyAlone(Command command, Queries queries) {
        long start = System.nanoTime();
        for (int tries = 1; ; tries++) {
            try {
                return commitOnce(command, queries);
            } catch (AgoraException e) {
                if (!e.is(Problem.WRITE_CONFLICT) || System.nanoTime() - start > CONFLICT_PATIENCE.toNanos()) {
                    throw e;
                }
            }
            // A random pause keeps two statements from undoing each other for ever.
            int longest = Math.min(LONGEST_PAUSE_MILLIS, 5 * tries);
            Uninterruptibles.sleepUninterruptibly(
                    Duration.ofMillis(ThreadLocalRandom.current().nextInt(longest)));
            queries.checkCancelled();
        }
    }

    private Written commitOnce(Command command, Queries queries) {
        try (Transaction transaction = transactions.begin(requester);
                Attempt current = new Attempt(catalog, queries, transaction, scratch)) {
            attempt = current;
            Map<SiteId, Work> last = current.run(command);
            queries.checkCancelled();
            Answers.await(transaction.commit(last));
            if (changesDefinitions(command)) {
                catalog.announce(transaction.snapshot(Timestamp.ORIGIN).participants());
            }
            return current.written();
        } finally {
            attempt = null;
        }
    }

    private static boolean changesDefinitions(Command command) {
        return command instanceof Command.Reshape
                || (command instanceof Definition && !(command instanceof Definition.Truncate));
    }
}
