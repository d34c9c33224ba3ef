package org.agoradb.jdbc;

import com.google.common.primitives.Ints;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Optional;
import org.agoradb.proto.Instruction;

/** The parts of a statement that need no site: short forms, hints, and features that Agora does not have. */
abstract class PlainStatement extends Resource implements Statement {
    @Override
    public int executeUpdate(String sql) throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate(sql));
    }

    @Override
    public int getMaxFieldSize() {
        return 0;
    }

    @Override
    public void setMaxFieldSize(int bytes) throws SQLException {
        if (bytes != 0) {
            throw Errors.unsupported("cutting values short");
        }
    }

    @Override
    public int getMaxRows() throws SQLException {
        return Ints.saturatedCast(getLargeMaxRows());
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public void setCursorName(String name) throws SQLException {
        throw Errors.unsupported("setCursorName");
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return Ints.saturatedCast(getLargeUpdateCount());
    }

    /** A hint, which the driver ignores. */
    @Override
    public void setFetchDirection(int direction) {}

    @Override
    public int getFetchDirection() {
        return ResultSet.FETCH_FORWARD;
    }

    @Override
    public int getResultSetConcurrency() {
        return ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public int getResultSetType() {
        return ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch()).mapToInt(Ints::saturatedCast).toArray();
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        return getMoreResults();
    }

    @Override
    public int getResultSetHoldability() {
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    /** A hint, which the driver ignores. */
    @Override
    public void setPoolable(boolean poolable) {}

    @Override
    public boolean isPoolable() {
        return false;
    }

    @Override
    public boolean execute(String sql, int keys) throws SQLException {
        return execute(sql, Keys.of(keys));
    }

    @Override
    public int executeUpdate(String sql, int keys) throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate(sql, keys));
    }

    @Override
    public long executeLargeUpdate(String sql, int keys) throws SQLException {
        execute(sql, keys);
        return requireCount();
    }

    @Override
    public boolean execute(String sql, int[] keys) throws SQLException {
        return execute(sql, Keys.of(keys));
    }

    @Override
    public int executeUpdate(String sql, int[] keys) throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate(sql, keys));
    }

    @Override
    public long executeLargeUpdate(String sql, int[] keys) throws SQLException {
        execute(sql, keys);
        return requireCount();
    }

    @Override
    public boolean execute(String sql, String[] keys) throws SQLException {
        return execute(sql, Keys.of(keys));
    }

    @Override
    public int executeUpdate(String sql, String[] keys) throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate(sql, keys));
    }

    @Override
    public long executeLargeUpdate(String sql, String[] keys) throws SQLException {
        execute(sql, keys);
        return requireCount();
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return execute(sql, NO_GENERATED_KEYS);
    }

    abstract boolean execute(String sql, Optional<Instruction.Keys> keys) throws SQLException;

    abstract long requireCount() throws SQLException;
}
