package org.agoradb.cli.load;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;

/**
 * The table to be loaded.
 *
 * @param columns none if it does not exist
 */
record Target(String schema, String name, List<Column> columns) {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^.\"]++)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final Pattern NOT_IN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

    /** @param optional whether a row may leave it out */
    record Column(String name, SqlType type, boolean nullable, boolean optional) {}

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

    /** A heading as a name that is easy to type: {@code Unit Price} is {@code unit_price}. */
    static String folded(String heading) {
        String composed = Normalizer.normalize(heading, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        String words = NOT_IN_NAMES.matcher(composed).replaceAll(" ").strip().replace(' ', '_');
        return words.isEmpty() ? heading : words;
    }

    boolean exists() {
        return !columns.isEmpty();
    }

    String quotedName() {
        return Words.quoted(schema) + "." + Words.quoted(name);
    }

    /** The column of exactly this name or else the only one that differs in case, blanks and punctuation. */
    Optional<Column> find(String heading) {
        Optional<Column> exact =
                columns.stream().filter(column -> column.name().equals(heading)).findFirst();
        if (exact.isPresent() || !exists()) {
            return exact;
        }
        String key = key(heading);
        List<Column> near = columns.stream()
                .filter(column -> key(column.name()).equals(key))
                .toList();
        return near.size() == 1 ? Optional.of(near.get(0)) : Optional.empty();
    }

    Optional<Column> columnFor(Source source, int position) {
        if (source.isPositional()) {
            return columns.stream().skip(position).findFirst();
        }
        return find(heading(source, position));
    }

    /** What a source calls a column, or else what it is called by its place. */
    static String heading(Source source, int position) {
        String heading = source.columns().get(position);
        return heading.isEmpty() ? "column" + (position + 1) : heading;
    }

    String definition() {
        return columns.stream()
                .map(column -> Words.quoted(column.name()) + " " + column.type())
                .collect(joining(", ", "CREATE TABLE " + quotedName() + " (", ")"));
    }

    private static String key(String name) {
        return folded(name).replace("_", "");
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
