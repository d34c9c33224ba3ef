package org.agoradb.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;

/** A connection: one session at a time, and whether its statements commit by themselves. */
final class AgoraConnection extends PlainConnection {
    private final Url url;
    private final Itinerary sites;
    private volatile boolean closed;
    private boolean autoCommit = true;
    private boolean readOnly;

    AgoraConnection(Url url) throws SQLException {
        this.url = url;
        this.sites = new Itinerary(url, this::warn);
    }

    long largestInstruction() {
        return sites.largestInstruction();
    }

    Execution start(Instruction.Run.Builder run, Consumer<Execution> started) throws SQLException {
        checkOpen();
        return sites.start(run.setInTransaction(!autoCommit), started);
    }

    Outcome.Columns describe(Instruction.Run.Builder run) throws SQLException {
        checkOpen();
        return sites.describe(run);
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new CatalogMetaData(this, url);
    }

    @Override
    public void setNetworkTimeout(Executor unused, int millis) throws SQLException {
        sites.setPatience(Duration.ofMillis(Errors.notNegative(millis, "a timeout")));
    }

    @Override
    public int getNetworkTimeout() {
        return (int) sites.patience().toMillis();
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new AgoraStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return prepare(sql, Optional.empty());
    }

    @Override
    PreparedStatement prepare(String sql, Optional<Instruction.Keys> keys) throws SQLException {
        checkOpen();
        return new AgoraPreparedStatement(this, sql, keys);
    }

    @Override
    public void setAutoCommit(boolean wanted) throws SQLException {
        checkOpen();
        if (wanted && !autoCommit) {
            commit();
        }
        autoCommit = wanted;
    }

    @Override
    public boolean getAutoCommit() {
        return autoCommit;
    }

    @Override
    public void commit() throws SQLException {
        checkInTransaction();
        run("COMMIT");
    }

    @Override
    public void rollback() throws SQLException {
        checkInTransaction();
        run("ROLLBACK");
    }

    /** Every level up to REPEATABLE READ gets snapshot isolation. */
    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        if (level == TRANSACTION_SERIALIZABLE || level == TRANSACTION_NONE) {
            throw Errors.unsupported("this isolation level: transactions run under snapshot isolation");
        }
    }

    @Override
    public int getTransactionIsolation() {
        return TRANSACTION_REPEATABLE_READ;
    }

    /** Only a hint, as JDBC has it. */
    @Override
    public void setReadOnly(boolean hint) {
        readOnly = hint;
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        run("SET schema = '" + schema.replace("'", "''") + "'");
    }

    @Override
    public String getSchema() throws SQLException {
        try (Statement statement = createStatement()) {
            ResultSet rows = statement.executeQuery("SHOW schema");
            rows.next();
            return rows.getString(1);
        }
    }

    @Override
    public boolean isValid(int seconds) throws SQLException {
        Duration patience = Duration.ofSeconds(Errors.notNegative(seconds, "a timeout"));
        return !closed && sites.answers(patience);
    }

    @Override
    public void close() {
        closed = true;
        sites.close();
    }

    @Override
    public void abort(Executor executor) {
        close();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = createStatement()) {
            statement.execute(sql);
        }
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw Errors.of("the connection is closed", "08003");
        }
    }

    private void checkInTransaction() throws SQLException {
        if (autoCommit) {
            throw Errors.of("there is no transaction to end while auto-commit is on", "25P01");
        }
    }
}
