package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.bidder.pricing.Policy;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The distribution's command, with each site a process of its own. */
@Tag("thorough")
class CommandLineIT {
    private static final int PORT = Federation.freePorts(3);
    private static final String URL = "jdbc:agora://127.0.0.1:" + (PORT + 1);

    @TempDir
    static Path folder;

    private record Outcome(int status, String out, String err) {}

    @BeforeAll
    static void up() throws Exception {
        Outcome up = agora("local", "up", "--dir", folder.toString(), "--port", "" + PORT);
        assertThat(up.out()).as(up.err()).contains("site1   up", "site2   up", "site3   up");
    }

    @AfterAll
    static void down() throws Exception {
        List<Path> unpacked = unpackedLibraries(site(1).process().orElseThrow());
        assertThat(agora("local", "down", "--dir", folder.toString()).status()).isZero();
        assertThat(agora("local", "status", "--dir", folder.toString()).out()).doesNotContain(" up ");
        assertThat(site(1).path().resolve("site.pid")).doesNotExist();
        assertThat(unpacked).noneMatch(Files::exists);
        assertThat(Files.readString(site(1).log())).doesNotContain("ERROR", "\tat ");
    }

    @Test
    void sqlPrintsResultsAndStopsAtTheFirstError() throws Exception {
        Outcome outcome = agora(
                "sql",
                "--url",
                URL,
                "--format",
                "csv",
                "-e",
                "CREATE TABLE word (w TEXT); INSERT INTO word VALUES ('é;,'), (NULL); SELECT w FROM word ORDER BY w; SELECT 1 / 0; DROP TABLE word");
        assertThat(outcome).isEqualTo(new Outcome(1, "w\n\"é;,\"\n\n", "ERROR 22012: division by zero\n"));
        assertThat(agora("sql", "--url", URL, "--format", "json", "-e", "SELECT count(*) AS n FROM word"))
                .isEqualTo(new Outcome(0, "[{\"n\":2}]\n", ""));
    }

    @Test
    void everySiteThatWorksOnAQueryLogsItsId() throws Exception {
        try (Client client = Client.of(URL)) {
            client.run("CREATE TABLE logged (k INTEGER) FRAGMENT BY HASH (k) INTO 3");
            client.rows("SELECT count(*) FROM logged");
            String mark = "[" + client.records("SHOW last_query").get(0).get("query_id") + "] - ";

            for (int number = 1; number <= 3; number++) {
                Path log = site(number).log();
                Eventually.holds(() -> assertThat(Files.readString(log)).contains(mark + "Task "));
            }
            assertThat(Files.readString(site(1).log())).containsOnlyOnce(mark + "Query of ");
        }
    }

    @Test
    void loadCreatesATableThatAScriptCanDescribe() throws Exception {
        Path file = Files.writeString(folder.resolve("sale.csv"), "Item;Price\r\ntea;1,50\r\n");
        Outcome load = agora("load", "--url", URL, "--table", "sale", file.toString());
        assertThat(load.err()).endsWith("Loaded 1 row into sale\n").doesNotContain("\r");
        assertThat(load.out()).isEmpty();

        assertThat(agora("sql", "--url", URL, "--format", "csv", "-e", "\\d sale\nTABLE sale")
                        .out())
                .isEqualTo(
                        "column,type,nullable,default\nitem,text,\"\",\"\"\nprice,\"numeric(18,2)\",\"\",\"\"\nitem,price\ntea,1.50\n");
        assertThat(agora("load", "--url", URL, "--table", "sale", "--skip-last", "-1", file.toString())
                        .status())
                .isEqualTo(2);
    }

    @Test
    void aFailureIsOneLineAndWrongUsageIsStatusTwo() throws Exception {
        Outcome locked = agora("site", "run", "--dir", site(1).path().toString());
        assertThat(locked.status()).isOne();
        assertThat(locked.err()).hasLineCount(1).contains("already running");
        assertThat(agora("sql", "--format", "xml").status()).isEqualTo(2);
    }

    @Test
    void anInvitationIsForOneNameAndComesFromAnIssuer() throws Exception {
        String paris = folder.resolve("paris").toString();
        assertThat(agora("site", "init", "--dir", paris, "--name", "paris", "--secure")
                        .status())
                .isZero();
        Outcome invited = agora("site", "invite", "--dir", paris, "--name", "tokyo", "--host", "127.0.0.1");
        Path file = Files.writeString(
                folder.resolve("invitation"), "\uFEFF" + invited.out().replace("\n", "\r\n"));

        assertThat(agora("site", "init", "--dir", folder + "/osaka", "--name", "osaka", "--invitation", file.toString())
                        .err())
                .contains("the invitation is for site tokyo at host 127.0.0.1");
        assertThat(agora("site", "invite", "--dir", site(1).path().toString(), "--name", "x", "--host", "x")
                        .err())
                .contains("issues no certificates");
    }

