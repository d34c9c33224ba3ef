package org.agoradb.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import java.sql.PreparedStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
/** Statements within one Derby transaction. Derby caches compiled statements by their text, so preparing is cheap. */
record Sql(Connection connection) {
    interface Mapper<T> {
        T read(ResultSet row) throws SQLException;
    }

    interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** A table and the index by which a statement must reach it, whatever Derby's optimizer would guess. */
    static String through(String table, String index) {
        return table + " --DERBY-PROPERTIES index=" + index + "\n";
    }

    PreparedStatement prepare(String text) throws SQLException {
        return connection.prepareStatement(text);
    }

    int update(String text, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(text)) {
            return bind(statement, parameters).executeUpdate();
        }
    }

    void forEach(String text, RowVisitor visitor, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(text);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            while (rows.next()) {
                visitor.visit(rows);
            }
        }
    }

    <T> List<T> list(String text, Mapper<T> reader, Object... parameters) throws SQLException {
        List<T> results = new ArrayList<>();
        forEach(text, row -> results.add(reader.read(row)), parameters);
        return results;
    }

    <T> Optional<T> first(String text, Mapper<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(text);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
        }
    }

    static PreparedStatement bind(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
