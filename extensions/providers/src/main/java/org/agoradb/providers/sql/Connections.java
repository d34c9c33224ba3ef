package org.agoradb.providers.sql;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Durations;
import org.jspecify.annotations.Nullable;

/** A source's connections, under its owner's cap. */
final class Connections implements AutoCloseable {
    private static final Duration CONNECTING = Duration.ofSeconds(3);
    private static final Duration LOOK = Duration.ofMillis(50);

    private final String name;
    private final JdbcConfig config;
    private final Dialect dialect;

    /** Waiting for a turn is kept apart from waiting for the pool, which then means only that the source is down. */
    private final Semaphore turns;

    private @Nullable HikariDataSource pool;
    private boolean closed;

    Connections(String name, JdbcConfig config, Dialect dialect) {
        this.name = name;
        this.config = config;
        this.dialect = dialect;
        this.turns = new Semaphore(config.connections(), true);
    }

    /** One connection, and its turn. */
    final class Lease implements AutoCloseable {
        final Connection connection;
        private final HikariDataSource owner;
        private final AtomicBoolean returned = new AtomicBoolean();

        private Lease(HikariDataSource owner, Connection connection) {
            this.owner = owner;
            this.connection = connection;
        }

        /** For one that was in the middle of something, or that a late cancellation might yet reach. */
        void discard() {
            if (returned.compareAndSet(false, true)) {
                owner.evictConnection(connection);
                turns.release();
            }
        }

        @Override
        public void close() {
            try {
                if (!returned.get()) {
                    connection.close();
                }
            } catch (SQLException broken) {
                discard();
            }
            if (returned.compareAndSet(false, true)) {
                turns.release();
            }
        }
    }

    Duration timeout() {
        return config.timeout();
    }

    /** Waits for a turn, for as long as {@code check} does not throw. */
    Lease take(Runnable check) {
        Stopwatch waited = Stopwatch.createStarted();
        while (!Uninterruptibles.tryAcquireUninterruptibly(turns, LOOK)) {
            check.run();
            if (waited.elapsed().compareTo(config.timeout()) > 0) {
                throw Problem.SOURCE_FAILED.with(
                        name,
                        "none of its " + config.connections() + " connections came free within "
                                + Durations.format(config.timeout()));
            }
        }
        return connect();
    }

    /** Empty unless one is free and nobody is waiting for it. */
    Optional<Lease> takeSpare() {
        try {
            return Uninterruptibles.tryAcquireUninterruptibly(turns, Duration.ZERO)
                    ? Optional.of(connect())
                    : Optional.empty();
        } catch (AgoraException atItsOwnLimit) {
            return Optional.empty();
        }
    }

    private Lease connect() {
        try {
            HikariDataSource owner = pool();
            Connection connection = owner.getConnection();
            Lease lease = new Lease(owner, connection);
            // A thread must not wait for ever on a source that has vanished. The reader gives up sooner.
            connection.setNetworkTimeout(
                    Runnable::run, (int) config.timeout().plus(CONNECTING).toMillis());
            return lease;
        } catch (SQLException | RuntimeException e) {
            turns.release();
            throw e instanceof AgoraException known
                    ? known
                    : down(e instanceof SQLException && e.getCause() != null ? e.getCause() : e);
        }
    }

    private synchronized HikariDataSource pool() {
        if (closed) {
            throw Problem.SOURCE_DOWN.with(name, "it has been detached");
        } else if (pool == null) {
            HikariConfig settings = new HikariConfig();
            settings.setPoolName("source-" + name);
            settings.setJdbcUrl(config.url());
            config.user().ifPresent(settings::setUsername);
            config.passwordVariable()
                    .ifPresent(variable -> settings.setPassword(Optional.ofNullable(System.getenv(variable))
                            .orElseThrow(() -> Problem.SOURCE_DOWN.with(
                                    name, "the site's environment has no variable " + variable))));
            settings.setMaximumPoolSize(config.connections());
            settings.setMinimumIdle(0);
            settings.setConnectionTimeout(CONNECTING.toMillis());
            settings.setValidationTimeout(CONNECTING.toMillis() / 2);
            settings.setInitializationFailTimeout(-1);
            dialect.configure(settings, CONNECTING);
            pool = new HikariDataSource(settings);
        }
        return pool;
    }

    /** What a failure at the source is to Agora's user. */
    AgoraException translate(SQLException failure) {
        String state = Strings.nullToEmpty(failure.getSQLState());
        if (state.startsWith("08")
                || state.startsWith("57P")
                || Throwables.getRootCause(failure) instanceof IOException) {
            return down(failure);
        }
        boolean overflow = state.equals(Problem.OUT_OF_RANGE.sqlState())
                || String.valueOf(failure.getMessage()).matches("(?s).*(?:overflow|[oO]ut of range).*");
        return overflow
                ? Problem.OUT_OF_RANGE.with("a number at source " + name + " is")
                : Problem.SOURCE_FAILED.with(name, reason(failure));
    }

    private AgoraException down(Throwable failure) {
        return Problem.SOURCE_DOWN.with(name, reason(failure));
    }

    /** A driver may quote the URL, with a password in it. */
    private String reason(Throwable failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("jdbc:\\S+", "its URL");
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            pool.close();
        }
    }
}
