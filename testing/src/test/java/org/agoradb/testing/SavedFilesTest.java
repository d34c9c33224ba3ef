package org.agoradb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One small table, as people, Windows and spreadsheets save it. */
class SavedFilesTest {
    private static final String CSV = """
            id,name,born,price,zip
            1,Zoë Müller,1990-03-25,1234.50,01234
            2,"Smith, John",2001-01-02,0.10,90210
            3,"Say ""hi""!",1985-12-31,-7.25,
            """;
    private static final String SEMICOLONS = """
            id;name;born;price;zip
            1;Zoë Müller;25.03.1990;1.234,50;01234
            2;Smith, John;02.01.2001;0,10;90210
            3;"Say ""hi""!";31.12.1985;-7,25;
            """;
    private static final String TBL = """
            1|Zoë Müller|1990-03-25|1234.50|01234|
            2|Smith, John|2001-01-02|0.10|90210|
            3|Say "hi"!|1985-12-31|-7.25||
            """;
    private static final String JSON = """
            {"id": 1, "name": "Zoë Müller", "born": "1990-03-25", "price": 1234.50, "zip": "01234"}
            {"zip": "90210", "price": 0.10, "born": "2001-01-02", "name": "Smith, John", "id": 2}
            {"id": 3, "name": "Say \\"hi\\"!", "born": "1985-12-31", "price": -7.25}
            """;
    private static final List<String> ROWS = List.of(
            "1|Zoë Müller|1990-03-25|1234.50|01234",
            "2|Smith, John|2001-01-02|0.10|90210",
            "3|Say \"hi\"!|1985-12-31|-7.25|null");

    private static Federation federation;
    private static Client client;

    @TempDir
    Path folder;

