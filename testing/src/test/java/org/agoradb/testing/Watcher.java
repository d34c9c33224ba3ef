package org.agoradb.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A client that reads a {@code SELECT STREAM}, on a connection of its own. */
final class Watcher implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 60;

    private final Connection connection;
    private final Statement statement;
    private final ResultSet rows;

    Watcher(String url, String sql) throws SQLException {
        connection = DriverManager.getConnection(url);
        try {
            statement = connection.createStatement();
            statement.setQueryTimeout(PATIENCE_SECONDS);
            rows = statement.executeQuery(sql);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** The next so many rows, or fewer if they end, each as its values joined by {@code |}. */
    List<String> take(int count) throws SQLException {
        List<String> taken = new ArrayList<>();
        while (taken.size() < count && rows.next()) {
            taken.add(Client.line(rows));
        }
        return taken;
    }

    Statement statement() {
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
