package org.agoradb.jdbc;

import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** A query's rows, of which only a few batches are in memory at a time. */
final class AgoraResultSet extends LabelledResultSet {
    private final AgoraStatement statement;
    private final Batches batches;
    private final ResultColumns columns;
    private final long maxRows;
    private Iterator<Row> batch = Collections.emptyIterator();
    private @Nullable Row row;
    private long position;
    private int fetchSize;
    private boolean exhausted;
    private boolean wasNull;
    private boolean closed;

    AgoraResultSet(AgoraStatement statement, Batches batches, List<Outcome.Column> columns, long maxRows) {
        this.statement = statement;
        this.batches = batches;
        this.fetchSize = statement.getFetchSize();
        this.columns = new ResultColumns(columns);
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    @Override
    public boolean next() throws SQLException {
        row = null;
        if (!hasNext()) {
            return false;
        }
        row = batch.next();
        position++;
        return true;
    }

    private boolean hasNext() throws SQLException {
        checkOpen();
        if (position == maxRows) {
            batches.close();
            return false;
        }
        while (!batch.hasNext() && !exhausted) {
            Optional<List<Row>> more = batches.next();
            exhausted = more.isEmpty();
            batch = more.orElse(List.of()).iterator();
        }
        return batch.hasNext();
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return position == 0 && hasNext();
    }

    @Override
    public boolean isFirst() {
        return row != null && position == 1;
    }

    @Override
    public boolean isLast() throws SQLException {
        return row != null && !hasNext();
    }

    @Override
    public boolean isAfterLast() {
        return row == null && position > 0;
    }

    @Override
    public int getRow() {
        return row == null ? 0 : Ints.saturatedCast(position);
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return getObject(column, columns.type(column).javaClass());
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? null : type.cast(cell.as(type));
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return getObject(column, String.class);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        Cell cell = cell(column);
        return cell != null && cell.truth();
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return (byte) whole(column, Byte.SIZE);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return (short) whole(column, Short.SIZE);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return (int) whole(column, Integer.SIZE);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return whole(column, Long.SIZE);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return (float) getDouble(column);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? 0 : cell.real();
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return getObject(column, BigDecimal.class);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return getObject(column, byte[].class);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? null : cell.date(calendar);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? null : cell.time(calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? null : cell.timestamp(calendar);
    }

    /** Only a hint: the rows are on their way, in batches of the statement's size. */
    @Override
    public void setFetchSize(int rows) throws SQLException {
        fetchSize = (int) Errors.notNegative(rows, "a fetch size");
    }

    @Override
    public int getFetchSize() {
        return fetchSize;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return columns.find(label);
    }

    @Override
    public ResultSetMetaData getMetaData() {
        return columns;
    }

    @Override
    public Statement getStatement() {
        return statement;
    }

    @Override
    public void close() {
        discard();
        statement.completed();
    }

    void discard() {
        closed = true;
        batches.close();
    }

    @Override
    public boolean isClosed() {
        return closed || statement.isClosed();
    }

    private long whole(int column, int bits) throws SQLException {
        Cell cell = cell(column);
        return cell == null ? 0 : cell.whole(bits);
    }

    private @Nullable Cell cell(int column) throws SQLException {
        checkOpen();
        if (row == null) {
            throw Errors.of("the result set is not on a row", "24000");
        }
        Value value = row.getValues(columns.index(column));
        wasNull = value.getKindCase() == Value.KindCase.KIND_NOT_SET;
        return wasNull ? null : new Cell(value);
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw Errors.misuse("the result set is closed");
        }
    }
}
