package org.agoradb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.agoradb.cli.shell.Format;
import org.agoradb.cli.shell.Interpreter;
import org.agoradb.cli.shell.Screen;
import org.agoradb.cli.shell.Shell;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell, typed at through a real terminal on streams. */
class ShellTest {
    private static final String UP = "\033OA";
    private static final String CTRL_A = "\001";
    private static final String CTRL_C = "\003";
    private static final String CTRL_F = "\006";

    /** The editor asks for bracketed paste each time that it starts to read. */
    private static final String READING = "\033[?2004h";

    private static Federation federation;

    @TempDir
    Path folder;

    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private PipedOutputStream keys;
    private Future<?> session;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE orders (id INTEGER PRIMARY KEY, \"Total\" DECIMAL(8,2) CHECK (id > 0), placed DATE) FRAGMENT BY HASH (id) INTO 2",
                    "INSERT INTO orders VALUES (1, 2.50, '2026-01-31')");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void open() throws Exception {
        keys = new PipedOutputStream();
        shown.reset();
        Terminal terminal = TerminalBuilder.builder()
                .system(false)
                .provider("exec")
                .type("xterm")
                .graphemeCluster(false)
                .streams(new PipedInputStream(keys, 1 << 16), shown)
                .encoding(UTF_8)
                .size(Size.of(100, 30))
                .build();
        Map<String, String> environment =
                Map.of("HOME", folder.toString(), "PAGER", "head -50 > " + folder.resolve("paged"));
        FutureTask<?> task = new FutureTask<>(() -> {
            try (terminal;
                    Client client = federation.connect(1)) {
                new Shell(terminal, client.connection(), environment).run(Format.TABLE, false);
            }
            return null;
        });
        session = task;
        new Thread(task, "shell").start();
        awaitShown(READING);
    }

    @AfterEach
    void quit() throws Exception {
        type("\\q\r");
        session.get(1, TimeUnit.MINUTES);
    }

    @Test
    void aStatementSpansLinesAndIsRecalledWhole() throws Exception {
        assertThat(enter("SELECT 'a;\r!!b' AS two,\r/* ; */ id FROM orders; -- done"))
                .contains("-> ", "a;\\n!!b |  1");
        quit();
        open();
        assertThat(enter(UP + UP)).contains("a;\\n!!b |  1");
    }

    @Test
    void onlyWhatWasBoughtShowsACost() throws Exception {
        assertThat(enter("SELECT sum(id) FROM orders;"))
                .containsPattern("\\(1 row\\)\nCost \\d+\\.\\d+ credits, delay [\\d.]+ ms")
                .doesNotContain("Time:");
        assertThat(enter("\\timing")).contains("Timing is on.");
        assertThat(enter("SET protocol = 'bid';")).contains("OK", "Time: ").doesNotContain("Cost");
    }

    @Test
    void tabCompletesKeywordsTablesColumnsAndCommands() throws Exception {
        assertThat(enter("sele\t* from orde\twhere plac\tis not null;")).contains("1 |  2.50 | 2026-01-31");
        assertThat(enter("SELECT o.\"T FROM orders AS o;" + CTRL_A + CTRL_F.repeat(11) + "\t"))
                .contains("Total\n-----\n 2.50");
        assertThat(enter("TABLE agor\tsch\t;")).contains("public      | site1");
        assertThat(enter("\\si\t")).containsPattern("site2 \\| 127.0.0.1:\\d+ \\| up");
    }

    @Test
    void tablesAreListedAndDescribed() throws Exception {
        assertThat(enter("\\dt ORD*")).containsPattern("public \\| orders \\| table \\| +2 \\| +1 \\| site1, site2");
        assertThat(enter("\\dt o_ders")).contains("(0 rows)");
        assertThat(enter("\\d orders"))
                .contains("Total  | numeric(8,2)", "orders_pkey PRIMARY KEY (id)", "CHECK (", "2: owner at site2");
        assertThat(enter("\\d ordrs")).contains("ERROR 42P01", "Did you mean \"orders\"?");
        assertThat(enter("\\nope")).contains("there is no command \\nope");
    }

    @Test
    void aCaretStandsUnderTheError() throws Exception {
        assertThat(enter("SELECT 1; SELECT id,\r'漢😀', nope FROM orders; SELECT 6 * 7;"))
                .contains("LINE 2: '漢😀', nope FROM orders\n" + " ".repeat(16) + "^\n")
                .doesNotContain("\n      42");
    }

    @Test
    void ctrlCCancelsALongQueryWhichShowsItsProgress() throws Exception {
        shown.reset();
        type(
                "SELECT count(*) FROM generate_series(1, 1000000) a(x), generate_series(1, 1000000) b(y) WHERE x + y = 1;\r");
        awaitShown("no rows yet (Ctrl-C cancels)");
        cancel();
        federation.awaitIdle();
        assertThat(enter("SELECT 6 * 7 AS n;")).contains("42");
    }

