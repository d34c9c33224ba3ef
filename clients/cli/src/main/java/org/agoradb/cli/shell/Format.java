package org.agoradb.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.CharMatcher;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.agoradb.reading.Formulas;
import org.jspecify.annotations.Nullable;

/** The ways to print a query's rows. Each streams, so a result may be larger than memory. */
public enum Format {
    TABLE {
        @Override
        public void print(ResultSet rows, Writer out, boolean escapesFormulas) throws IOException, SQLException {
            new TextTable(rows, out).print();
        }
    },

    /** As PostgreSQL writes it: NULL is an empty field, and the empty string is {@code ""}. */
    CSV {
        @Override
        public void print(ResultSet rows, Writer out, boolean escapesFormulas) throws IOException, SQLException {
            List<String> names = names(rows);
            UnaryOperator<String> guard = escapesFormulas ? Formulas::escape : text -> text;
            boolean[] isText = new boolean[names.size()];
            for (int i = 0; i < isText.length; i++) {
                isText[i] = !TextTable.isNumeric(rows.getMetaData(), i + 1);
            }
            out.append(names.stream().map(guard).map(Format::csvField).collect(joining(",")))
                    .append('\n');
            while (rows.next()) {
                for (int column = 1; column <= names.size(); column++) {
                    String text = rows.getString(column);
                    out.append(text == null ? "" : csvField(isText[column - 1] ? guard.apply(text) : text))
                            .append(column < names.size() ? ',' : '\n');
                }
            }
        }
    },

    /** One array of objects for each query. Those of a result that does not end have a line each. */
    JSON {
        @Override
        public void print(ResultSet rows, Writer out, boolean escapesFormulas) throws IOException, SQLException {
            List<String> keys = distinct(names(rows));
            JsonGenerator json = new JsonFactory().createGenerator(out);
            json.writeStartArray();
            while (rows.next()) {
                json.writeStartObject();
                for (int column = 1; column <= keys.size(); column++) {
                    json.writeFieldName(keys.get(column - 1));
                    writeJson(rows.getObject(column), rows.getString(column), json);
                }
                json.writeEndObject();
                if (out instanceof LiveWriter) {
                    json.writeRaw('\n');
                    json.flush();
                }
            }
            json.writeEndArray();
            json.writeRaw('\n');
            json.flush();
        }
    };

    /** Other separators too, lest a reader that guesses take one of them for the file's. */
    private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",\"\r\n;\t|");

    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));

    /** Only CSV has formulas to escape, since only it is opened by spreadsheets. */
    public abstract void print(ResultSet rows, Writer out, boolean escapesFormulas) throws IOException, SQLException;

    /** Unlike {@code System.out}, this fails when its reader has gone, which ends the query. */
    public static Writer standardOutput() {
        return new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
    }

    static List<String> names(ResultSet rows) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> names = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            names.add(columns.getColumnLabel(column));
        }
        return names;
    }

    private static String csvField(String text) {
        boolean padded =
                text.isEmpty() || PADDING.matches(text.charAt(0)) || PADDING.matches(text.charAt(text.length() - 1));
        return padded || NEEDS_QUOTES.matchesAnyOf(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    /** Numbers repeated names, as JSON readers keep only one value for a key. */
    private static List<String> distinct(List<String> names) {
        Set<String> keys = new LinkedHashSet<>();
        for (String name : names) {
            String key = name;
            for (int repeat = 2; !keys.add(key); repeat++) {
                key = name + "_" + repeat;
            }
        }
        return List.copyOf(keys);
    }

    private static void writeJson(@Nullable Object value, @Nullable String text, JsonGenerator json)
            throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            json.writeNumber(text);
        } else {
            json.writeString(text);
        }
    }
}
