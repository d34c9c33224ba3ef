package org.agoradb.providers.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** A query for a source, with the texts that are its parameters. */
record Question(String sql, List<String> parameters) {
    Question limitedTo(int rows) {
        return new Question("SELECT * FROM (" + sql + ") AS t LIMIT " + rows, parameters);
    }

    PreparedStatement prepare(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.size(); i++) {
            statement.setString(i + 1, parameters.get(i));
        }
        return statement;
    }
}
