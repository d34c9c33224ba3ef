package org.agoradb.jdbc;

import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;
import org.agoradb.proto.Value;
import org.jspecify.annotations.Nullable;

/** A statement with parameters. Its text goes to the site with each execution, so the site keeps nothing for it. */
final class AgoraPreparedStatement extends ParameterSetters {
    private static final int MOST_PARAMETERS = 1_000_000;

    /** A larger batch goes in parts of about this size, so that the site's memory does not bound it. */
    private static final int PART_BYTES = 16 << 20;

    /** What a value takes at the site, beyond its size on the wire. */
    private static final int VALUE_BYTES = 24;

    /** A row of a batch, encoded while it is fresh in the processor's cache, and what it takes at the site. */
    private record Entry(ByteString row, long bytes) {}

    private final String sql;
    private final Optional<Instruction.Keys> wantedKeys;
    private final List<@Nullable Value> values = new ArrayList<>();
    private final List<Entry> batch = new ArrayList<>();
    private Outcome.@Nullable Columns description;

    AgoraPreparedStatement(AgoraConnection connection, String sql, Optional<Instruction.Keys> wantedKeys) {
        super(connection);
        this.wantedKeys = wantedKeys;
        this.sql = sql;
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        if (index < 1 || index > MOST_PARAMETERS) {
            throw Errors.badArgument("there is no parameter " + index);
        }
        while (values.size() < index) {
            values.add(null);
        }
        values.set(index - 1, Parameters.encode(value));
    }

    @Override
    public void clearParameters() {
        values.clear();
    }

    @Override
    public boolean execute() throws SQLException {
        forgetKeys();
        return run(sql, List.of(row()), wantedKeys);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        execute();
        return requireRows();
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        execute();
        return requireCount();
    }

    @Override
    public int executeUpdate() throws SQLException {
        return Ints.saturatedCast(executeLargeUpdate());
    }

    @Override
    public void addBatch() throws SQLException {
        Row row = row();
        batch.add(new Entry(row.toByteString(), row.getSerializedSize() + VALUE_BYTES * (row.getValuesCount() + 2L)));
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    void runBatch(List<Long> counts) throws SQLException {
        if (wantedKeys.isPresent()) {
            runForKeys(counts);
            return;
        }
        long partBytes = Math.min(PART_BYTES, largestInstruction() / 2);
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= batch.size(); to++) {
            bytes += batch.get(to - 1).bytes();
            if (bytes >= partBytes || to == batch.size()) {
                runEach(sql, batch.subList(from, to).stream().map(Entry::row).toList(), counts);
                from = to;
                bytes = 0;
            }
        }
    }

    private void runForKeys(List<Long> counts) throws SQLException {
        forgetKeys();
        for (Entry entry : batch) {
            try {
                run(sql, List.of(Row.parseFrom(entry.row())), wantedKeys);
            } catch (InvalidProtocolBufferException e) {
                throw new IllegalStateException(e);
            }
            counts.add(requireCount());
        }
    }

    @Override
    boolean execute(String other, Optional<Instruction.Keys> keys) throws SQLException {
        throw Errors.misuse("a prepared statement runs only its own text");
    }

    @Override
    public void addBatch(String other) throws SQLException {
        throw Errors.misuse("a prepared statement runs only its own text");
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSet result = getResultSet();
        if (result != null) {
            return result.getMetaData();
        }
        return description().getColumnsCount() == 0
                ? null
                : new ResultColumns(description().getColumnsList());
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return new ParameterTypes(description().getParametersList());
    }

    /** Asked for once, since Spring asks again for each NULL that it sets. */
    private Outcome.Columns description() throws SQLException {
        if (description == null) {
            description = describe(sql);
        }
        return description;
    }

    private Row row() throws SQLException {
        Row.Builder row = Row.newBuilder();
        for (Value value : values) {
            if (value == null) {
                throw Errors.of("parameter " + (row.getValuesCount() + 1) + " has no value", "42P02");
            }
            row.addValues(value);
        }
        return row.build();
    }
}
