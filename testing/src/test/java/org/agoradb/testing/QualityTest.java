package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Course;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Incomplete answers, first rows and rules. Each rule is for one user, and site 3 asks 5 credits more for a task. */
class QualityTest {
    private static final String RULES = """
            [[rule]]
            name = "give up"
            on = "delay"
            when = "requester == 'aborted' && 'public.day' in tables && stage == 'sending'"
            do = "abort"

            [[rule]]
            on = "delay"
            when = "requester == 'moved' && site == 'site2' && work == 'scan'"
            do = "reauction"

            [[rule]]
            on = "delay"
            when = "requester == 'squeezed' && site == 'site2' && sending > 0.5"
            do = "compress"

            [[rule]]
            on = "delay"
            when = "requester == 'urgent' && stage == 'queued'"
            do = "priority"
            priority = 5

            [[rule]]
            on = "coverage"
            when = "requester == 'thorough'"
            do = "add_fragment"

            [[rule]]
            on = "first_row"
            when = "requester == 'impatient'"
            do = "abort"
            """;
    private static final String DAYS = "SELECT count(*), min(d), max(d) FROM day";

    private static Federation federation;
    private final List<Client> clients = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3, site -> switch (site) {
            case 1 -> "";
            case 2 -> "[capacity]\ntasks = 1\n[[rule]]\nwhen = 'size(tables) == 0'\nrefuse = 'only scans'";
            default -> "[[rule]]\nwhen = 'size(tables) == 0'\nrefuse = 'only scans'\n[[rule]]\nadd = 5";
        });
        Files.writeString(federation.folder(1).quality(), RULES);
        try (Client owner = Client.of(federation.url(1) + "?user=aborted")) {
            owner.run(
                    "CREATE TABLE day FRAGMENT BY RANGE (d) SPLIT AT (11, 21) AT (site1, site2, site3) AS SELECT d FROM generate_series(1, 30) d",
                    "CREATE TABLE pair FRAGMENT BY RANGE (d) SPLIT AT (11) AT (site1, site2) AS SELECT d FROM generate_series(1, 30) d",
                    "ALTER TABLE pair COPY FRAGMENT 2 TO site3",
                    "CREATE TABLE lone AT site2 AS SELECT CAST(1 AS BIGINT) AS k",
                    "ANALYZE");
            federation.holds.hold(QualityTest::pullsFromSite2);
            owner.run("SET statement_timeout = '1s'");
            Eventually.holds(() ->
                    assertThat(owner.failure(DAYS)).as("the rules are read").startsWith("53A04"));
            federation.holds.release();
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @AfterEach
    void mend() throws SQLException {
        for (Client client : clients) {
            client.close();
        }
        federation.holds.release();
        federation.wires.mend(2);
        federation.awaitIdle();
    }

    @Test
    void anIncompleteAnswerNamesWhatItLacks() throws Exception {
        Client client = connect("min_coverage=0.6");
        assertThat(client.answer(DAYS)).containsExactly("30|1|30");
        federation.wires.cut(2);

        assertThat(client.answer(DAYS))
                .containsExactly(
                        "20|1|30",
                        "01A01: the answer leaves out 1 of the 3 fragments of public.day that the query reads: fragment 2 with d from 11 to below 21 (site2: site site2 cannot be reached: UNAVAILABLE)");
        assertThat(client.answer("SELECT count(*) FROM day WHERE d > 25")).containsExactly("5");
        assertThat(client.answer("SELECT count(*) FROM pair"))
                .as("a copy comes before an omission")
                .containsExactly("30");
        assertThat(client.failure("SELECT * FROM day WHERE d > 15"))
                .startsWith("53A02")
                .contains("min_coverage of 0.6");
        assertThat(client.failure("SELECT * FROM day, lone"))
                .as("each table must meet it")
                .startsWith("53A02");
        assertThat(client.failure("CREATE TABLE partial AT site1 AS SELECT * FROM day"))
                .as("a write is whole")
                .matches("(?s)(53A02|08006).*");
    }

    @Test
    void anIncompleteAnswerIsThatOfTheTableWithoutItsFragment() throws Exception {
        Client client = connect("min_coverage=0.5");
        federation.wires.cut(2);
        String rest = "(SELECT d FROM generate_series(1, 30) d WHERE d < 11 OR d > 20)";
        for (String query : List.of(
                "SELECT a.d, b.d FROM %s a JOIN %s b ON a.d = b.d + 10 OR a.d = b.d + 20 ORDER BY 1, 2",
                "SELECT p.d FROM pair p WHERE p.d NOT IN (SELECT d FROM %s a) ORDER BY 1",
                "SELECT p.d, (SELECT max(d) FROM %s a WHERE a.d < p.d) FROM pair p ORDER BY 1",
                "SELECT p.d, a.d FROM pair p LEFT JOIN %s a ON a.d = p.d ORDER BY 1",
                "SELECT d / 4, avg(d), count(*) FROM %s a GROUP BY 1 ORDER BY 1",
                "SELECT count(*) FROM %s a WHERE d = 15 UNION ALL SELECT sum(d) FROM %s b ORDER BY 1")) {
            List<String> answer = new ArrayList<>(client.answer(query.replace("%s", "day")));

            assertThat(answer.remove(answer.size() - 1)).as(query).startsWith("01A01");
            assertThat(answer).as(query).isEqualTo(client.answer(query.replace("%s", rest)));
        }
        try (PreparedStatement query = client.connection().prepareStatement("SELECT count(*) FROM day WHERE d > ?")) {
            for (int least : List.of(2, 5, 25)) {
                query.setInt(1, least);
                ResultSet rows = query.executeQuery();
                rows.next();
                assertThat(rows.getInt(1)).isEqualTo(least > 20 ? 5 : 20 - least);
                assertThat(rows.getWarnings() == null)
                        .isEqualTo(query.getWarnings() == null)
                        .isEqualTo(least > 20);
            }
        }
    }

    @Test
    void theDearestFragmentIsLeftOutOfAQueryThatIsOverItsBudget() throws Exception {
        assertThat(connect("budget=1@1h").failure(DAYS)).startsWith("53A01");
        assertThat(connect("budget=1@1h&min_coverage=0.7").failure(DAYS))
                .startsWith("53A01")
                .contains("min_coverage of 0.7");
        assertThat(connect("budget=1@1h&min_coverage=0.3").answer(DAYS))
                .containsExactly(
                        "20|1|20",
                        "01A01: the answer leaves out 1 of the 3 fragments of public.day that the query reads: fragment 3 with d from 21 up (left out to fit the budget)");
    }

    @Test
    void theFirstRowIsBidForApartFromTheLast() throws Exception {
        String endless = "SELECT n FROM generate_series(1, 100000000000) n";
        Client client = connect("first_row_within=10s");

        try (Statement statement = client.connection().createStatement()) {
            assertThat(statement.executeQuery(endless).next()).isTrue();
        }
        assertThat(client.records("EXPLAIN BIDS " + endless))
                .anyMatch(bid -> String.valueOf(bid.get("note")).startsWith("first row in"));
        assertThat(client.failure(endless + " ORDER BY n DESC"))
                .startsWith("53A01: no plan gives its first row within 10s");
        assertThat(connect("budget=1@10s").rows(endless + " LIMIT 2")).containsExactly("1", "2");
        assertThat(connect("budget=1@10s").failure(endless + " ORDER BY n DESC LIMIT 2"))
                .startsWith("53A01");
    }

    @Test
    void rowsFromTheOtherInputsGoOnWhileOneIsLate() throws Exception {
        Client client = connect("user=anyone");
        federation.holds.hold(QualityTest::pullsFromSite2);

        assertThat(client.rows("SELECT d FROM day LIMIT 12 OFFSET 3"))
                .hasSize(12)
                .doesNotHaveDuplicates()
                .noneMatch(d -> Integer.parseInt(d) > 10 && Integer.parseInt(d) < 21);
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT d FROM day")) {
            for (int row = 0; row < 20; row++) {
                assertThat(rows.next()).isTrue();
            }
            federation.holds.release();
            assertThat(Client.drain(rows)).isEqualTo(10);
        }
    }

    @Test
    void aLimitAndAnOffsetCutThroughBatchesAsTheyArrive() throws Exception {
        String rows = "SELECT d, n, CASE WHEN n % 3 > 0 THEN d || '/' || n END FROM day, generate_series(1, 3000) n";
        Client client = connect("user=anyone");

        List<String> middle = client.rows(rows + " LIMIT 31000 OFFSET 29999");
        assertThat(Set.copyOf(middle))
                .hasSize(31000)
                .hasSameSizeAs(middle)
                .allMatch(row -> row.matches("(\\d+)\\|(\\d+)\\|(\\1/\\2|null)"));
        assertThat(client.rows(rows + " OFFSET 89998")).hasSize(2);
        assertThat(client.rows(rows + " LIMIT 0")).isEmpty();
    }

    @Test
    void aRuleAbortsAQueryThatWillBeLateAndItsUserPaysNothing() throws Exception {
        federation.holds.hold(QualityTest::pullsFromSite2);
        Client client = connect("user=aborted");

        assertThat(client.failure(DAYS))
                .matches(
                        "(?s)53A04: the query was aborted by rule 1 \\('give up'\\) on a forecast of a delay of \\d+ ms, past \\d+ ms, as task \\S+ at site2 was sending.*");
        assertThat(client.rows("SELECT DISTINCT state, cost FROM agora.queries WHERE statement = '" + DAYS
                        + "' AND requester = 'aborted' AND state = 'failed'"))
                .containsExactly("failed|0.000000");
        assertThat(connect("user=impatient&first_row_within=1s").failure(DAYS))
                .startsWith("53A04")
                .contains("rule 6", "a first row after");
    }

    @Test
    void aRuleAuctionsALateTaskAgain() throws Exception {
        federation.holds.hold(QualityTest::pullsFromSite2);
        Client client = connect("user=moved&protocol=bid&budget=100@1s");

        assertThat(client.fired("SELECT d FROM pair ORDER BY d"))
                .singleElement()
                .asString()
                .startsWith("site2: attempt 1")
                .contains("rule 2")
                .endsWith("auctioned again");
    }

    @ParameterizedTest
    @CsvSource({
        "Exchange/, 'SELECT d, repeat(''x'', 90), n FROM day, generate_series(1, 20000) n WHERE d IN (1, 15)'",
        "Market/Award, 'SELECT k, repeat(''x'', 900), n FROM lone, generate_series(1, 30000) n'"
    })
    void aRuleCompressesRowsThatTheirLinkHoldsBack(String method, String query) throws Exception {
        AtomicInteger asks = new AtomicInteger();
        AtomicInteger passed = new AtomicInteger(method.startsWith("Market") ? 0 : 2);
        // An award's request and its end must get through, for there to be rows to hold.
        federation.holds.hold(
                route -> route.to() == 2 && route.method().startsWith(method) && passed.incrementAndGet() > 2);
        federation.holds.listen((route, request) -> {
            if (request instanceof Course course
                    && course.getCompressedCount() > 0
                    && route.to() == 2
                    && asks.incrementAndGet() > 1) {
                federation.holds.release();
            }
        });
        federation.holds.takeBytesSaved();

        assertThat(connect("user=squeezed").fired(query))
                .anyMatch(line -> line.startsWith("site2") && line.endsWith("compressed its rows"));
        assertThat(federation.holds.takeBytesSaved()).isGreaterThan(1_000_000);
    }

    @Test
    void aRuleMovesAQueuedQueryAheadOfItsHomesOthers() throws Exception {
        Client client = connect("user=urgent");
        Hog first = new Hog(federation.url(1), "lone");
        awaitTasksAtSite2(client, 1);
        try (first;
                Hog second = new Hog(federation.url(1), "lone")) {
            awaitTasksAtSite2(client, 2);
            AtomicInteger asks = new AtomicInteger();
            CompletableFuture<Boolean> raised = new CompletableFuture<>();
            federation.holds.listen((route, request) -> {
                if (request instanceof Course course && course.getPriority() == 5 && asks.incrementAndGet() > 1) {
                    raised.complete(true);
                }
            });
            Future<List<String>> fired = Eventually.started(() -> client.fired("SELECT count(*) FROM lone"));
            raised.get();
            first.close();

            assertThat(fired.get()).first().asString().endsWith("set the priority to 5");
        }
    }

    @Test
    void aRuleAddsAFragmentThatWasTooDearWhenAnotherIsAboutToBeLost() throws Exception {
        federation.holds.listen((route, request) -> {
            if (request instanceof Contract) {
                federation.holds.hold(any -> any.touches(2));
            }
        });
        Client client = connect("user=thorough&budget=1@1h&min_coverage=0.6");

        assertThat(client.answer(DAYS))
                .containsExactly(
                        "20|1|30",
                        "01A01: the answer leaves out 1 of the 3 fragments of public.day that the query reads: fragment 2 with d from 11 to below 21 (site2 does not answer)");
        federation.holds.release();
        assertThat(connect("user=thorough")
                        .rows("SELECT cost FROM agora.queries WHERE requester = 'thorough' AND statement = '" + DAYS
                                + "'"))
                .as("the home site bears the rest")
                .containsExactly("1.000000");
    }

    @Test
    void badSettingsAreRefused() throws Exception {
        Client client = connect("min_coverage=.50");
        assertThat(client.rows("SHOW min_coverage")).containsExactly("0.5");
        for (String setting : List.of(
                "min_coverage = 1.5",
                "min_coverage = '-0.1'",
                "min_coverage = 'NaN'",
                "min_coverage = '50%'",
                "first_row_within = 'soon'")) {
            assertThat(client.failure("SET " + setting)).startsWith("22023");
        }
    }

    private static boolean pullsFromSite2(Holds.Route route) {
        return route.to() == 2 && route.method().startsWith("Exchange/");
    }

    private static void awaitTasksAtSite2(Client client, int tasks) {
        Eventually.holds(() -> assertThat(client.rows(
                        "SELECT round(load * " + Runtime.getRuntime().availableProcessors() + ") >= " + tasks
                                + " FROM agora.sites WHERE site = 'site2'"))
                .containsExactly("true"));
    }

    private Client connect(String options) throws SQLException {
        Client client = Client.of(federation.url(1) + "?" + options);
        clients.add(client);
        return client;
    }
}
