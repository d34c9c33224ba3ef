package org.agoradb.providers.sql;

import com.zaxxer.hikari.HikariConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** What is particular to one database product. The defaults are the SQL standard's. Any method may throw {@link Inexact}. */
interface Dialect {
    /** What a source says of a table. {@code distinct} and {@code nulls} are by column, and may lack any. */
    record Figures(long rows, Map<String, Long> distinct, Map<String, Long> nulls) {}

    /** Runs a query whose every parameter is text, and gives its values as text. */
    interface Asker {
        List<List<@Nullable String>> ask(String sql, String... parameters);
    }

    /** Makes sessions read-only, and independent of the server's settings. */
    void configure(HikariConfig pool, Duration connecting);

    /** A query for the table, name and type of each column, in order. It takes a schema, and twice a table or else nothing. */
    String columns();

    Field field(String raw, Field.Spelling type);

    /** A query for the first column of a table's primary key. It takes a schema and a table. */
    Optional<String> leadingKey();

    /** Empty if it has none. */
    Optional<Figures> figures(Foreign table, Asker source);

    /** Whether its exact texts are in the order of their code points. */
    default boolean comparesText(Asker source) {
        return true;
    }

    /** Whether its names are written in any case by those who use it, so that Agora's had better be in lower case. */
    default boolean ignoresCase() {
        return false;
    }

    default String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    default String table(Foreign table) {
        return quoted(table.schema()) + "." + quoted(table.table());
    }

    /** A value of an exact number's or a date's type as one of a wider. */
    String cast(String sql, SqlType type);

    /** A number, or a date or time in UTC, from its usual text. */
    String literal(String text, SqlType type);

    /** Makes a parameter compare by code point. */
    default String text(String parameter) {
        return parameter;
    }

    /** A result, in a form whose text Agora reads as the same value. */
    default String result(String sql, SqlType type) {
        return sql;
    }

    /** An addition, subtraction, product or negation of exact numbers, whose result is to have no more than {@code digits}. */
    String arithmetic(String sql, SqlType type, int digits);

    /** A comparison of doubles, of which the second is a finite constant. */
    default String comparedDouble(String comparison, String value, ScalarFunction function) {
        return comparison;
    }

    /** Whether it compares, groups and sorts values of a type as Agora does. */
    default boolean compares(SqlType type) {
        return !type.is(SqlType.Kind.BYTEA) && !type.is(SqlType.Kind.INTERVAL) && !type.is(SqlType.Kind.UNKNOWN);
    }

    default String groupKey(String sql, SqlType type) {
        return sql;
    }

    default String sortKey(String sql, SortKey key) {
        return sql + (key.descending() ? " DESC" : "") + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    /** Whether it would join on such a condition without trying every pair of rows. */
    default boolean joinsBy(Join.Kind kind, List<SqlType> keys) {
        return true;
    }

    /** Whether it expects at most so many rows, and would use only one core if they were fetched in parts. */
    default boolean isQuickerAtOnce(Question question, int rows, Asker source) {
        return false;
    }

    /** Has the transactions of the other connections, which have yet to read, see what that of the first does. */
    default void shareSnapshot(Connection first, List<Connection> others) throws SQLException {}
}
