package org.agoradb.coordinator.system;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.ledger.Account;
import org.jspecify.annotations.Nullable;

/** Shows a user only its own queries and charges, and no function's module. */
record Privacy(String user, List<SystemTable> tables) {
    List<SystemTable> screened() {
        return tables.stream()
                .map(table ->
                        new SystemTable(table.name(), table.columnNames(), table.columnTypes(), () -> visible(table)))
                .toList();
    }

    private List<List<@Nullable Object>> visible(SystemTable table) {
        Set<Object> account = Set.of(Account.ofUser(user).name());
        return switch (table.name().name()) {
            case "queries" -> where(table, Set.of(user), "requester");
            case "bids", "tasks", "frontier" -> where(table, ownQueries(), "query_id");
            case "ledger" -> where(table, account, "payer", "payee");
            case "continuous_queries" -> where(table, Set.of(user), "owner");
            case "accounts" -> where(table, account, "account");
            case "definitions" -> withoutModules(table);
            default -> table.rows().get();
        };
    }

    private static List<List<@Nullable Object>> withoutModules(SystemTable definitions) {
        int kind = definitions.columnNames().indexOf("kind");
        int sql = definitions.columnNames().indexOf("sql");
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : definitions.rows().get()) {
            List<@Nullable Object> shown = new ArrayList<>(row);
            if ("function".equals(row.get(kind))) {
                shown.set(sql, null);
            }
            rows.add(shown);
        }
        return rows;
    }

    private Set<Object> ownQueries() {
        SystemTable queries = tables.stream()
                .filter(table -> table.name().name().equals("queries"))
                .findFirst()
                .orElseThrow();
        int id = queries.columnNames().indexOf("query_id");
        return visible(queries).stream()
                .map(row -> Objects.requireNonNull(row.get(id)))
                .collect(Collectors.toSet());
    }

    private static List<List<@Nullable Object>> where(SystemTable table, Set<Object> values, String... anyOf) {
        List<Integer> positions =
                Stream.of(anyOf).map(table.columnNames()::indexOf).toList();
        return table.rows().get().stream()
                .filter(row ->
                        positions.stream().map(row::get).anyMatch(value -> value != null && values.contains(value)))
                .toList();
    }
}
