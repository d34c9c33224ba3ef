package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.agoradb.core.config.Section;
import org.agoradb.providers.SourceConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder at site2, whose files each test writes. */
class FileSourceTest {
    private static final String SOURCE = """
            [sources.disk]
            kind = "files"
            folder = '%s'
            null = "n/a"

            [sources.disk.tables.old]
            format = "tsv"
            encoding = "UTF-16"
            date_order = "DMY"
            """;
    private static final String IMPORT = "IMPORT FOREIGN SCHEMA public FROM SERVER disk AT site2 INTO ";

    @TempDir
    static Path outside;

    private static Path folder;
    private static Federation federation;
    private static Client client;

    private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

    @BeforeAll
    static void start() throws Exception {
        folder = Files.createDirectory(outside.resolve("sha[r]ed"));
        federation = Federation.of(2);
        client = federation.connect(1);
        federation.configure(2, config -> config + SOURCE.formatted(folder));
        Eventually.holds(
                () -> assertThat(client.rows("SELECT kind FROM agora.sources")).containsExactly("files"));
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    @BeforeEach
    void empty() throws Exception {
        MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Report\r\n\r\nCity;Unit Price;Day\r\nLyon;1.234,50;25.03.2026\r\n;;\r\nOslo;n/a;01.02.2026\r\n",
                "\uFEFFA B,AB,code\n\"x\ny\",10:30,007\n,,\n\"\",23:59,12\n",
                "{\"n\": 12345678901234567890.10, \"at\": \"2026-01-31T10:00+02:00\"}\n{\"more\": [1.50], \"ok\": true}"
            })
    void aFileGivesTheTableThatTheLoaderWould(String text) throws Exception {
        Path file = write("Sales.csv", text);
        attach();
        new Loads(federation, folder).load(schema + ".twin", "--null n/a", file);

        String columns =
                "SELECT column_name, data_type, numeric_scale FROM information_schema.columns WHERE table_schema = '%s' AND table_name = '%s' ORDER BY ordinal_position";
        assertThat(client.rows(columns.formatted(schema, "sales")))
                .isEqualTo(client.rows(columns.formatted(schema, "twin")));
        assertThat(rows("TABLE %s.sales"))
                .hasSizeGreaterThan(1)
                .containsExactlyInAnyOrderElementsOf(rows("TABLE %s.twin"));
    }

    @Test
    void parquetKeepsItsTypesAndIsCounted() throws Exception {
        parquet(
                "SELECT n::INTEGER AS k, (n / 4)::DECIMAL(9,2) AS d, n / 8 AS f, 'é' || n AS t, DATE '2026-01-01' + n::INTEGER AS day, '\\x00'::BLOB AS b, INTERVAL '1 month 2 hours' AS span, nullif(n, 1) % 2 = 0 AS even FROM range(5000) AS r(n)",
                folder.resolve("p.parquet"));
        gzip("z.parquet.gz", Files.readAllBytes(folder.resolve("p.parquet")));
        attach();

        assertThat(rows("SELECT k, d, f, t, day, b::text, span, even FROM %s.p WHERE k = 1"))
                .containsExactly("1|0.25|0.125|é1|2026-01-02|\\x00|1 mon 02:00:00|null");
        assertThat(rows("SELECT count(*), sum(d) FROM %s.z")).containsExactly("5000|3124375.00");
        assertThat(rows("SELECT count(*) FROM %s.p")).containsExactly("5000");
        Eventually.holds(() -> assertThat(rows("SELECT row_count FROM agora.fragments WHERE table_schema = '%s'"))
                .containsExactly("5000", "5000"));

        long before = Long.parseLong(rows("SELECT rows_read FROM agora.sources").get(0));
        assertThat(rows("SELECT k FROM %s.p LIMIT 3")).hasSize(3);
        assertThat(rows("SELECT rows_read - " + before + " <= 3 FROM agora.sources"))
                .containsExactly("true");
    }

