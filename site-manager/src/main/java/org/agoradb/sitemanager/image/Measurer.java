package org.agoradb.sitemanager.image;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.engine.Workspace;
import org.jspecify.annotations.Nullable;

/** Measures a fragment's statistics on its image, in one pass. */
record Measurer(Workspace workspace, Layout layout) {
    /** Past this many rows, distinct values are estimated. */
    private static final long EXACT_ROWS = 100_000;

    /** Wider values give no bounds: they would swell every site's catalog. */
    private static final int LONGEST_BOUND = 64;

    /** For each column: distinct values, values, bytes, least, greatest, and the sampled rows that have its commonest. */
    private static final int FIGURES = 6;

    private static final long SAMPLED_ROWS = 2000;

    /** A value that the sample has no more often than this may have got there by chance. */
    private static final long CHANCE = 20;

    FragmentStatistics measure(long expectedRows) {
        long step = Math.max(1, expectedRows / SAMPLED_ROWS);
        List<String> figures = new ArrayList<>(List.of("count(*)"));
        List<SqlType> types = new ArrayList<>(List.of(SqlType.BIGINT));
        for (ColumnDefinition column : layout.table().columns()) {
            figures.addAll(figures(layout.read(column.id()), column.type(), expectedRows <= EXACT_ROWS));
            figures.add(commonest(layout.read(column.id()), step));
            types.addAll(List.of(
                    SqlType.BIGINT, SqlType.BIGINT, SqlType.BIGINT, column.type(), column.type(), SqlType.BIGINT));
        }
        List<@Nullable Object> row = workspace
                .rows(
                        "SELECT " + String.join(", ", figures) + " FROM " + layout.name() + " WHERE died = "
                                + Layout.NEVER,
                        types)
                .get(0);
        long rows = number(row, 0);
        long bytes = 0;
        Map<Integer, FragmentStatistics.ColumnStatistics> columns = new TreeMap<>();
        int first = 1;
        for (ColumnDefinition column : layout.table().columns()) {
            List<@Nullable Object> own = row.subList(first, first + FIGURES);
            columns.put(column.id(), statistics(column, rows, own, step));
            bytes += number(own, 2);
            first += FIGURES;
        }
        return new FragmentStatistics(rows, bytes, columns);
    }

    private static List<String> figures(String value, SqlType type, boolean exact) {
        boolean varies = type.isText() || type.is(SqlType.Kind.BYTEA);
        String length = (type.isText() ? "strlen(" : "octet_length(") + value + ")";
        String bound = varies ? "CASE WHEN max(" + length + ") <= " + LONGEST_BOUND + " THEN %s END" : "%s";
        return List.of(
                exact
                        ? "count(DISTINCT hash(" + value + ")) - (count(" + value + ") < count(*))::BIGINT"
                        : "approx_count_distinct(" + value + ")",
                "count(" + value + ")",
                varies ? "coalesce(sum(" + length + " + 4), 0)::BIGINT" : "count(*) * " + type.typicalBytes(),
                bound.replace("%s", "min(" + value + ")"),
                bound.replace("%s", "max(" + value + ")"));
    }

    private static String commonest(String value, long step) {
        return "coalesce(list_max(map_values(histogram(hash(" + value + ")) FILTER (hash(row_id) % " + step
                + " = 0 AND " + value + " IS NOT NULL))), 0)::BIGINT";
    }

    private FragmentStatistics.ColumnStatistics statistics(
            ColumnDefinition column, long rows, List<@Nullable Object> figures, long step) {
        long values = number(figures, 1);
        boolean unique = layout.table().indexes().stream()
                .anyMatch(index -> index.isUnique() && index.columns().equals(List.of(column.id())));
        long distinct = unique ? values : Math.min(values, number(figures, 0));
        if (figures.get(3) instanceof Long least && figures.get(4) instanceof Long greatest) {
            distinct = (long) Math.min((double) distinct, (double) greatest - (double) least + 1);
        }
        return new FragmentStatistics.ColumnStatistics(
                distinct,
                rows - values,
                number(figures, 5) > CHANCE ? Math.min(values, number(figures, 5) * step) : 0,
                figures.get(3),
                figures.get(4));
    }

    private static long number(List<@Nullable Object> row, int position) {
        return (Long) requireNonNull(row.get(position));
    }
}
