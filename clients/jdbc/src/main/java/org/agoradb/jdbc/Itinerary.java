package org.agoradb.jdbc;

import com.google.common.collect.Maps;
import com.google.common.net.HostAndPort;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.SessionState;
import org.jspecify.annotations.Nullable;

/** A connection's sites, and its session at whichever of them serves it now. */
final class Itinerary {
    /** How long a site may be silent while another could be tried, and nothing would be lost by leaving it. */
    private static final Duration SHORT_SILENCE = Duration.ofSeconds(3);

    /** How long it may be silent when leaving it would lose a transaction, a result or the outcome of a write, or there is no other. */
    private static final Duration LONG_SILENCE = Duration.ofSeconds(15);

    /** A site that was heard from so lately is taken to be there. */
    private static final Duration LATELY = Duration.ofSeconds(1);

    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(20);

    /** A site is starting, stopping or full. */
    private static final Set<String> TRY_ANOTHER = Set.of(Errors.CONNECTION_LOST, "57P03", "57P01", "53300");

    private final Url url;
    private final Consumer<SQLWarning> warnings;
    private volatile Session session;
    private volatile boolean closed;

    /** How long the application will wait for any one message; zero for no limit. */
    private volatile Duration patience = Duration.ZERO;

    private SessionState state = SessionState.getDefaultInstance();

    /** The site at which the open transaction was lost, until the application has been told. */
    private @Nullable HostAndPort transactionLostAt;

    Itinerary(Url url, Consumer<SQLWarning> warnings) throws SQLException {
        this.url = url;
        this.warnings = warnings;
        this.session = connect(url.sites(), Optional.empty());
    }

    /**
     * Sends a statement, and gives it with the first part of its answer ready. If its site is lost meanwhile, it goes to
     * the next only if it changes nothing and is in no transaction that has begun.
     *
     * @param started hears of each execution, so that it can be cancelled
     */
    Execution start(Instruction.Run.Builder run, Consumer<Execution> started) throws SQLException {
        Verb verb = run.getDescribe() ? Verb.HARMLESS : run.getBatch() ? Verb.WRITE : Verb.of(run.getSql());
        boolean begun = state().getInTransaction();
        boolean repeatable = verb == Verb.ROLLBACK || (verb == Verb.HARMLESS && !begun);
        boolean mayCommit =
                verb == Verb.COMMIT || verb == Verb.UNKNOWN || (verb == Verb.WRITE && !run.getInTransaction());
        for (int tries = 1; ; tries++) {
            Session current = live(!repeatable && !begun);
            Execution execution =
                    current.start(run, new Execution.Stakes(mayCommit, silence(repeatable), silence(false), patience));
            started.accept(execution);
            try {
                note(execution.peek(), run.getInTransaction());
                return execution;
            } catch (SQLException e) {
                if (!repeatable
                        || current.isAlive()
                        || closed
                        || execution.isCancelled()
                        || tries > url.sites().size()
                        || (e instanceof Errors.Silence && url.sites().size() == 1)) {
                    throw failed(e, verb, run.getInTransaction());
                }
            }
        }
    }

    Outcome.Columns describe(Instruction.Run.Builder run) throws SQLException {
        if (!live(false).describes()) {
            throw Errors.unsupported("describing a statement at a site of an earlier release");
        }
        Execution execution = start(run.setDescribe(true), unused -> {});
        Outcome.Columns columns = execution.next().getColumns();
        execution.next();
        return columns;
    }

    /** Whether there is a site to take the next statement. It leaves a transaction as it is, even one that has failed. */
    boolean answers(Duration within) {
        try {
            session.sound(within.isZero() ? CONNECT_WITHIN : within, Duration.ZERO);
            return live(false).isAlive();
        } catch (SQLException e) {
            return false;
        }
    }

    Duration patience() {
        return patience;
    }

    void setPatience(Duration longest) {
        patience = longest;
    }

    long largestInstruction() {
        return session.largestInstruction();
    }

    void close() {
        closed = true;
        session.close();
    }