    @Test
    void parquetOfEveryWidthIsReadAsTheLoaderWould() throws Exception {
        parquet("""
        SELECT -127::TINYINT AS a, 65535::USMALLINT AS b, 18446744073709551615::UBIGINT AS c, -0.01::DECIMAL(3,2) AS d,
          -1234567890123456789012345678.0123456789 AS e, 'NaN'::DOUBLE AS f, 0.1::FLOAT AS g, DATE '0044-03-15 (BC)' AS h,
          DATE '1582-10-10' AS i, TIMESTAMPTZ '2026-01-31 10:00:00+02' AS j, [1, 2] AS k, NULL::DATE AS l""", folder.resolve("p.parquet"));
        parquet("SELECT DATE 'infinity' AS day", folder.resolve("never.parquet"));
        attach();
        new Loads(federation, folder).load(schema + ".twin", "", folder.resolve("p.parquet"));

        assertThat(rows("TABLE %s.p")).hasSize(1).isEqualTo(rows("TABLE %s.twin"));
        assertThat(client.failure("TABLE " + schema + ".never"))
                .startsWith("HV024")
                .contains("never.parquet, row 1");
    }

    @Test
    void aSubfolderIsOneTable() throws Exception {
        write("Log/2025/a.csv", "k,v\n1,2\n");
        gzip("Log/b.jsonl.gz", "{\"v\": 0.5, \"k\": 2, \"w\": \"x\"}".getBytes(StandardCharsets.UTF_8));
        write("Log/_temporary/c.csv", "k\n9\n");
        write("Log/README.md", "no data");
        write("notes/todo.txt", "no data");
        attach();
        write("Log/d.csv", "k\n3\n");

        assertThat(tables()).containsExactly("log");
        assertThat(rows("SELECT k, v, w FROM %s.log ORDER BY k"))
                .containsExactly("1|2.0|null", "2|0.5|x", "3|null|null");
    }

    @Test
    void keysSettleWhatAFileLeavesOpen() throws Exception {
        String text = "day\tn\n01/02/2026\tn/a\n";
        Path ambiguous = write("new.tsv", text);
        assertThat(client.failure(IMPORT + schema))
                .startsWith("HV000")
                .contains("source disk", "new.tsv, line 2", "date_order dmy", "[sources.disk.tables.new]");

        Files.delete(ambiguous);
        Files.writeString(folder.resolve("OLD.txt"), text, StandardCharsets.UTF_16);
        attach();
        assertThat(rows("TABLE %s.old")).containsExactly("2026-02-01|null");
    }

