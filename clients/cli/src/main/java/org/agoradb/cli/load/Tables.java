package org.agoradb.cli.load;

import com.google.common.base.Ascii;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.agoradb.reading.Field;
import org.agoradb.reading.Target;
import org.agoradb.reading.Target.Column;

/** Asks a site about the table to be loaded. */
final class Tables {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^.\"]++)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    private Tables() {}

    /** @param typed its name as SQL would spell it */
    static Target lookUp(Connection agora, String typed) throws SQLException {
        Matcher parts = NAME.matcher(typed.strip());
        if (!parts.matches()) {
            throw Problem.BAD_ARGUMENT.with(Field.shown(typed) + " is not a table's name, such as sales or shop.sales");
        }
        String schema = parts.group(1) == null ? agora.getSchema() : unquoted(parts.group(1));
        String name = unquoted(parts.group(2));
        List<Column> columns = new ArrayList<>();
        try (PreparedStatement query = agora.prepareStatement("""
                SELECT column_name, data_type, coalesce(character_maximum_length, numeric_precision, datetime_precision, 0),
                  numeric_scale, is_nullable = 'YES', column_default IS NOT NULL OR is_identity = 'YES'
                FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""")) {
            query.setString(1, schema);
            query.setString(2, name);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    SqlType type = type(rows.getString(2), rows.getInt(3), rows.getInt(4));
                    columns.add(new Column(
                            rows.getString(1), type, rows.getBoolean(5), rows.getBoolean(5) || rows.getBoolean(6)));
                }
            }
        }
        return new Target(schema, name, columns);
    }

    private static String unquoted(String part) {
        return part.startsWith("\"")
                ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                : Ascii.toLowerCase(part);
    }

    private static SqlType type(String name, int size, int scale) {
        return switch (name) {
            case "numeric" -> size == 0 ? SqlType.NUMERIC : SqlType.decimal(size, scale);
            case "double precision" -> SqlType.DOUBLE;
            case "character" -> new SqlType(Kind.CHAR, size, 0);
            case "character varying" -> SqlType.varchar(size);
            case "time without time zone" -> new SqlType(Kind.TIME, size, 0);
            case "timestamp without time zone" -> new SqlType(Kind.TIMESTAMP, size, 0);
            case "timestamp with time zone" -> new SqlType(Kind.TIMESTAMPTZ, size, 0);
            default -> new SqlType(Kind.valueOf(Ascii.toUpperCase(name)), 0, 0);
        };
    }
}
