package org.agoradb.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsTest {
    private static final List<String> PIECES =
            List.of("\"", ",", "\n", "\r\n", "\r", " ", "é", "漢", "😀", "\uFEFF", "x");
    private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\n\n", "\r\n\r\n");

    @ParameterizedTest
    @ValueSource(ints = {500, 1 << 20})
    void randomRecordsKeepTheirValuesAndLinesAcrossStretches(int longest, @TempDir Path folder) throws Exception {
        Random random = new Random(7);
        StringBuilder text = new StringBuilder();
        List<Row> written = new ArrayList<>();
        while (written.size() < 500) {
            Field bare = new Field((written.isEmpty() ? "" : "\uFEFF") + written.size(), Field.Form.BARE);
            String value = random.ints(random.nextInt(8), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(joining());
            written.add(
                    new Row(text.toString().lines().count() + 1, List.of(bare, new Field(value, Field.Form.QUOTED))));
            text.append(bare.text() + ",\"" + value.replace("\"", "\"\"") + '"'
                    + LINE_ENDS.get(random.nextInt(LINE_ENDS.size())));
        }

        List<Row> read = new ArrayList<>();
        try (Staging staging = new Staging(
                new ReadOptions(
                        null, UTF_8, null, false, null, false, null, null, null, List.of(), false, null, null, false,
                        false),
                new Room(folder, 1 << 28, longest))) {
            Staging.Copy file = staging.copy(
                    "a.csv", new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
            try (Records records = new Records(staging.duck(), file, new Records.Dialect(',', true), 2)) {
                for (Row row = records.next(); row != null; row = records.next()) {
                    read.add(row);
                }
            }
        }
        assertThat(read).filteredOn(row -> row.field(0) != null).isEqualTo(written);
    }
}
