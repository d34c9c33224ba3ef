package org.agoradb.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.agoradb.proto.Instruction;

/** A connection: one session at a time, and whether its statements commit by themselves. */
final class AgoraConnection extends PlainConnection {
    private final Itinerary sites;
    private volatile boolean closed;
    private boolean autoCommit = true;
    private boolean readOnly;

    AgoraConnection(Url url) throws SQLException {
        this.sites = new Itinerary(url, this::warn);
    }

    long largestInstruction() {
        return sites.largestInstruction();
    }

    Execution start(Instruction.Run.Builder run, Consumer<Execution> started) throws SQLException {
        checkOpen();
        return sites.start(run.setInTransaction(!autoCommit), started);
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new AgoraStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        checkOpen();
        return new AgoraPreparedStatement(this, sql);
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
        return show("schema", 0);
    }

    @Override
    public boolean isValid(int seconds) {
        try {
            show("schema", seconds);
            return true;
        } catch (SQLException e) {
            return false;
        }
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

    private String show(String setting, int timeoutSeconds) throws SQLException {
        try (Statement statement = createStatement()) {
            statement.setQueryTimeout(timeoutSeconds);
            ResultSet rows = statement.executeQuery("SHOW " + setting);
            rows.next();
            return rows.getString(1);
        }
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw new SQLException("the connection is closed", "08003");
        }
    }

    private void checkInTransaction() throws SQLException {
        if (autoCommit) {
            throw new SQLException("there is no transaction to end while auto-commit is on", "25P01");
        }
    }
}
