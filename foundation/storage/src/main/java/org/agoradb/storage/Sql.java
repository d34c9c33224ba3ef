package org.agoradb.storage;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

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

    /**
     * Changes the rows that a condition finds through an index, and says how many they were.
     *
     * @param values the new value for each of some columns
     */
    int set(String table, String index, SortedMap<String, Object> values, String condition, Object... parameters)
            throws SQLException {
        String assignments =
                values.keySet().stream().map(column -> column + " = ?").collect(joining(", "));
        String cursor = cursor(table, index, condition) + " OF " + String.join(", ", values.keySet());
        return forEachUnder(
                cursor,
                parameters,
                "UPDATE " + table + " SET " + assignments,
                values.values().toArray());
    }

    int set(String table, String index, String column, Object value, String condition, Object... parameters)
            throws SQLException {
        return set(table, index, ImmutableSortedMap.of(column, value), condition, parameters);
    }

    void delete(String table, String index, String condition, Object... parameters) throws SQLException {
        forEachUnder(cursor(table, index, condition), parameters, "DELETE FROM " + table);
    }

    private static String cursor(String table, String index, String condition) {
        return "SELECT 1 FROM " + through(table, index) + "WHERE " + condition + " FOR UPDATE";
    }

    /** Only a query can name its index, so changes go through a cursor. A table scan would lock other writers' rows. */
    private int forEachUnder(String query, Object[] parameters, String change, Object... values) throws SQLException {
        String name = "C" + Integer.toUnsignedString(query.hashCode());
        try (PreparedStatement cursor = prepare(query)) {
            cursor.setCursorName(name);
            try (ResultSet rows = bind(cursor, parameters).executeQuery()) {
                if (!rows.next()) {
                    return 0;
                }
                try (PreparedStatement current = prepare(change + " WHERE CURRENT OF " + name)) {
                    int count = 0;
                    do {
                        count += bind(current, values).executeUpdate();
                    } while (rows.next());
                    return count;
                }
            }
        }
    }

    static PreparedStatement bind(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
