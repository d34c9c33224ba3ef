package org.agoradb.coordinator.session;

import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.agoradb.coordinator.market.Auction;
import org.agoradb.coordinator.market.Auctioneer;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.coordinator.market.Run;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.write.Queries;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.coordinator.write.Written;
import org.agoradb.core.command.Administration;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.optimizer.Appraiser;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Currency;
import org.agoradb.optimizer.Signature;
import org.agoradb.proto.SessionState;
import org.jspecify.annotations.Nullable;

/** One client's statements. They start one at a time, though several may still be giving their rows. */
final class Session {
    private static final int MOST_PLANS = 10;

    private final Home home;
    private final String requester;
    private final Settings settings;
    private final Explanations explanations;
    private final Writer writer;
    private final Tab tab = new Tab();
    private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
    private volatile @Nullable AgoraException ending;

    /** How long the present statement took to plan. */
    private Duration planning = Duration.ZERO;

    Session(Home home, String requester, Settings settings) {
        this.home = home;
        this.requester = requester;
        this.settings = settings;
        this.explanations = new Explanations(home.optimizer());
        this.writer = home.writers().apply(requester);
    }

    String requester() {
        return requester;
    }

    synchronized void keepBooks() {
        writer.keepBooks();
    }

    Optional<Duration> timeout() {
        return settings.timeout();
    }

    /** Takes up where a session at another site was lost. Its transaction is gone, and must not seem to go on. */
    synchronized void resume(SessionState state) {
        state.getSettingsMap().forEach(settings::set);
        if (state.getInTransaction()) {
            writer.begin();
            writer.failed();
        }
    }

    synchronized SessionState state() {
        return SessionState.newBuilder()
                .putAllSettings(settings.changed())
                .setInTransaction(writer.inTransaction())
                .build();
    }

    /** From here until {@link #finish}, the end of the session cancels the statement. */
    void begin(Cancellation statement) {
        running.add(statement);
        AgoraException reason = ending;
        if (reason != null) {
            statement.cancel(reason);
        }
    }

    void finish(Cancellation statement) {
        running.remove(statement);
    }

    synchronized void joinTransaction(Cancellation cancellation) {
        cancellation.check();
        if (!writer.inTransaction()) {
            writer.begin();
        }
    }

    synchronized Result execute(String sql, List<@Nullable Object> parameters, Cancellation cancellation) {
        tab.settle();
        return run(sql, parameters, cancellation);
    }

    /** A write that also returns some columns or, with none named, its keys. Empty if it has to run as it is. */
    synchronized Optional<Result> executeReturning(
            String sql, List<@Nullable Object> parameters, List<String> columns, Cancellation cancellation) {
        tab.settle();
        checkCount(sql, List.of(parameters));
        return planned(sql, context -> home.optimizer().planReturning(sql, parameters, columns, context), cancellation);
    }

    synchronized Signature describe(String sql) {
        return home.plan(
                home.warden().rights(requester),
                settings.schema(),
                Instant.EPOCH,
                Optional.empty(),
                Currency.CURRENT,
                context -> home.optimizer().describe(sql, context));
    }

    private Result run(String sql, List<@Nullable Object> parameters, Cancellation cancellation) {
        checkCount(sql, List.of(parameters));
        return planned(sql, context -> Optional.of(home.optimizer().plan(sql, parameters, context)), cancellation)
                .orElseThrow();
    }

    /** An insert of values is one statement for all its rows. Anything else runs once for each. */
    synchronized void executeBatch(
            String sql, List<List<@Nullable Object>> rows, Cancellation cancellation, LongConsumer counts) {
        tab.settle();
        checkCount(sql, rows);
        Optional<Result> together =
                planned(sql, context -> home.optimizer().planBatch(sql, rows, context), cancellation);
        if (together.isPresent()) {
            long each = changed(together.get()) == rows.size() ? 1 : Statement.SUCCESS_NO_INFO;
            rows.forEach(row -> counts.accept(each));
        } else {
            rows.forEach(row -> counts.accept(changed(run(sql, row, cancellation))));
        }
    }

    /** A statement has failed for good, which spoils an open transaction. */
    synchronized void failed() {
        if (ending == null) {
            writer.failed();
        }
    }

    /** What spoils the open transaction, from any thread, if a query fails after its first rows. */
    synchronized Runnable lateFailure() {
        return writer.lateFailure();
    }

    /** Cancels what is running, and rolls back an open transaction. */
    void end(AgoraException reason) {
        ending = reason;
        running.forEach(statement -> statement.cancel(reason));
        synchronized (this) {
            writer.close();
        }
    }