    @Test
    void aChangedFileIsReadAfreshThoughItsSizeAndTimeAreTheSame() throws Exception {
        Path file = write("t.csv", "a,b\n1,2\n");
        FileTime written = Files.getLastModifiedTime(file);
        attach();
        assertThat(rows("SELECT a FROM %s.t")).containsExactly("1");

        Files.setLastModifiedTime(write("t.csv", "b,a\n3,4\n"), written);
        assertThat(rows("SELECT a FROM %s.t")).containsExactly("4");
        write("t.csv", "c,a,b\nx,,5\n");
        assertThat(rows("TABLE %s.t")).containsExactly("null|5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a/1                       | HV021 | t.csv: column "b" is gone
            a,b/1,2/2,3/x,4           | HV021 | t.csv, line 4: column "a" was bigint and is text
            a,b/007,2                 | HV021 | column "a" was bigint and is text
            a,b/1.5,2                 | HV021 | column "a" was bigint and is numeric(18,1)
            a,b/99999999999999999999,2 | HV024 | t.csv, line 2, column "a"
            a,b/1,2/"3,4              | HV000 | t.csv, line 3
            ``                        | HV000 | t.csv is empty
            """)
    void aFileThatNoLongerFitsIsNamedWithoutItsPath(String lines, String state, String message) throws Exception {
        write("t.csv", "a,b\n1,2\n");
        attach();
        write("t.csv", lines.replace('/', '\n'));

        assertThat(client.failure("TABLE " + schema + ".t"))
                .startsWith(state)
                .contains("source disk", message)
                .doesNotContain(outside.toString());
    }

    @Test
    void nothingOutsideTheFolderIsRead() throws Exception {
        Path secret = Files.writeString(
                Files.createDirectories(outside.resolve("shared")).resolve("secret.csv"), "k\n666\n");
        Path own = write("own.csv", "k\n1\n");
        Files.createSymbolicLink(folder.resolve("inner.csv"), Path.of("own.csv"));
        Files.createSymbolicLink(folder.resolve("up.csv"), Path.of("../shared/secret.csv"));
        Files.createSymbolicLink(folder.resolve("tree"), secret.getParent());
        Files.createSymbolicLink(write("sub/a.csv", "k\n2\n").resolveSibling("b.csv"), secret);
        parquet("SELECT 3 AS k", outside.resolve("three"));
        Files.move(outside.resolve("three"), folder.resolve("*'\\.parquet"));
        parquet("SELECT 4 AS k", outside.resolve("four"));
        Files.move(outside.resolve("four"), folder.resolve("x'\\.parquet"));
        assertThat(client.failure(IMPORT.replace("public", "\"../shared\"") + schema))
                .contains("../shared");
        attach();

        assertThat(tables()).containsExactly("*'\\", "inner", "own", "sub", "x'\\");
        assertThat(rows("TABLE %1$s.\"inner\" UNION ALL TABLE %1$s.sub UNION ALL TABLE %1$s.\"*'\\\""))
                .containsExactlyInAnyOrder("1", "2", "3");

        Files.delete(own);
        Files.createSymbolicLink(own, secret);
        assertThat(client.failure("TABLE " + schema + ".own"))
                .startsWith("HV021")
                .contains("source disk", "no longer has a file named own")
                .doesNotContain(outside.toString());
    }

    @Test
    void twoFilesCannotShareAName() throws Exception {
        write("t.csv", "k\n1\n");
        write("T.json", "{\"k\": 1}");

        assertThat(client.failure(IMPORT + schema)).contains("T.json and t.csv would both be the table");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LIMIT TO (good)", "EXCEPT (torn, twice)"})
    void aFileThatIsLeftOutCannotFailTheImport(String choice) throws Exception {
        write("good.csv", "k\n1\n");
        write("torn.csv", "k\n\"1");
        write("twice.csv", "k\n1\n");
        write("twice.json", "{\"k\": 1}");
        assertThat(client.failure(IMPORT + schema)).startsWith("HV000").contains("torn.csv");
        assertThat(client.failure(IMPORT.replace("public", "public LIMIT TO (godo)") + schema))
                .startsWith("42P01")
                .contains("good");

        client.run(IMPORT.replace("public", "public " + choice) + schema);

        assertThat(tables()).containsExactly("good");
    }

    @Test
    void aReadThatIsCancelledLeavesNoCopy() throws Exception {
        write("t.csv", "k\n1\n");
        attach();
        // Its members unzip to 4 GB.
        Path zipped = gzip(".member", "k\n".repeat(1 << 20).getBytes(StandardCharsets.UTF_8));
        Eventually.holds(() -> assertThat(rows("SELECT row_count FROM agora.fragments WHERE table_schema = '%s'"))
                .containsExactly("1"));
        try (OutputStream all = Files.newOutputStream(folder.resolve("t.csv"))) {
            for (int i = 0; i < 2000; i++) {
                Files.copy(zipped, all);
            }
        }

        try (Client hasty = federation.connect(1)) {
            hasty.run("SET statement_timeout = '300ms'");
            assertThat(hasty.failure("TABLE " + schema + ".t")).startsWith("57014");
        }
        federation.awaitIdle();
        Eventually.holds(() -> assertThat(federation.folder(2).path().resolve("data/reading/disk"))
                .isEmptyDirectory());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            decimal = 'dot'    | must be one of [point, comma]
            trim = 'yes'       | must be true or false
            encoding = 'latin' | is no encoding
            tables.Sales = {}  | in lower case
            """)
    void aMistakenKeyIsNamedWithItsLine(String line, String message) {
        Section top = Section.parse("site.toml", "[sources.a]\nkind = 'files'\nfolder = 'a'\n" + line, "sources");

        assertThatThrownBy(() -> SourceConfig.parse(top, folder)).hasMessageContainingAll("site.toml:4", message);
    }

    private void attach() throws Exception {
        client.run(IMPORT + schema);
    }

    private List<String> rows(String query) throws Exception {
        return client.rows(query.formatted(schema));
    }

    private List<String> tables() throws Exception {
        return rows("SELECT table_name FROM information_schema.tables WHERE table_schema = '%s' ORDER BY 1");
    }

    private static Path write(String name, String text) throws Exception {
        MoreFiles.createParentDirectories(folder.resolve(name));
        return Files.writeString(folder.resolve(name), text);
    }

    private static Path gzip(String name, byte[] bytes) throws Exception {
        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            zipped.write(bytes);
        }
        return folder.resolve(name);
    }

    private static void parquet(String query, Path file) throws Exception {
        try (Client duck = Client.of("jdbc:duckdb:")) {
            duck.run("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
        }
    }
}