    @Test
    void aKilledSiteComesBackWithEveryAcknowledgedRow() throws Exception {
        try (Client client = Client.of(URL)) {
            client.run(
                    "CREATE TABLE kept (k INTEGER PRIMARY KEY) FRAGMENT BY HASH (k) INTO 3",
                    "INSERT INTO kept SELECT n FROM generate_series(1, 1000) AS s(n)");
            ProcessHandle victim = site(2).process().orElseThrow();
            victim.destroyForcibly();
            Eventually.holds(() -> assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'down'"))
                    .containsExactly("site2"));
            assertThat(client.failure("SELECT count(*) FROM kept")).contains("site2");
            assertThat(agora("local", "up", "--dir", folder.toString()).status())
                    .isZero();
            assertThat(client.rows("SELECT count(*), sum(k) FROM kept")).containsExactly("1000|500500");
        }
    }

    @Test
    void booksAgreeAfterSitesAreKilledAtWork() throws Exception {
        try (Client client = Client.of(URL)) {
            client.run("CREATE TABLE busy FRAGMENT BY HASH (k) INTO 3 AS SELECT generate_series(1, 100) AS k");
            assertThat(client.rows("SELECT count(*) FROM busy")).containsExactly("100");
            AtomicInteger answers = new AtomicInteger();
            List<Thread> users = IntStream.rangeClosed(2, 3)
                    .mapToObj(home -> new Thread(() -> queryUntilFailure(home, answers)))
                    .toList();
            users.forEach(Thread::start);
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT DISTINCT payer FROM agora.ledger WHERE site = 'site1'"))
                            .contains("site2", "site3"));
            for (int victim = 2; victim <= 3; victim++) {
                site(victim).process().orElseThrow().destroyForcibly();
            }
            for (Thread user : users) {
                user.join();
            }
            assertThat(agora("local", "up", "--dir", folder.toString()).status())
                    .isZero();
            assertThat(answers).hasPositiveValue();

            assertThat(client.rows("SELECT site, sum(balance) FROM agora.accounts GROUP BY site ORDER BY site"))
                    .containsExactly("site1|0.000000", "site2|0.000000", "site3|0.000000");
            // Looking is work too. It is paid for by site1, which may therefore be ahead of its payees.
            Eventually.holds(
                    () -> assertThat(client.rows("""
                    SELECT payer, payee, sum(CASE site WHEN payer THEN amount ELSE -amount END) FROM agora.ledger
                    WHERE payer <> payee AND payer NOT LIKE 'user:%' AND query_id NOT IN
                      (SELECT query_id FROM agora.queries WHERE statement LIKE '%agora.ledger%')
                    GROUP BY 1, 2""")).hasSize(6).allMatch(pair -> pair.endsWith("|0.000000")));
            assertThat(
                            client.rows(
                                    "SELECT sum(balance) FROM agora.accounts WHERE site || account IN ('site2site3', 'site3site2')"))
                    .containsExactly("0.000000");
        }
    }

    @Test
    void policyCommandsPointAtMistakesAndReplayRequests() throws Exception {
        Path file = Files.writeString(folder.resolve("trial.toml"), "[[rule]]\nadd = '1.0 + lode'\n");
        assertThat(agora("policy", "check", file.toString()))
                .isEqualTo(
                        new Outcome(
                                1,
                                "",
                                file
                                        + ":2:14: in 'add': undeclared reference to 'lode'\nadd = '1.0 + lode'\n             ^\n"));
        try (Stream<Path> shipped = Files.list(Path.of(System.getProperty("agora.home"), "policies"))) {
            assertThat(shipped)
                    .hasSize(4)
                    .allSatisfy(policy -> Policy.parse(policy.toString(), Files.readString(policy)));
        }

        Files.writeString(file, "[[rule]]\nrefuse = 'closed'\n");
        Eventually.holds(() -> assertThat(
                        agora("policy", "simulate", "--dir", site(1).path().toString(), file.toString())
                                .out())
                .containsPattern("total +(\\d+) +0 +\\1 +[1-9]\\d* +0 +[\\d.]+ +0.000000"));
    }

    private static void queryUntilFailure(int home, AtomicInteger answers) {
        Client.failureOf(() -> {
            try (Client client = Client.of("jdbc:agora://127.0.0.1:" + (PORT + home))) {
                while (client.rows("SELECT sum(k) FROM busy").equals(List.of("5050"))) {
                    answers.incrementAndGet();
                }
            }
        });
    }

    @Test
    void aSilentSiteIsLeftOutOfTheAuction() throws Exception {
        String pid = "" + site(3).process().orElseThrow().pid();
        try (Client client = Client.of(URL)) {
            client.run(
                    "CREATE TABLE near (k INTEGER) FRAGMENT BY HASH (k) INTO 2 AT (site1, site2)",
                    "INSERT INTO near VALUES (1), (2), (3), (4)");
            assertThat(client.rows("SELECT sum(k) FROM near")).containsExactly("10");
            run(List.of("sh", "-c", "kill -STOP " + pid));
            try {
                assertThat(client.records("EXPLAIN BIDS SELECT sum(k) FROM near"))
                        .filteredOn(bid -> bid.get("site").equals("site3"))
                        .extracting(bid -> bid.get("note"))
                        .containsExactly("site site3 cannot be reached: it did not answer in time");
                assertThat(client.rows("SELECT sum(k) FROM near")).containsExactly("10");
            } finally {
                run(List.of("sh", "-c", "kill -CONT " + pid));
            }
        }
    }

    @Test
    void aSiteWithLittleMemoryOutlivesWhatItCannotHold() throws Exception {
        Path small = folder.resolve("small");
        int port = Federation.freePorts(1);
        SiteFolder site = new SiteFolder(small.resolve("site1"));
        site.create(SiteConfig.of("site1", "127.0.0.1:" + (port + 1), null));
        Files.writeString(site.configFile(), "memory = '512MB'", StandardOpenOption.APPEND);
        assertThat(agora("local", "up", "--dir", small.toString()).status()).isZero();
        try (Client client = Client.of("jdbc:agora://127.0.0.1:" + (port + 1));
                PreparedStatement insert = client.connection().prepareStatement("INSERT INTO wide VALUES (?)")) {
            assertThat(site.process().orElseThrow().info().arguments().orElseThrow())
                    .contains("-Xmx110m");
            client.run("CREATE TABLE wide (v TEXT)");
            assertThat(client.failure(
                            "INSERT INTO wide SELECT repeat('é€', 5000000 + n) FROM generate_series(1, 1) s(n)"))
                    .startsWith("53200");
            assertThat(client.failure("SELECT repeat('é€', 5000000) || n FROM generate_series(1, 1) s(n)"))
                    .contains("out of memory");
            assertThat(client.failure("SELECT repeat('é€', 30000000 + n) FROM generate_series(1, 1) s(n)"))
                    .startsWith("53200");
            insert.setString(1, "x".repeat(30_000_000));
            assertThat(Client.failureOf(insert::execute)).startsWith("53200");
            insert.setString(1, "x".repeat(30_000));
            for (int row = 0; row < 1000; row++) {
                insert.addBatch();
            }
            insert.executeBatch();
            assertThat(client.rows("SELECT count(*), max(length(v)) FROM wide")).containsExactly("1000|30000");
        } finally {
            assertThat(agora("local", "down", "--dir", small.toString()).status())
                    .isZero();
        }
    }

    @Test
    void theDriversJarNeedsNothingBesideIt() throws Exception {
        URL jar = Path.of(agora("driver").out().strip()).toUri().toURL();
        // Left open, since the driver's threads outlive its connections.
        ClassLoader alone = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
        Driver driver = ServiceLoader.load(Driver.class, alone).findFirst().orElseThrow();
        try (Client client = new Client(driver.connect(URL, new Properties()))) {
            assertThat(client.rows("SELECT 1.50, DATE '2024-02-29'")).containsExactly("1.50|2024-02-29");
        }
        assertThat(alone.getResource("io/grpc/Status.class")).isNull();
    }

    @Test
    void theDemoShowsBidsWinnersAndEveryQuery() throws Exception {
        Outcome demo = agora("demo");
        assertThat(demo.status()).as(demo.err()).isZero();
        assertThat(demo.out()).contains("expires_at", "promised_ms", "edits pricing.toml", "q22");
        assertThat(demo.out()).containsSubsequence("went to site3", "edits pricing.toml", "went to site2");
    }

    private static List<Path> unpackedLibraries(ProcessHandle process) throws IOException {
        Path mappings = Path.of("/proc/" + process.pid() + "/maps");
        return Files.notExists(mappings)
                ? List.of()
                : Files.readAllLines(mappings).stream()
                        .filter(line -> line.contains("/libduckdb_java"))
                        .map(line -> Path.of(line.substring(line.indexOf('/'))))
                        .toList();
    }

    private static SiteFolder site(int number) {
        return new SiteFolder(folder.resolve("site" + number));
    }

    private static Outcome agora(String... arguments) throws Exception {
        return run(Stream.concat(Stream.of(System.getProperty("agora.home") + "/bin/agora"), Stream.of(arguments))
                .toList());
    }

    private static Outcome run(List<String> command) throws Exception {
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        int status = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start()
                .waitFor();
        return new Outcome(status, Files.readString(out), Files.readString(err));
    }
}
