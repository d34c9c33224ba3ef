package org.agoradb.cli.shell;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What the shell asks the federation for its own use. */
record Catalog(Connection connection) {
    static PreparedStatement prepare(Connection connection, String sql, String... parameters) throws SQLException {
        PreparedStatement query = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            query.setString(i + 1, parameters[i]);
        }
        return query;
    }

    /** As text, with NULL as the empty string. */
    List<List<String>> rows(String sql, String... parameters) throws SQLException {
        List<List<String>> all = new ArrayList<>();
        try (PreparedStatement query = prepare(connection, sql, parameters);
                ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.toString(rows.getString(i), ""));
                }
                all.add(row);
            }
        }
        return all;
    }

    List<String> values(String sql, String... parameters) throws SQLException {
        return rows(sql, parameters).stream().map(row -> row.get(0)).toList();
    }

    String schema() throws SQLException {
        return connection.getSchema();
    }
}
