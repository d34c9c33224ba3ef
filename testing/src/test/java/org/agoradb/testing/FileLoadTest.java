package org.agoradb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.agoradb.cli.load.LoadOptions;
import org.agoradb.cli.load.Loader;
import org.agoradb.cli.shell.Format;
import org.agoradb.cli.shell.Interpreter;
import org.agoradb.cli.shell.Screen;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileLoadTest {
    private static final String EVERY_TYPE = """
            (k INTEGER, b BOOLEAN, s SMALLINT, l BIGINT, d DECIMAL(38,10), n NUMERIC, r REAL, f DOUBLE PRECISION, c CHAR(3),
             t TEXT, y BYTEA, u UUID, day DATE, clock TIME, at TIMESTAMP, zoned TIMESTAMPTZ, span INTERVAL)""";
    private static final String EXTREMES = """
            (1, true, -32768, 9223372036854775807, 1234567890123456789012345678.0123456789, 1.234, 3.4e38, 4.9e-324, 'a',
             '', '', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '0044-03-15 BC', '23:59:59.999999', '1582-10-10 01:02:03.000004',
             '0044-03-15 10:00:00+02 BC', '1 year 2 days 03:04:05.6'),
            (2, false, 0, 0, -0.001, -100, 'NaN', '-Infinity', '', E' a,"b"\\r\\n\\\\N ', '\\x00ff', NULL, '12345-01-01', '00:00',
             '2026-03-08 02:30:00', '2026-11-01 01:30:00-05', '0 seconds'),
            (3, NULL, NULL, NULL, NULL, NULL, '-0', 0.1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
            (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""";

    private static Federation federation;
    private static Client client;

    @TempDir
    Path folder;

    private Loads loads;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        client = federation.connect(1);
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.close();
    }

    @BeforeEach
    void empty() throws Exception {
        loads = new Loads(federation, folder);
        client.run("DROP TABLE IF EXISTS t", "DROP TABLE IF EXISTS twin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CSV", "JSON"})
    void anExportOfEveryTypeLoadsAsItWas(Format format) throws Exception {
        client.run(
                "CREATE TABLE t " + EVERY_TYPE, "CREATE TABLE twin " + EVERY_TYPE, "INSERT INTO t VALUES " + EXTREMES);
        client.run("UPDATE t SET span = '-1 month +2 days -00:00:01' WHERE k = 2");

        loads.load("twin", "", export("SELECT * FROM t ORDER BY k", format, false));

        assertThat(client.rows("SELECT * FROM twin ORDER BY k"))
                .hasSize(4)
                .isEqualTo(client.rows("SELECT * FROM t ORDER BY k"));
    }

    @Test
    void parquetOfEveryTypeLoadsAsItWas() throws Exception {
        client.run("CREATE TABLE t " + EVERY_TYPE, "INSERT INTO t VALUES " + EXTREMES);
        Path file = folder.resolve("all.parquet");
        try (Client duck = Client.of("jdbc:duckdb:")) {
            String rows = EXTREMES.replaceAll("'0044-03-15(.*?) BC'", "'0044-03-15 (BC)$1'")
                    .replace("'\\x00ff'", "'\\x00\\xff'");
            duck.run("CREATE TABLE t " + EVERY_TYPE.replace("CHAR(3)", "TEXT").replace(" at ", " \"at\" "));
            for (String row : rows.split("(?<=\\)),\n", -1)) {
                duck.run("INSERT INTO t VALUES " + row);
            }
            duck.run("COPY (SELECT *, {list: [1, 2]} AS nested FROM t) TO '" + file + "'");
        }

        loads.load("twin", "", file);

        String columns = "SELECT k, b, s, l, d, r, f, t, y, u, day, clock, \"at\", zoned, span FROM %s ORDER BY k";
        assertThat(client.rows(columns.formatted("twin"))).hasSize(4).isEqualTo(client.rows(columns.formatted("t")));
        assertThat(client.rows("SELECT DISTINCT nested FROM twin")).containsExactly("{\"list\":[1,2]}");
    }

    @ParameterizedTest
    @CsvSource({"1, false", "1, true", "3, false", "3, true"})
    void randomTextRoundTrips(int width, boolean escaped) throws Exception {
        List<String> pieces = List.of(
                "\"", ",", ";", "\t", "|", "\n", "\r", "\r\n", " ", "'", "=", "-", "\\", "#", "é", "😀", "\uFEFF", "1",
                "NULL");
        String columns =
                IntStream.range(0, width).mapToObj(i -> "c" + i + " TEXT").collect(joining(", ", "(", ")"));
        client.run("CREATE TABLE t " + columns, "CREATE TABLE twin " + columns);
        Random random = new Random(width);
        try (PreparedStatement insert =
                client.connection().prepareStatement("INSERT INTO t VALUES (?" + ", ?".repeat(width - 1) + ")")) {
            for (int row = 0; row < 5000; row++) {
                for (int column = 1; column <= width; column++) {
                    String text = random.ints(random.nextInt(5), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(joining());
                    insert.setString(column, random.nextInt(6) == 0 ? null : text);
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }

        loads.load("twin", escaped ? "--escape-formulas" : "", export("TABLE t", Format.CSV, escaped));

        assertThat(client.rows("(TABLE t EXCEPT ALL TABLE twin) UNION ALL (TABLE twin EXCEPT ALL TABLE t)"))
                .isEmpty();
        assertThat(client.rows("SELECT count(*) FROM twin")).containsExactly("5000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 22 -3                              | bigint
            1.5 2.25                             | numeric(18,2)
            1.234 0.5                            | numeric(18,3)
            12345678901234567890.123456789 1     | numeric(38,9)
            1.5e3 1e-2                           | numeric(18,2)
            1e300 1.5                            | double precision
            1.5 NaN                              | double precision
            007 12                               | text
            +4930123 +4930124                    | text
            12E3 14E5                            | text
            10.100.200.100 192.168.100.200       | text
            1.2.10 1.2.11                        | text
            1234567890123456789012345678901234567890 1 | text
            TRUE false                           | boolean
            NO SE                                | text
            20240131 20240201                    | bigint
            2024-01-31 2024-02-30                | text
            2024-01-31 2024-01-31T10:00:00       | timestamp
            2024-01-31T10:00Z 2024-01-31T10:00+02:00 | timestamp with time zone
            10:30 23:59:59                       | time
            a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | uuid
            """)
    void aNewColumnHasATypeThatLosesNothing(String values, String type) throws Exception {
        loads.load("t", "", loads.file("a.csv", "Unit Price\n" + values.replace(' ', '\n')));
        assertThat(loads.notes()).contains("CREATE TABLE public.t (unit_price " + type + ")");
    }

    @Test
    void aNewTableSuitsEveryRowOfEveryFile() throws Exception {
        Path whole = loads.file("a.csv", "n,code\n" + "1,2\n".repeat(30_000) + "1,n/a\n");
        Path exact = loads.file("b.jsonl", "{\"n\": 12345678901234567890.10, \"more\": {\"x\": [1.50]}}");

        loads.load("t", "", whole, exact);

        assertThat(client.rows("SELECT sum(n), max(code), max(more) FROM t"))
                .containsExactly("12345678901234597891.10|n/a|{\"x\":[1.50]}");
        assertThat(loads.notes()).contains("a.csv, line 30002, column \"code\": \"n/a\" makes the column text");
    }

    @Test
    void whatIsKeptAsTypedIsPointedOut() throws Exception {
        loads.load("t", "", loads.file("a.csv", "name,price,due date,note\n a ,$1.50,45322,NULL\n"));

        assertThat(client.rows("TABLE t")).containsExactly(" a |$1.50|45322|NULL");
        assertThat(loads.notes())
                .contains(
                        "--trim",
                        "\"$1.50\" is kept as text",
                        "\"45322\" is kept as a number",
                        "\"NULL\" is kept as text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTEGER               | x                      | 22P02: a.csv, line 5, column "v": cannot load "x": it is not of type integer
            SMALLINT              | 40000                  | 22003: a.csv, line 5, column "v": cannot load "40000"
            DECIMAL(8,2)          | 1.2345                 | 22023: a.csv, line 5, column "v": cannot load "1.2345": it has more decimal places
            VARCHAR(2)            | abc                    | 22001: a.csv, line 5, column "v": cannot load "abc"
            DATE                  | 2024-02-30             | 22008: a.csv, line 5, column "v": cannot load "2024-02-30"
            DATE                  | 2024-01-31 10:00       | 22023: a.csv, line 5, column "v": cannot load "2024-01-31 10:00": type date would lose
            TIME                  | 10:00+02               | 22023: a.csv, line 5, column "v": cannot load "10:00+02": type time would lose
            TIME                  | 2024-01-31 10:00       | 22023: a.csv, line 5, column "v": cannot load "2024-01-31 10:00": type time would lose
            TIMESTAMP             | 2024-01-31T10:00+02:00 | 22023: a.csv, line 5, column "v": cannot load "2024-01-31T10:00+02:00"
            INTEGER CHECK (v > 0) | -1                     | 23514: a.csv, line 5: cannot load "c, -1"
            INTEGER NOT NULL      | 1                      | 23502: a.csv, line 2, column "v": there is no value
            """)
    void anErrorNamesFileLineColumnAndValue(String type, String value, String error) throws Exception {
        client.run("CREATE TABLE t (note TEXT, v " + type + ")");
        Path file = loads.file("a.csv", "note,v\n\"a\nb\",\n\nc," + value + "\nd,\n");
        assertThat(loads.failure("t", "", file)).startsWith(error);
    }

    @Test
    void everyMemberOfAGzipIsReadFromAPipeThatIsSlow() throws Exception {
        List<InputStream> members = new ArrayList<>();
        for (String text : List.of("k\n1\n", "2\n")) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream zipped = new GZIPOutputStream(bytes)) {
                zipped.write(text.getBytes(StandardCharsets.UTF_8));
            }
            members.add(new ByteArrayInputStream(bytes.toByteArray()));
        }

        loads.load("t", "", new SequenceInputStream(Collections.enumeration(members)), Path.of("-"));

        assertThat(client.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
    }

    @Test
    void withNoHeaderTwoSeparatorsThatFitAreSettledByTheTableOrTheUser() throws Exception {
        Path file = loads.file("a.csv", "x,Ann,red|green\ny,Bob,a|b\n");
        assertThat(loads.failure("t", "--no-header", file)).contains("by \"|\" or by \",\"", "--separator");

        client.run("CREATE TABLE t (a TEXT, b TEXT, c TEXT)");
        loads.load("t", "--no-header", file);

        assertThat(client.rows("SELECT b FROM t ORDER BY a")).containsExactly("Ann", "Bob");
    }

    @Test
    void rowsThatMayBeNoDataArePointedOut() throws Exception {
        assertThat(loads.failure("t", "", loads.file("a.csv", "name,due\nAnn,$5.00\nTotal,$5.00\n")))
                .contains("line 3", "--skip-last");

        loads.load("t", "", loads.file("b.csv", "PAR1,PAR2\na,b\nPAR1,PAR2\nc,d\n"));

        assertThat(loads.notes()).contains("b.csv, line 3: took this for a row, though it repeats the header");
    }

    @Test
    void noCellIsAFormulaEvenWhereSemicolonsSeparate() throws Exception {
        assertThat(export("SELECT 1 AS k, E'a;=1+1;b\\r\\n@c' AS v", Format.CSV, true))
                .hasContent("k,v\n1,\"a;'=1+1;b\r\n'@c\"\n");
    }

    @Test
    void anErrorCannotDriveTheTerminal() throws Exception {
        Screen screen = Screen.plain(new StringWriter(), new PrintWriter(loads.messages));

        new Interpreter(client.connection(), screen, Format.CSV, false)
                .run(new StringReader("SELECT (chr(27) || '[2J')::integer"), null);

        assertThat(loads.notes()).contains("\uFFFD[2J").doesNotContain("\u001b");
    }

    @Test
    void aFailureInTheLastFileUndoesTheFirst() throws Exception {
        client.run("CREATE TABLE t (k INTEGER PRIMARY KEY) FRAGMENT BY HASH (k) INTO 2", "INSERT INTO t VALUES (0)");

        assertThat(loads.failure("t", "", loads.file("a.csv", "k\n1\n2\n3\n"), loads.file("b.csv", "k\n4\n2\n5\n")))
                .startsWith("23505: b.csv, line 3")
                .endsWith("key (k)=(2) already exists");
        assertThat(client.rows("TABLE t")).containsExactly("0");
    }

    @Test
    void aKeyIsFoundRepeatedManyBatchesLater() throws Exception {
        client.run("CREATE TABLE t (k INTEGER PRIMARY KEY, filler TEXT)");
        String rows = IntStream.range(0, 130)
                .mapToObj(k -> (k == 90 ? 3 : k) + "," + "x".repeat(100_000))
                .collect(joining("\n"));

        assertThat(loads.failure("t", "", loads.file("a.csv", "k,filler\n" + rows)))
                .startsWith("23505: a.csv, line 92");
        assertThat(client.rows("SELECT count(*) FROM t")).containsExactly("0");
    }

    @Test
    void aNewTableIsNotLeftBehind() throws Exception {
        Path bothOrders = loads.file("b.csv", "day\n31/01/2024\n01/31/2024\n");

        assertThat(loads.failure("t", "", loads.file("a.csv", "day\n2024-01-01\n"), bothOrders))
                .contains("b.csv, line 3", "--date-order");
        assertThat(loads.notes()).contains("CREATE TABLE");
        assertThat(client.failure("TABLE t")).startsWith("42P01");
    }

    @Test
    void aCancelledLoadLeavesNothing() throws Exception {
        Path file = loads.file("a.csv", "k\n1\n2\n");
        try (Client own = federation.connect(1)) {
            AtomicReference<Loader> loader = new AtomicReference<>();
            loader.set(new Loader(
                    own.connection(),
                    new LoadOptions(),
                    new PrintWriter(loads.messages),
                    total -> loader.get().cancel()));
            assertThat(Client.failureOf(() -> loader.get().load("t", List.of(file), InputStream.nullInputStream())))
                    .startsWith("57014");
        }
        assertThat(client.failure("TABLE t")).startsWith("42P01");
    }

    @Test
    void columnsGoByNameAndThoseLeftOutTakeTheirDefaults() throws Exception {
        client.run(
                "CREATE TABLE t (id INTEGER GENERATED ALWAYS AS IDENTITY, unit_price DECIMAL(4,1) NOT NULL, \"a\"\"; --\" TEXT, tag TEXT DEFAULT 'new')");
        Path file = loads.file("a.csv", "\"a\"\"; --\",tga,UnitPrice\nx,y,1.25\n");

        assertThat(loads.failure("PUBLIC.T", "", file))
                .contains("has a column \"tga\", which public.t lacks", "--ignore-extra-columns");
        assertThat(loads.failure("t", "", loads.file("b.csv", "tag\nx\n"))).contains("lacks the column \"unit_price\"");
        assertThat(loads.failure("t", "", loads.file("c.csv", "tag,Tag\nx,y\n")))
                .contains("two columns named \"tag\"");
        loads.load("t", "--ignore-extra-columns --round", file);
        assertThat(client.rows("TABLE t")).containsExactly("1|1.3|x|new");
    }

    private Path export(String query, Format format, boolean escaped) throws Exception {
        StringWriter out = new StringWriter();
        Screen screen = Screen.plain(out, new PrintWriter(loads.messages));
        assertThat(new Interpreter(client.connection(), screen, format, escaped).run(new StringReader(query), null))
                .isTrue();
        return loads.file("export", out.toString());
    }
}