    @Test
    void aStreamsRowsShowAsTheyComeUntilCtrlC() throws Exception {
        try (Client producer = federation.connect(2)) {
            producer.run("CREATE STREAM news (ts TIMESTAMP, line TEXT) ORDERED BY ts");
            shown.reset();
            type("SELECT /* live */ STREAM upper(line) FROM news STARTING AT '2026-01-01';\r");
            for (String line : List.of("first", "second")) {
                producer.run("INSERT INTO news VALUES ('2026-01-01', '" + line + "')");
                awaitShown(line.toUpperCase(Locale.ROOT));
            }
            cancel();
            assertThat(enter("\\d news")).contains("Stream public.news");
            producer.run("DROP STREAM news");
        }
    }

    @Test
    void ctrlCAtThePromptDropsWhatWasTyped() throws Exception {
        shown.reset();
        type("DROP TABLE orders\r");
        awaitShown("-> ");
        shown.reset();
        type(CTRL_C);
        awaitShown(READING);
        assertThat(enter("; SELECT count(*) FROM orders;")).contains("(1 row)").doesNotContain("OK");
    }

    @Test
    void whatOutgrowsTheScreenIsPagedUntilThePagerQuits() throws Exception {
        assertThat(enter("SELECT generate_series(1, 20) AS n;")).contains("(20 rows)");
        assertThat(folder.resolve("paged")).doesNotExist();

        assertThat(enter("SELECT generate_series(1, 100000000) AS n;")).contains("stopped before the last row");
        assertThat(Files.readAllLines(folder.resolve("paged"))).hasSize(50).startsWith("   n");
        federation.awaitIdle();

        enter("\\pager off");
        assertThat(enter("SELECT generate_series(1, 40) AS n;")).contains("(40 rows)");
    }

    @Test
    void aPasswordStaysOutOfTheHistory() throws Exception {
        enter("CREATE USER ann\rpassword 'secret one';");
        assertThat(enter("ALTER USER ann PASWORD 'secret two';"))
                .contains("ERROR 42601")
                .doesNotContain("LINE 1");
        enter("DROP USER ann;");

        Path history = folder.resolve(".agora_history");
        assertThat(Files.readString(history)).contains("DROP USER ann").doesNotContain("secret");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
    }

    @Test
    void thePromptShowsTheTransaction() throws Exception {
        enter("BEGIN;");
        assertThat(enter("SELECT 1 / 0;")).contains("agora*> ");
        assertThat(enter("ROLLBACK;")).contains("agora!> ");
        assertThat(enter("SELECT 1;")).doesNotContain("agora!> ", "agora*> ");
    }

    @Test
    void aPipeGetsPlainRowsAndStopsAtTheFirstError() throws Exception {
        Path included = Files.writeString(folder.resolve("more.sql"), "SELECT 2 AS b;\nSELECT 1 / 0;");
        StringWriter out = new StringWriter();
        StringWriter messages = new StringWriter();
        try (Client client = federation.connect(1)) {
            Interpreter interpreter = new Interpreter(
                    client.connection(), Screen.plain(out, new PrintWriter(messages)), Format.TABLE, true);
            String script = "\\x\nSELECT id FROM orders;\n\\format csv\nSELECT '=1+1' AS \"@a\", -1 AS n;\\i "
                    + included + "\nSELECT 3";
            assertThat(interpreter.run(new StringReader(script), null)).isFalse();
        }
        assertThat(out).hasToString("-[ row 1 ]-\nid | 1\n(1 row)\n'@a,n\n'=1+1,-1\nb\n2\n");
        assertThat(messages)
                .hasToString("Expanded display is on.\nERROR 22012: division by zero\nIn the statement at " + included
                        + ":2\n");
    }

    private void cancel() throws Exception {
        shown.reset();
        type(CTRL_C);
        awaitShown("ERROR 57014");
        awaitShown(READING);
    }

    /** What appears up to the next prompt, with the last prompt before it. */
    private String enter(String text) throws Exception {
        String prompt = shown.toString(UTF_8);
        shown.reset();
        type(text + "\r");
        awaitShown(READING);
        return (prompt.substring(Math.max(0, prompt.lastIndexOf(READING))) + shown.toString(UTF_8)).replace("\r", "");
    }

    private void type(String text) throws IOException {
        keys.write(text.getBytes(UTF_8));
        keys.flush();
    }

    private void awaitShown(String text) {
        Eventually.holds(() -> assertThat(shown.toString(UTF_8)).contains(text));
    }
}