    /** A write cannot be taken back from a site that has gone silent, so {@code careful} asks an idle one first. */
    private synchronized Session live(boolean careful) throws SQLException {
        if (careful && url.sites().size() > 1) {
            session.sound(SHORT_SILENCE, LATELY);
        }
        if (session.isAlive()) {
            return session;
        }
        HostAndPort lost = session.site();
        session.close();
        if (!session.isResumable() || closed) {
            throw Errors.of("the connection to the site has been lost", Errors.CONNECTION_LOST);
        }
        List<HostAndPort> sites = new ArrayList<>(url.sites());
        Collections.rotate(sites, -(sites.indexOf(lost) + 1));
        try {
            session = connect(sites, Optional.of(state));
        } catch (SQLException e) {
            throw Errors.of(
                    "the connection to " + lost + " has been lost, and " + e.getMessage(), Errors.CONNECTION_LOST, e);
        }
        if (closed) {
            session.close();
        }
        transactionLostAt = state.getInTransaction() ? lost : null;
        warnings.accept(
                new SQLWarning("the connection to " + lost + " was lost, and goes on at " + session.site(), "01A02"));
        return session;
    }

    private synchronized SQLException failed(SQLException failure, Verb verb, boolean joins) {
        // Where it is in doubt, the transaction is taken to be open: it can then only be ended.
        boolean ended = verb == Verb.COMMIT
                && (Objects.equals(failure.getSQLState(), Errors.OUTCOME_UNKNOWN)
                        || String.valueOf(failure.getSQLState()).startsWith("40"));
        state = state.toBuilder()
                .setInTransaction(!ended && (joins || state.getInTransaction()))
                .build();
        HostAndPort lost = transactionLostAt;
        if (lost == null || !Set.of("25P02", Errors.ROLLED_BACK).contains(failure.getSQLState())) {
            return failure;
        }
        transactionLostAt = null;
        return Errors.of(
                "the transaction was rolled back: the connection to " + lost
                        + " was lost\nHint: End it, and run it again.",
                Errors.ROLLED_BACK,
                failure);
    }

    private synchronized SessionState state() {
        return state;
    }

    /** A statement that gives rows changes no setting, and ends no transaction. */
    private synchronized void note(Outcome first, boolean joined) {
        if (first.getCounts().hasState()) {
            state = first.getCounts().getState();
            transactionLostAt = state.getInTransaction() ? transactionLostAt : null;
        } else if (joined && !state.getInTransaction()) {
            state = state.toBuilder().setInTransaction(true).build();
        }
    }

    private Duration silence(boolean repeatable) {
        return repeatable && url.sites().size() > 1 ? SHORT_SILENCE : LONG_SILENCE;
    }

    /** Every site gets a short time first, so that a silent one does not keep the others waiting. */
    private Session connect(List<HostAndPort> sites, Optional<SessionState> resumed) throws SQLException {
        int loginSeconds = url.loginSeconds() > 0 ? url.loginSeconds() : DriverManager.getLoginTimeout();
        Duration full = loginSeconds > 0 ? Duration.ofSeconds(loginSeconds) : CONNECT_WITHIN;
        Map<HostAndPort, SQLException> failures = new LinkedHashMap<>();
        List<HostAndPort> untried = sites;
        for (Duration wait :
                sites.size() > 1 && full.compareTo(SHORT_SILENCE) > 0 ? List.of(SHORT_SILENCE, full) : List.of(full)) {
            for (HostAndPort site : untried) {
                try {
                    return Session.open(site, url, resumed, wait);
                } catch (SQLException e) {
                    if (!TRY_ANOTHER.contains(e.getSQLState())) {
                        throw e;
                    }
                    failures.put(site, e);
                }
            }
            untried = List.copyOf(Maps.filterValues(failures, Errors.Silence.class::isInstance)
                    .keySet());
        }
        throw cannotConnect(failures);
    }

    private static SQLException cannotConnect(Map<HostAndPort, SQLException> failures) {
        for (SQLException failure : failures.values()) {
            if (Objects.equals(failure.getSQLState(), "53300")) {
                return failure;
            }
        }
        String reasons = failures.entrySet().stream()
                .map(failure -> failure.getKey() + " (" + failure.getValue().getMessage() + ")")
                .collect(Collectors.joining(" or "));
        String hint = "\nHint: Check that the site is running, and that the URL has tls_ options if the site has TLS.";
        return Errors.of("cannot connect to " + reasons + hint, Errors.CANNOT_CONNECT);
    }
}
