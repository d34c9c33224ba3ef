package org.agoradb.testing.script;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.agoradb.testing.Client;

/** Turns a script's queries into views, and gives the SQL that {@code agora.definitions} has for those. */
final class Remade {
    private static final Pattern WRITE = Pattern.compile("(?i)\\b(INSERT|UPDATE|DELETE|EXPLAIN|SHOW)\\b");

    private final Client client;
    private final Map<String, Integer> widths = new HashMap<>();
    private boolean inTransaction;

    Remade(Client client, Script script) {
        this.client = client;
        script.entries().stream()
                .filter(entry -> entry.isQuery() && !WRITE.matcher(entry.sql()).find())
                .forEach(entry -> widths.put(entry.sql(), entry.header().get(1).length()));
    }

    /** A statement that cannot be a view is left as it is. */
    String inPlaceOf(String sql) {
        inTransaction = sql.matches("(BEGIN|START).*") || (inTransaction && !sql.matches("COMMIT|ROLLBACK"));
        if (inTransaction || !widths.containsKey(sql)) {
            return sql;
        }
        String names =
                IntStream.range(0, widths.get(sql)).mapToObj(i -> "c" + i).collect(joining(", "));
        try {
            client.run("CREATE VIEW remade (" + names + ") AS " + sql);
            String definition = client.rows("SELECT sql FROM agora.definitions WHERE name = 'remade'")
                    .get(0);
            client.run("DROP VIEW remade");
            return definition.substring(definition.indexOf(") AS ") + ") AS ".length());
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
    }
}
