package org.agoradb.testing.script;

import org.agoradb.testing.Client;
import java.util.stream.IntStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import static java.util.stream.Collectors.joining;

/** Turns queries into views, and makes those again from {@code agora.definitions}. */
record Remade(Client client) {
    /** A statement that cannot be a view is left as it is. */
    String inPlaceOf(String sql) {
        try {
            if (!sql.matches("(?is)\\s*(SELECT|WITH|VALUES|\\().*") || !makesView(sql)) {
                return sql;
            }
            return "SELECT * FROM (" + definition().replaceFirst("(?s)^.*?\\) AS ", "") + ") AS remade";
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
    }

    private String definition() throws SQLException {
        String sql = client.rows("SELECT sql FROM agora.definitions WHERE name = 'remade'").get(0);
        client.run("DROP VIEW remade");
        return sql;
    }

    private boolean makesView(String sql) throws SQLException {
        if (!client.rows("SELECT site FROM agora.transactions").isEmpty()) {
            return false;
        }
        try (Statement statement = client.connection().createStatement()) {
            int width;
            try (ResultSet rows = statement.executeQuery(sql)) {
                width = rows.getMetaData().getColumnCount();
            }
            String names = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(joining(", "));
            statement.execute("CREATE VIEW remade (" + names + ") AS " + sql);
            return true;
        }
    }
}