    private Optional<Result> planned(
            String sql, Function<Context, Optional<Command>> planner, Cancellation cancellation) {
        Terms terms = writer.inTransaction() ? settings.terms(requester, sql).fresh() : settings.terms(requester, sql);
        Currency currency = writer.inTransaction()
                ? Currency.CURRENT
                : terms.staleness().isZero() ? Currency.CAUGHT_UP : Currency.DATED;
        Optional<Appraiser> market = settings.plansByMarket()
                ? Optional.of(plans -> home.buyer().auctioneer().appraise(plans, terms, cancellation))
                : Optional.empty();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        for (int plans = 1; ; plans++) {
            cancellation.check();
            try {
                long start = System.nanoTime();
                Optional<Command> planned = home.plan(
                        home.warden().rights(requester),
                        settings.schema(),
                        now,
                        market,
                        currency,
                        context -> planner.apply(context)
                                .map(command -> home.warden().passed(command, context.definitions())));
                planning = Duration.ofNanos(System.nanoTime() - start);
                return planned.map(command -> carryOut(command, terms, cancellation));
            } catch (AgoraException e) {
                if (!e.is(Problem.STALE) || plans == MOST_PLANS) {
                    throw home.warden().denials().noted("\"" + requester + "\"", "this site's clients", e);
                }
                home.catalog().refresh();
            }
        }
    }

    private Result carryOut(Command command, Terms terms, Cancellation cancellation) {
        if (command instanceof Command.Commit) {
            writer.commit();
            return Result.NOTHING;
        } else if (command instanceof Command.Rollback) {
            writer.rollback();
            return Result.NOTHING;
        }
        writer.checkUsable();
        if (command instanceof Query query) {
            Run run = buy(query, terms, cancellation);
            return new Result.Table(query.columns(), run).warning(warnings(run.coverage()));
        } else if (command instanceof Command.Listing listing) {
            return Result.Table.of(listing.columns(), listing.rows());
        } else if (command instanceof Command.Explain explain) {
            return explain(explain, terms, cancellation);
        } else if (command instanceof Command.ShowSetting show) {
            return show.name().equals(Tab.NAME) ? tab.show() : settings.show(show.name());
        } else if (command instanceof Command.SetSetting set) {
            settings.set(set.name(), set.value());
        } else if (command instanceof Command.ResetSetting reset) {
            settings.reset(reset.name());
        } else if (command instanceof Command.Begin) {
            joinTransaction(cancellation);
        } else if (command instanceof Command.Import statement) {
            writer.requireNoTransaction();
            return new Result.Count(new Importer(home, requester)
                    .carryOut(statement, cancellation, definition -> write(definition, terms, cancellation)));
        } else if (command instanceof Administration statement) {
            writer.requireNoTransaction();
            home.warden().administer(statement, home.warden().rights(requester));
        } else if (!(command instanceof Command.Nothing)) {
            return home.warden().carryOut(command, () -> write(command, terms.forWriting(), cancellation));
        }
        return Result.NOTHING;
    }

    private Run buy(Query query, Terms terms, Cancellation cancellation) {
        return tab.buy(() -> home.buyer().buy(query, planning, terms, writer, cancellation));
    }

    private Result explain(Command.Explain explain, Terms terms, Cancellation cancellation) {
        Query query = explain.query();
        Auctioneer auctioneer = home.buyer().auctioneer();
        return switch (explain.mode()) {
            case PLAN -> explanations.plan(query);
            case BIDS, FRONTIER -> {
                boolean frontier = explain.mode() == Command.Explain.Mode.FRONTIER;
                Auction auction = auctioneer.rehearse(query, terms, frontier, cancellation);
                yield (frontier ? explanations.frontier(auction) : explanations.bids(auction))
                        .warning(warnings(auction.coverage()));
            }
            case ANALYZE -> {
                Run run = buy(query, terms, cancellation);
                yield explanations.analysis(run.finish()).warning(warnings(run.coverage()));
            }
        };
    }

    private List<AgoraException> warnings(Coverage coverage) {
        return coverage.missing().isEmpty()
                ? List.of()
                : coverage.warnings(home.catalog().definitions());
    }

    private Result write(Command command, Terms terms, Cancellation cancellation) {
        Written written = writer.apply(command, new Queries() {
            @Override
            public Rows run(Query query) {
                return buy(query, terms, cancellation);
            }

            @Override
            public void checkCancelled() {
                cancellation.check();
            }
        });
        if (written.columns().isEmpty()) {
            written.rows().close();
            return new Result.Count(written.count());
        }
        return new Result.Table(written.columns(), written.rows());
    }

    private void checkCount(String sql, List<List<@Nullable Object>> rows) {
        int given = rows.stream().mapToInt(List::size).max().orElse(0);
        int wanted = given == 0 ? 0 : home.optimizer().parameterCount(sql);
        if (given > wanted) {
            throw Problem.BAD_ARGUMENT.with("parameter " + given + " was set, but the statement has " + wanted);
        }
    }

    private static long changed(Result result) {
        if (result instanceof Result.Table table) {
            table.rows().close();
            return Statement.SUCCESS_NO_INFO;
        }
        return ((Result.Count) result).changed();
    }
}
