package org.agoradb.sitemanager.emit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.protobuf.ByteString;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.function.Function;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Plans, types and values in DuckDB's spelling. */
public final class DuckSql {
    private static final CharMatcher WORD = CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
    private static final int LAST_PLAIN_YEAR = 9999;

    private DuckSql() {}

    /**
     * A statement whose columns are the plan's, by position and of exactly their {@link #type}. It reads exchanges as
     * {@link InputSql} defines them.
     *
     * @param scans gives a {@code SELECT} of a scan's columns, or of any one if it has none
     */
    public static String of(Operator plan, Function<Scan, String> scans) {
        return text(plan, new OperatorSql(scans, null).select(plan));
    }

    /**
     * The same, but it may overflow where {@link #of} would not, and then does so before its first row. Sums and
     * products of decimals seldom need the 128 bits that their types allow, and take half the time in 64.
     */
    public static String hopeful(Operator plan, Function<Scan, String> scans) {
        Operator top = plan;
        while (top instanceof Project || top instanceof Filter) {
            top = top.inputs().get(0);
        }
        boolean waitsForAll = top instanceof Aggregate
                || (top instanceof Sort sort && !sort.keys().isEmpty());
        return text(plan, new OperatorSql(scans, waitsForAll ? top : null).select(plan));
    }

    private static String text(Operator plan, Select select) {
        // Left to DuckDB, a column's name is its whole expression, which may be longer than Arrow can carry.
        return select.text(plan.columns().stream()
                .map(column -> cast(requireNonNull(select.values().get(column)), column.type()) + " AS result"));
    }

    /** A time zone is always UTC and {@code CHAR} is held without its trailing blanks, so neither needs a type. */
    public static String type(SqlType type) {
        return switch (type.kind()) {
            case DECIMAL, NUMERIC -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case REAL -> "FLOAT";
            case UNKNOWN, CHAR, VARCHAR, TEXT -> "VARCHAR";
            case BYTEA -> "BLOB";
            case TIMESTAMPTZ -> "TIMESTAMP";
            default -> type.kind().name();
        };
    }

    public static String literal(SqlType type, @Nullable Object value) {
        if (value == null) {
            return cast("NULL", type);
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof LocalDate date && date.getYear() >= 1 && date.getYear() <= LAST_PLAIN_YEAR) {
            return cast(quoted(date.toString()), type);
        } else if (value instanceof ByteString bytes) {
            return "from_hex('" + HexFormat.of().formatHex(bytes.toByteArray()) + "')";
        }
        return Bridge.decoded(quoted(Bridge.write(value)), type);
    }

    static String cast(String sql, SqlType type) {
        // DuckDB's parser goes through every level of precedence again for what stands in brackets.
        return isWord(sql) ? sql + "::" + type(type) : "CAST(" + sql + " AS " + type(type) + ")";
    }

    private static boolean isWord(String sql) {
        int last = sql.length() - 1;
        return sql.startsWith("'") ? sql.indexOf('\'', 1) == last : WORD.matchesAllOf(sql);
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
