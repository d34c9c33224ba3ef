package org.agoradb.reading;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects, one after another or in an array. Jackson reads them, since DuckDB's reader passes every fraction through
 * a double and numbers no lines.
 */
final class JsonSource implements Source {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final Staging.Copy file;
    private final List<String> nulls;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    JsonSource(Staging.Copy file, ReadOptions options) {
        this.file = file;
        this.nulls = options.nulls();
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public void scan(Sink sink) throws IOException, SQLException {
        try (JsonParser json = JSON.createParser(Files.newBufferedReader(file.path()))) {
            try {
                for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                    boolean outermost = token == JsonToken.END_ARRAY
                            || (token == JsonToken.START_ARRAY
                                    && json.getParsingContext().getNestingDepth() == 1);
                    if (token == JsonToken.START_OBJECT) {
                        sink.accept(row(json));
                    } else if (!outermost) {
                        throw Problem.BAD_FILE.with(place(line(json)) + ": a row must be a JSON object, not "
                                + Field.shown(json.getText()));
                    }
                }
            } catch (JsonProcessingException e) {
                String reason = e.getOriginalMessage()
                        .replaceFirst("(?s)(: (was )?expect| \\((start marker|for |\\d+, from)).*", "")
                        .replaceAll("\\p{Cc}", "\uFFFD");
                throw Problem.BAD_FILE.with(
                        place(json.currentLocation().getLineNr()) + ": this is not valid JSON: " + reason);
            }
        }
    }

    private Row row(JsonParser json) throws IOException {
        long line = line(json);
        List<@Nullable Field> fields = new ArrayList<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            int position = positions.computeIfAbsent(key, unused -> columns.size());
            if (position == Layout.MOST_COLUMNS) {
                throw Problem.BAD_FILE.with(
                        place(line) + ": there are more than " + Layout.MOST_COLUMNS + " different keys");
            } else if (position == columns.size()) {
                columns.add(key);
            }
            while (fields.size() <= position) {
                fields.add(null);
            }
            fields.set(position, value(json));
        }
        return new Row(line, fields);
    }

    private @Nullable Field value(JsonParser json) throws IOException {
        return switch (json.nextToken()) {
            case VALUE_NULL -> null;
            case VALUE_STRING -> nulls.contains(json.getText()) ? null : new Field(json.getText(), Field.Form.STRING);
            case START_OBJECT, START_ARRAY -> new Field(nested(json), Field.Form.STRING);
            default -> new Field(json.getText(), Field.Form.TYPED);
        };
    }

    /** As JSON text, with each number's own digits. */
    private static String nested(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            do {
                if (json.currentToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        return text.toString();
    }

    private static long line(JsonParser json) {
        return json.currentTokenLocation().getLineNr();
    }
}
