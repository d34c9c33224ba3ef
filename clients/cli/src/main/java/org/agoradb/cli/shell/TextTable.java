package org.agoradb.cli.shell;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;

/** Rows in aligned columns, for people. The first thousand rows decide the widths, or the first one of a result that does not end. */
public final class TextTable {
    private static final int MEASURED_ROWS = 1000;
    private static final int WIDEST_PADDING = 200;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Set<Integer> NUMERIC =
            Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.DECIMAL, Types.REAL, Types.DOUBLE);

    private final ResultSet rows;
    private final Writer out;
    private final int[] widths;
    private final boolean[] alignRight;

    TextTable(ResultSet rows, Writer out) throws SQLException {
        this.rows = rows;
        this.out = out;
        ResultSetMetaData columns = rows.getMetaData();
        widths = new int[columns.getColumnCount()];
        alignRight = new boolean[widths.length];
        for (int i = 0; i < widths.length; i++) {
            alignRight[i] = isNumeric(columns, i + 1);
        }
    }

    public static String rows(long count) {
        return count == 1 ? "1 row" : count + " rows";
    }

    void print() throws IOException, SQLException {
        List<String> header =
                Format.names(rows).stream().map(TextTable::visible).toList();
        List<List<String>> measured = new ArrayList<>();
        int sample = out instanceof LiveWriter ? 1 : MEASURED_ROWS;
        while (measured.size() < sample && rows.next()) {
            measured.add(cells());
        }
        widen(header);
        measured.forEach(this::widen);

        printLine(header);
        out.append(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
        out.append('\n');
        for (List<String> cells : measured) {
            printLine(cells);
        }
        long count = measured.size();
        for (; count >= sample && rows.next(); count++) {
            printLine(cells());
        }
        out.append('(').append(rows(count)).append(")\n");
    }

    /** Each column on a line of its own, for rows that are too wide. */
    void printExpanded() throws IOException, SQLException {
        List<String> names = Format.names(rows).stream().map(TextTable::visible).toList();
        int widest = names.stream().mapToInt(TextTable::width).max().orElse(0);
        long count = 0;
        while (rows.next()) {
            out.append("-[ row " + ++count + " ]-\n");
            List<String> cells = cells();
            for (int i = 0; i < names.size(); i++) {
                out.append(names.get(i) + " ".repeat(widest - width(names.get(i))) + " | " + cells.get(i) + "\n");
            }
        }
        out.append('(').append(rows(count)).append(")\n");
    }

    private List<String> cells() throws SQLException {
        List<String> cells = new ArrayList<>(widths.length);
        for (int column = 1; column <= widths.length; column++) {
            cells.add(visible(Objects.requireNonNullElse(rows.getString(column), "NULL")));
        }
        return cells;
    }

    private void widen(List<String> cells) {
        Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(width(cells.get(i)), WIDEST_PADDING)));
    }

    private void printLine(List<String> cells) throws IOException {
        for (int i = 0; i < widths.length; i++) {
            String cell = cells.get(i);
            String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
            boolean last = i == widths.length - 1;
            out.append(alignRight[i] ? padding + cell : last ? cell : cell + padding);
            out.append(last ? "\n" : " | ");
        }
    }

    /** Spells out control characters, which would otherwise break the layout or drive the terminal. */
    static String visible(String text) {
        return CONTROL.matcher(text).replaceAll(control -> switch (control.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\x%02x".formatted((int) control.group().charAt(0));
        });
    }

    /** In a terminal's cells, of which a Chinese character takes two and an accent none. */
    static int width(String text) {
        return CharMatcher.ascii().matchesAllOf(text) ? text.length() : new AttributedString(text).columnLength();
    }

    static boolean isNumeric(ResultSetMetaData columns, int column) throws SQLException {
        return NUMERIC.contains(columns.getColumnType(column));
    }
}
