package org.agoradb.bench;

import com.google.common.collect.Iterables;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.LongConsumer;

/** The eight TPC-H tables at one scale, where scale 1 has about 8.7 million rows. */
public record TpchData(double scale) {
    private static final String NOT_IN_PREREQUISITE_STATE = "55000";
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
    private record Layout(TpchTable<?> table, boolean spread, List<String> key) {}

    public long approximateRows() {
        return Math.round(ROWS_AT_SCALE_ONE * scale);
    }

    /** Creates and fills the tables in Agora, unless it has them, telling {@code progress} the size of each batch. */
    public void load(Connection agora, int fragments, LongConsumer progress) throws SQLException {
        for (Table table : tables(fragments)) {
            if (fill(table, agora, table.createInAgora(agora), progress)) {
                table.analyze(agora);
            }
        }
    }

    /** The same for a peer, whose owner may have made the tables beforehand, with a placement and indexes. */
    public void load(Engine peer, LongConsumer progress) throws SQLException {
        try (Connection connection = peer.connect()) {
            for (Table table : tables(1)) {
                if (fill(table, connection, table.create(connection), progress)) {
                    table.analyzeIfKnown(connection);
                }
            }
        }
    }

    List<Table> tables(int fragments) {
        return LAYOUTS.stream()
                .map(layout -> new Table(
                        layout.table.getTableName(),
                        layout.table.getColumns().stream()
                                .map(column -> column.getColumnName() + " " + type(column))
                                .toList(),
                        layout.key,
                        layout.spread ? "FRAGMENT BY HASH (%s) INTO %d".formatted(layout.key.get(0), fragments) : "",
                        rows(layout.table)))
                .toList();
    }

    /** Says whether the table needed it. Rows that are already there are never deleted: they may be somebody's own. */
    private boolean fill(Table table, Connection connection, long present, LongConsumer progress) throws SQLException {
        if (present == 0) {
            table.fill(connection, progress);
            return true;
        }
        long wanted = Iterables.size(table.rows());
        if (present != wanted) {
            throw new SQLException(
                    "table %s already has %d rows, where scale %s has %d: empty it, or start from a new database"
                            .formatted(table.name(), present, scale, wanted),
                    NOT_IN_PREREQUISITE_STATE);
        }
        progress.accept(present);
        return false;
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