    private Loads loads;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(1);
        client = federation.connect(1);
        client.run(
                "CREATE TABLE person (id INTEGER PRIMARY KEY, name TEXT, born DATE, price DECIMAL(8,2), zip VARCHAR(5))");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.close();
    }

    @BeforeEach
    void empty() throws Exception {
        loads = new Loads(federation, folder);
        client.run("DELETE FROM person", "DROP TABLE IF EXISTS made");
    }

    static Stream<Arguments> forms() {
        String tsv = "id\tname\tborn\tprice\tzip\n" + TBL.replace("|\n", "\n").replace('|', '\t');
        return Stream.of(
                form("plain.csv", CSV),
                form("it's [1] *.CSV", CSV),
                form("windows.csv", "\uFEFF" + CSV.replace("\n", "\r\n")),
                form("old-mac.csv", CSV.replace('\n', '\r').strip()),
                form("mixed-line-ends.csv", CSV.replace("01234\n", "01234\r\n\n  \n")),
                form("title.csv", "People, by id,,,,\r\n,,,,\r\n" + CSV + ",,,,\n,,,,\n"),
                form("details.csv", "Exported,2026-01-01,by Ann\nSource,crm,full\n\n" + CSV),
                form("headings.csv", CSV.replace("id,name,born", "ID,Name ,BORN")),
                form("spaced.csv", CSV.replace(",", ", ").replace(",  ", ", ")),
                form("last-separator.csv", CSV.replace("\n", ",\n")),
                form(
                        "american.csv",
                        CSV.replace("1990-03-25", "3/25/1990")
                                .replace("2001-01-02", "1/2/2001")
                                .replace("1985-12-31", "31 Dec 1985")
                                .replace("1234.50", "\"1,234.50\"")
                                .replace("-7.25", "(7.25)")),
                form("german.csv", SEMICOLONS),
                form("excel.csv", "sep=;\n" + SEMICOLONS.replace("1.234", "1\u00A0234")),
                form("tabs.tsv", tsv),
                form("tabs.txt", tsv),
                form("lines.jsonl", JSON),
                form("unnamed", "\uFEFF" + JSON.replace("\n", "\r\n\r\n")),
                form("array.json", "[" + JSON.strip().replace("\n", ",\n") + "]"),
                Arguments.of("totals.csv", (CSV + "Total,,,1227.35,\n").getBytes(UTF_8), "--skip-last 1"),
                Arguments.of("nulls.csv", CSV.replace("-7.25,", "-7.25,NA").getBytes(UTF_8), "--null NA"),
                Arguments.of(
                        "short-years.csv",
                        SEMICOLONS.replaceAll("\\.(19|20)", ".").getBytes(UTF_8),
                        "--date-order dmy"),
                Arguments.of("ansi.csv", CSV.getBytes(Charset.forName("windows-1252")), "--encoding windows-1252"),
                Arguments.of("unicode.txt", ("\uFEFF" + tsv).getBytes(StandardCharsets.UTF_16LE), "--encoding UTF-16"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void everyFormGivesTheSameRows(String name, byte[] bytes, String options) throws Exception {
        assertLoads(options, Files.write(folder.resolve(name), bytes));
    }

    @Test
    void parquetKeepsItsTypes() throws Exception {
        assertLoads("", parquet());
        assertThat(loads.notes()).contains("(id integer, name text, born date, price numeric(8,2), zip text)");
    }

    @Test
    void everyFormatCanBeGzippedAndPiped() throws Exception {
        for (byte[] bytes : List.of(CSV.getBytes(UTF_8), JSON.getBytes(UTF_8), Files.readAllBytes(parquet()))) {
            client.run("DELETE FROM person");
            loads.load("person", "", new ByteArrayInputStream(gzipped(bytes)), Path.of("-"));
            assertThat(client.rows("TABLE person")).containsExactlyInAnyOrderElementsOf(ROWS);
        }
    }

    @Test
    void tblGoesByPosition() throws Exception {
        Path file = Files.write(folder.resolve("person.tbl.gz"), gzipped(TBL.getBytes(UTF_8)));
        for (String table : List.of("person", "made")) {
            loads.load(table, "", file);
            assertThat(client.rows("TABLE " + table)).containsExactlyInAnyOrderElementsOf(ROWS);
        }
    }

    static Stream<Arguments> doubts() {
        return Stream.of(
                Arguments.of(
                        "id,born\n1,01/02/2024\n",
                        "line 2, column \"born\": \"01/02/2024\" may have its day or its month first",
                        "--date-order dmy",
                        "1|2024-02-01"),
                Arguments.of("id,born\n1,01/02/2024\n", "\"01/02/2024\"", "--date-order mdy", "1|2024-01-02"),
                Arguments.of(
                        "id,born\n1,31-Jan-24\n",
                        "does not show which figures are the year",
                        "--date-order dmy",
                        "1|2024-01-31"),
                Arguments.of(
                        "id;price\n1;1.230\n",
                        "\"1.230\" has either a fraction or thousands",
                        "--decimal comma",
                        "1|1230"),
                Arguments.of(
                        "id,price\n1,\"1,230\"\n",
                        "\"1,230\" has either a fraction or thousands",
                        "--decimal point",
                        "1|1230"),
                Arguments.of(
                        "id,name\n1,\"Big\" Al\n",
                        "line 2, column 2: a quote is never closed, or text follows it",
                        "--no-quotes",
                        "1|\"Big\" Al"),
                Arguments.of(
                        "id,price\n1,2.50\n1 row\n",
                        "line 3: the row that starts with \"1 row\" has 1 field, not 2",
                        "--skip-last 1",
                        "1|2.50"),
                Arguments.of(
                        "name,price\nTotal,2.50\n",
                        "line 2: the last row looks like a row of totals",
                        "--skip-last 0",
                        "Total|2.50"),
                Arguments.of(
                        "id,price\n,$\n1,2.50\n",
                        "line 2: the first row looks like a row of units",
                        "--skip-first 1",
                        "1|2.50"),
                Arguments.of("id;price\n-;[EUR]\n1;2,50\n", "a row of units", "--skip-first 1", "1|2.50"),
                Arguments.of(
                        "name\nSmith, John\n",
                        "\"name\" may be a title, or the name of the only column",
                        "--separator \\t",
                        "Smith, John"),
                Arguments.of(
                        "born,price\nyyyy-mm-dd,EUR\n2026-01-01,3\n",
                        "a row of units",
                        "--skip-first 1",
                        "2026-01-01|3"),
                Arguments.of("1,Ann\n", "\"1\"", "--no-header", "1|Ann"));
    }

    @ParameterizedTest
    @MethodSource("doubts")
    void aDoubtNamesTheOptionThatSettlesIt(String text, String doubt, String option, String row) throws Exception {
        Path file = loads.file("a.csv", text);
        for (String table : text.startsWith("name") ? List.of("made") : List.of("person", "made")) {
            assertThat(loads.failure(table, "", file))
                    .startsWith("22P04: a.csv")
                    .contains(doubt, option.split(" ", -1)[0]);
        }
        loads.load("made", option, file);
        assertThat(client.rows("TABLE made")).containsExactly(row);
    }

    static Stream<Arguments> margins() {
        return Stream.of(
                Arguments.of("size,stock\nM,-\nL,5\n", "", "M|- L|5"),
                Arguments.of("size,note\nM,\n42,wide\n", "", "M|null 42|wide"),
                Arguments.of("Sales in March\nname, sold\na, 1\n", "", "a|1"),
                Arguments.of("a,b\n,\n1,2\n3,4\n", "--skip-first 1", "1|2 3|4"),
                Arguments.of("a,b\n\nkg,m,a note\n1,2\n", "--skip-first 1", "1|2"),
                Arguments.of("junk\nmore\n1,2\n3,4\n5,6\n", "--no-header --skip-first 2", "1|2 3|4 5|6"));
    }

    @ParameterizedTest
    @MethodSource("margins")
    void onlyWhatIsNoDataIsLeftOut(String text, String options, String rows) throws Exception {
        loads.load("made", options, loads.file("a.csv", text));
        assertThat(client.rows("TABLE made")).containsExactlyInAnyOrder(rows.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"name\nMadonna\nSmith, John\nDoe, Jane\nRoe, Jim\n", "name\n\nSmith, John\nDoe, Jane\n"})
    void aLoneColumnWithCommasNamesItsOption(String text) throws Exception {
        for (String table : List.of("person", "made")) {
            assertThat(loads.failure(table, "", loads.file("a.csv", text))).contains("--separator '\\t'");
        }
    }

    @Test
    void otherBytesNameTheEncodingOption() throws Exception {
        Path ansi = Files.write(folder.resolve("a.csv"), CSV.getBytes(Charset.forName("windows-1252")));
        Path wide = Files.write(folder.resolve("b.csv"), CSV.getBytes(StandardCharsets.UTF_16LE));

        assertThat(loads.failure("person", "", ansi)).contains("a.csv, line 2: the text is not UTF-8", "--encoding");
        assertThat(loads.failure("person", "", wide)).contains("b.csv, line 1", "--encoding");
    }

    @Test
    void aDamagedFileIsNamed() throws Exception {
        byte[] zipped = gzipped(CSV.getBytes(UTF_8));
        Path gzip = Files.write(folder.resolve("a.gz"), Arrays.copyOf(zipped, zipped.length - 9));
        Path parquet = Files.write(folder.resolve("b"), Arrays.copyOf(Files.readAllBytes(parquet()), 200));

        assertThat(loads.failure("person", "", gzip)).isEqualTo("22P04: a.gz is gzipped, but damaged or cut short");
        assertThat(loads.failure("person", "", parquet))
                .isEqualTo("22P04: b is not Parquet, or is damaged or cut short");
        assertThat(loads.failure("person", "", loads.file("c.jsonl", JSON + "{\"id\": 4")))
                .startsWith("22P04: c.jsonl, line 4: this is not valid JSON");
        assertThat(loads.failure("person", "", loads.file("d.csv", "id,name\n1,\"open\n2,b\n")))
                .contains("d.csv, line 2, column 2: a quote is never closed");
        assertThat(loads.failure("person", "", loads.file("e.csv", "id,name\n1,a,b\n")))
                .contains("e.csv, line 2: there are more than 2 fields");
        assertThat(loads.failure("person", "", loads.file("f.csv", ""))).isEqualTo("22P04: f.csv is empty");
    }

    private void assertLoads(String options, Path file) throws Exception {
        for (String table : List.of("person", "made")) {
            loads.load(table, options, file);
            assertThat(client.rows("SELECT id, name, born, price, zip FROM " + table + " ORDER BY id"))
                    .as(table)
                    .isEqualTo(ROWS);
        }
        assertThat(loads.notes()).contains("born date, price numeric(");
    }

    private Path parquet() throws Exception {
        Path file = folder.resolve("person.parquet");
        try (Client duck = Client.of("jdbc:duckdb:")) {
            duck.run("COPY (FROM read_csv('%s', types = ['INTEGER', 'TEXT', 'DATE', 'DECIMAL(8,2)', 'TEXT'])) TO '%s'"
                    .formatted(loads.file("source.csv", CSV), file));
        }
        return file;
    }

    private static byte[] gzipped(byte[] bytes) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        return zipped.toByteArray();
    }

    private static Arguments form(String name, String text) {
        return Arguments.of(name, text.getBytes(UTF_8), "");
    }
}
