package org.agoradb.jdbc;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.agoradb.proto.Failure;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** A statement, which has at most one execution open at a time. */
class AgoraStatement extends PlainStatement {
    private final AgoraConnection connection;
    private final List<String> batch = new ArrayList<>();
    private volatile @Nullable Execution execution;
    private @Nullable AgoraResultSet result;
    private long updateCount = -1;
    private int timeoutSeconds;
    private long maxRows;
    private int fetchSize;
    private boolean escapes = true;
    private Keys keys = new Keys();
    private boolean closeOnCompletion;
    private volatile boolean closed;

    AgoraStatement(AgoraConnection connection) {
        this.connection = connection;
    }

    @Override
    boolean execute(String sql, Optional<Instruction.Keys> wanted) throws SQLException {
        forgetKeys();
        return run(sql, List.of(), wanted);
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        execute(sql);
        return requireRows();
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        execute(sql);
        return requireCount();
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        batch.add(sql);
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<Long> counts = new ArrayList<>();
        try {
            runBatch(counts);
            return Longs.toArray(counts);
        } catch (SQLException e) {
            throw new BatchUpdateException(e.getMessage(), e.getSQLState(), 0, Longs.toArray(counts), e);
        } finally {
            clearBatch();
        }
    }

    /** Adds to {@code counts} as each entry takes effect. */
    void runBatch(List<Long> counts) throws SQLException {
        for (String sql : batch) {
            counts.add(executeLargeUpdate(sql));
        }
    }

    final void forgetKeys() {
        keys = new Keys();
    }

    /** It leaves the statement's result as it is. */
    final Outcome.Columns describe(String sql) throws SQLException {
        checkOpen();
        return connection.describe(instruction(sql));
    }

    final boolean run(String sql, List<Row> parameters, Optional<Instruction.Keys> wanted) throws SQLException {
        Instruction.Run.Builder run =
                instruction(sql).addAllParameters(parameters).setFetchRows(fetchSize);
        wanted.ifPresent(run::setKeys);
        Execution started = start(run);
        Outcome first = started.next();
        if (first.getColumns().getKeys()) {
            updateCount = keys.add(first.getColumns(), Batches.of(started, this::noteWarning));
            return false;
        } else if (first.hasColumns()) {
            result = new AgoraResultSet(
                    this,
                    Batches.of(started, this::noteWarning),
                    first.getColumns().getColumnsList(),
                    maxRows);
            first.getColumns().getWarningsList().forEach(this::noteWarning);
            return true;
        }
        updateCount = first.getCounts().getCounts(0);
        started.next();
        return false;
    }

    private void noteWarning(Failure warning) {
        warn(new SQLWarning(warning.getMessage(), warning.getSqlState()));
        if (result != null) {
            result.warn(new SQLWarning(warning.getMessage(), warning.getSqlState()));
        }
    }

    final void runEach(String sql, List<ByteString> parameters, List<Long> counts) throws SQLException {
        // On the wire, an encoded row under the field's number is that field.
        UnknownFieldSet.Field.Builder rows = UnknownFieldSet.Field.newBuilder();
        parameters.forEach(rows::addLengthDelimited);
        Execution started = start(instruction(sql)
                .setUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(Instruction.Run.PARAMETERS_FIELD_NUMBER, rows.build())
                        .build())
                .setBatch(true));

        for (Outcome part = started.next(); !part.hasEnd(); part = started.next()) {
            counts.addAll(part.getCounts().getCountsList());
        }
    }

    final long largestInstruction() {
        return connection.largestInstruction();
    }

    final ResultSet requireRows() throws SQLException {
        if (result == null) {
            throw Errors.of("the statement ran, but it returns no rows", "02000");
        }
        return result;
    }

    @Override
    final long requireCount() throws SQLException {
        if (result != null) {
            discardResult();
            throw Errors.of("the statement ran, but it returns rows and not a count", "0100E");
        }
        return updateCount;
    }

    /** The application closed a result of this statement. */
    final void completed() {
        closed |= closeOnCompletion;
    }

    private Instruction.Run.Builder instruction(String sql) throws SQLException {
        return Instruction.Run.newBuilder().setSql(Parameters.checked(escapes ? Escapes.expanded(sql) : sql));
    }

    private void checkOpen() throws SQLException {
        if (closed) {
            throw Errors.misuse("the statement is closed");
        }
    }

    private Execution start(Instruction.Run.Builder run) throws SQLException {
        checkOpen();
        discardResult();
        clearWarnings();
        return connection.start(
                run.setTimeoutMillis(TimeUnit.SECONDS.toMillis(timeoutSeconds)), started -> execution = started);
    }

    private void discardResult() {
        if (result != null) {
            result.discard();
        }
        result = null;
        updateCount = -1;
    }

    @Override
    public @Nullable ResultSet getResultSet() {
        return result;
    }

    @Override
    public long getLargeUpdateCount() {
        return updateCount;
    }

    @Override
    public boolean getMoreResults() {
        discardResult();
        return false;
    }

    @Override
    public void cancel() {
        Execution running = execution;
        if (running != null) {
            running.cancel();
        }
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        timeoutSeconds = (int) Errors.notNegative(seconds, "a timeout");
    }

    @Override
    public int getQueryTimeout() {
        return timeoutSeconds;
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        maxRows = Errors.notNegative(rows, "a number of rows");
    }

    @Override
    public long getLargeMaxRows() {
        return maxRows;
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        fetchSize = (int) Errors.notNegative(rows, "a fetch size");
    }

    @Override
    public int getFetchSize() {
        return fetchSize;
    }

    @Override
    public void setEscapeProcessing(boolean wanted) {
        escapes = wanted;
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        return keys.result(this);
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public void closeOnCompletion() {
        closeOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() {
        return closeOnCompletion;
    }

    @Override
    public void close() {
        closed = true;
        discardResult();
        cancel();
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }
}
