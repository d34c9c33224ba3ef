package org.agoradb.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The eight TPC-H tables at one scale, where scale 1 has about 8.7 million rows. */
public record TpchData(double scale) {
    private static final int BATCH_ROWS = 10_000;
    private static final int ROWS_AT_SCALE_ONE = 8_661_245;

    private static final List<Layout> LAYOUTS = List.of(
            new Layout(TpchTable.REGION, false, List.of("r_regionkey")),
            new Layout(TpchTable.NATION, false, List.of("n_nationkey")),
            new Layout(TpchTable.SUPPLIER, false, List.of("s_suppkey")),
            new Layout(TpchTable.CUSTOMER, true, List.of("c_custkey")),
            new Layout(TpchTable.PART, true, List.of("p_partkey")),
            new Layout(TpchTable.PART_SUPPLIER, true, List.of("ps_partkey", "ps_suppkey")),
            new Layout(TpchTable.ORDERS, true, List.of("o_orderkey")),
            new Layout(TpchTable.LINE_ITEM, true, List.of("l_orderkey", "l_linenumber")));

    /** A table's key, and whether it is large enough to be spread over the sites by the key's first column. */
    private record Layout(TpchTable<?> table, boolean spread, List<String> key) {
        String name() {
            return table.getTableName();
        }

        String columns() {
            return table.getColumns().stream()
                    .map(column -> column.getColumnName() + " " + type(column))
                    .collect(joining(", "));
        }
    }

    public long approximateRows() {
        return Math.round(ROWS_AT_SCALE_ONE * scale);
    }

    /** Creates and fills the tables in Agora, telling {@code progress} the size of each batch. */
    public void load(Connection agora, int fragments, LongConsumer progress) throws SQLException {
        try (Statement statement = agora.createStatement()) {
            for (Layout layout : LAYOUTS) {
                String placement = layout.spread()
                        ? " FRAGMENT BY HASH (%s) INTO %d"
                                .formatted(layout.key().get(0), fragments)
                        : "";
                statement.execute("CREATE TABLE %s (%s, PRIMARY KEY (%s))%s"
                        .formatted(layout.name(), layout.columns(), String.join(", ", layout.key()), placement));
                insert(agora, layout.table(), progress);
                statement.execute("ANALYZE " + layout.name());
            }
        }
    }

    void loadReference(DuckDBConnection duckdb) throws SQLException {
        try (Statement statement = duckdb.createStatement()) {
            for (Layout layout : LAYOUTS) {
                statement.execute("CREATE TABLE %s (%s)".formatted(layout.name(), layout.columns()));
                try (DuckDBAppender appender = duckdb.createAppender(layout.name())) {
                    for (List<Object> row : rows(layout.table())) {
                        append(appender, row);
                    }
                    appender.flush();
                }
            }
        }
    }

    private void insert(Connection agora, TpchTable<?> table, LongConsumer progress) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(table.getColumns().size(), "?"));
        try (PreparedStatement insert =
                agora.prepareStatement("INSERT INTO %s VALUES (%s)".formatted(table.getTableName(), marks))) {
            for (List<List<Object>> batch : Iterables.partition(rows(table), BATCH_ROWS)) {
                for (List<Object> row : batch) {
                    for (int i = 0; i < row.size(); i++) {
                        insert.setObject(i + 1, row.get(i));
                    }
                    insert.addBatch();
                }
                progress.accept(insert.executeBatch().length);
            }
        }
    }

    private static void append(DuckDBAppender appender, List<Object> row) throws SQLException {
        appender.beginRow();
        for (Object value : row) {
            if (value instanceof Long number) {
                appender.append(number);
            } else if (value instanceof Integer number) {
                appender.append(number);
            } else if (value instanceof BigDecimal number) {
                appender.append(number);
            } else if (value instanceof LocalDate date) {
                appender.append(date);
            } else {
                appender.append((String) value);
            }
        }
        appender.endRow();
    }

    private <E extends TpchEntity> Iterable<List<Object>> rows(TpchTable<E> table) {
        return Iterables.transform(
                table.createGenerator(scale, 1, 1),
                entity -> table.getColumns().stream()
                        .map(column -> value(column, entity))
                        .toList());
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15,2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(entity);
            case INTEGER -> column.getInteger(entity);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
            case VARCHAR -> column.getString(entity);
        };
    }
}
