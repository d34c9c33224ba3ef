package org.agoradb.testing.script;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.agoradb.testing.Client;

/** Runs a script in a schema of its own, and says what went otherwise than it expects. */
final class ScriptRun {
    private ScriptRun() {}

    /** {@code layout} rewrites the statements that must succeed, to place their tables. */
    static List<String> faults(Script script, Client client, UnaryOperator<String> layout) throws SQLException {
        List<String> faults = new ArrayList<>();
        client.run("CREATE SCHEMA script", "SET search_path = script");
        try (Statement statement = client.connection().createStatement()) {
            statement.setQueryTimeout(60);
            for (Script.Entry entry : script.entries()) {
                String sql = entry.mustFail() ? entry.sql() : layout.apply(entry.sql());
                fault(entry, sql, statement)
                        .ifPresent(fault -> faults.add("%n%s:%d: %s%n  %s"
                                .formatted(script, entry.line(), fault, sql.replaceAll("\\s+", " "))));
            }
        } finally {
            client.run("ROLLBACK", "RESET ALL", "DROP SCHEMA script CASCADE");
        }
        return faults;
    }

    static Optional<String> fault(Script.Entry entry, String sql, Statement statement) {
        try {
            if (entry.isQuery()) {
                List<String> values = values(entry, statement.executeQuery(sql));
                return values.equals(entry.expected())
                        ? Optional.empty()
                        : Optional.of("expected " + entry.expected() + ", got " + values);
            }
            if (statement.execute(sql)) {
                Client.drain(statement.getResultSet());
            }
            return entry.mustFail() ? Optional.of("succeeded, but must be refused") : Optional.empty();
        } catch (SQLException e) {
            boolean wanted = entry.mustFail()
                    && (entry.header().size() > 2
                            ? entry.header().get(2).equals(e.getSQLState())
                            : !e.getSQLState().matches("XX...|08P01"));
            return wanted ? Optional.empty() : Optional.of(e.getSQLState() + " " + e.getMessage());
        }
    }

    private static List<String> values(Script.Entry entry, ResultSet result) throws SQLException {
        String types = entry.header().get(1);
        if (result.getMetaData().getColumnCount() != types.length()) {
            return List.of(result.getMetaData().getColumnCount() + " columns");
        }
        List<String[]> rows = new ArrayList<>();
        while (result.next()) {
            String[] row = new String[types.length()];
            for (int i = 0; i < row.length; i++) {
                row[i] = render(result.getObject(i + 1), result.getString(i + 1), types.charAt(i));
            }
            rows.add(row);
        }
        if (entry.header().contains("rowsort")) {
            rows.sort(Arrays::compare);
        }
        Stream<String> values = rows.stream().flatMap(Arrays::stream);
        return (entry.header().contains("valuesort") ? values.sorted() : values).toList();
    }

    private static String render(Object value, String text, char type) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof Number && type != 'T') {
            BigDecimal number = new BigDecimal(text);
            return (type == 'I' ? number.setScale(0, RoundingMode.DOWN) : number.setScale(3, RoundingMode.HALF_UP))
                    .toPlainString();
        }
        return text.isEmpty() ? "(empty)" : text;
    }
}
