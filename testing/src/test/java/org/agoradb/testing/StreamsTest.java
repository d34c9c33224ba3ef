package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams as their users meet them. The events' times are seconds after a midnight. */
class StreamsTest {
    private static final String TICKS =
            "CREATE STREAM ticks (ts TIMESTAMP, symbol VARCHAR, price DECIMAL(12,2)) ORDERED BY ts ";
    private static final String PER_MINUTE =
            "SELECT window_start::TIME AS minute, symbol, sum(price) AS total FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol";

    private static Federation federation;
    private static int schemas;
    private Client client;
    private String url;

    @BeforeAll
    static void start() throws IOException {
        federation = Federation.of(2);
    }

    @AfterAll
    static void stop() throws IOException {
        federation.close();
    }

    @BeforeEach
    void enterNewSchema() throws SQLException {
        url = federation.url(1) + "?schema=s" + ++schemas;
        client = Client.of(url);
        client.run("CREATE SCHEMA s" + schemas);
    }

    @AfterEach
    void dropSchema() throws SQLException {
        try (Client closed = client) {
            closed.run("ROLLBACK", "DROP SCHEMA s" + schemas + " CASCADE");
        }
    }

    /** Each event is its second, and then its other values in SQL. */
    static String insert(String stream, String... events) {
        return Stream.of(events)
                .map(event ->
                        event.replaceFirst("^([\\d.]+)(.*)", "(TIMESTAMP '2026-01-01' + INTERVAL '$1 seconds'$2)"))
                .collect(Collectors.joining(", ", "INSERT INTO " + stream + " VALUES ", ""));
    }

    private void ticks(String... events) throws SQLException {
        client.run(insert("ticks", events));
    }

    private static String status(String columns) {
        return "SELECT " + columns + " FROM agora.continuous_queries WHERE schema_name = current_schema";
    }

    @Test
    void theManualsExampleGivesWhatItShows() throws Exception {
        String[] blocks = Files.readString(Path.of("../docs/streams.md")).split("```(sql)?\n", -1);
        client.run(blocks[1].replace("site3", "site2").split(";\n"));
        client.awaitRows(
                "SELECT * FROM minute_prices",
                blocks[3]
                        .lines()
                        .skip(2)
                        .map(row -> row.strip().replaceAll(" *\\| *", "|"))
                        .toArray(String[]::new));
    }

    @Test
    void pushesEventsFromAnotherSiteToAClientUntilItCancels() throws SQLException {
        client.run(TICKS + "AT site2");
        ticks("0, 'OLD', 500");
        try (Watcher watcher = new Watcher(url, "SELECT STREAM symbol, price * 2 FROM ticks WHERE price > 100")) {
            ticks("5, 'A', 101", "6, 'B', 100");
            assertThat(watcher.take(1)).containsExactly("A|202.00");
            ticks("1, 'LATE', 300");
            assertThat(watcher.take(1)).containsExactly("LATE|600.00");
            watcher.statement().cancel();
            assertThat(Client.failureOf(() -> watcher.take(1))).startsWith("57014");
        }
    }

    @Test
    void keepsHistoryAsATableWithItsLateEvents() throws SQLException {
        client.run(
                TICKS + "SLACK '2s' AT site2",
                "CREATE TABLE names (symbol TEXT, name TEXT)",
                "INSERT INTO names VALUES ('A', 'Apples')");
        assertThat(client.rows("SELECT count(*) FROM ticks")).containsExactly("0");
        ticks("10, 'A', 1", "8, 'A', 2", "7.9, 'B', 4");
        assertThat(client.rows("SELECT name, sum(price) FROM ticks JOIN names USING (symbol) GROUP BY 1"))
                .containsExactly("Apples|3.00");
        assertThat(client.rows(
                        "SELECT price FROM ticks WHERE ts >= '2026-01-01 00:00:08' AND ts < '2026-01-01 00:00:10'"))
                .containsExactly("2.00");
        assertThat(client.rows("SELECT symbol FROM TABLE(LATE(TABLE ticks))")).containsExactly("B");
        assertThat(client.rows(
                        "SELECT site, role, events, late_events FROM agora.streams WHERE schema_name = current_schema"))
                .containsExactly("site2|leader|3|1");
        client.run("ANALYZE ticks", "INSERT INTO ticks SELECT ts + INTERVAL '1' HOUR, symbol, price FROM ticks");
        assertThat(client.rows("SELECT count(*) FROM ticks")).containsExactly("6");
    }

    @Test
    void holdsAWindowOpenForTheSlackAndKeepsWhatComesLater() throws SQLException {
        client.run(TICKS + "SLACK '2s'", "CREATE CONTINUOUS QUERY q INTO totals AS " + PER_MINUTE);
        ticks("10, 'A', 1", "61, 'A', 2", "59, 'A', 4");
        ticks("62, 'B', 8", "59.5, 'A', 16");
        client.awaitRows("SELECT * FROM totals", "00:00:00|A|5.00");
        client.awaitRows(
                "SELECT event FROM TABLE(LATE(TABLE q))",
                "ts = '2026-01-01 00:00:59.5', symbol = 'A', price = '16.00'");
        client.awaitRows(status("state, host, events, results, late_events"), "running|site1|5|1|1");
    }

    @Test
    void closesWindowsAtATimeOutAndReplaysThatAlike() throws SQLException {
        client.run(TICKS + "SLACK '2s' TIMEOUT '200ms'", "CREATE CONTINUOUS QUERY q INTO totals AS " + PER_MINUTE);
        ticks("10, 'A', 1", "11, 'A', 2");
        client.awaitRows("SELECT * FROM totals", "00:00:00|A|3.00");
        ticks("12, 'A', 4", "70, 'A', 8");
        client.awaitRows("SELECT * FROM totals", "00:00:00|A|3.00", "00:01:00|A|8.00");
        try (Watcher replay =
                new Watcher(url, PER_MINUTE.replace("SELECT", "SELECT STREAM") + " LIMIT 2 STARTING AT '2026-01-01'")) {
            assertThat(replay.take(3)).containsExactly("00:00:00|A|3.00", "00:01:00|A|8.00");
            assertThat((Throwable) replay.statement().getWarnings())
                    .hasMessage("the result leaves out 1 event that came too late");
        }
    }

    @Test
    void beginsANewSessionAfterATimeOut() throws SQLException {
        client.run(TICKS + "SLACK '5s' TIMEOUT '200ms'");
        try (Watcher watcher = new Watcher(
                url,
                "SELECT STREAM window_end::TIME, sum(price) FROM TABLE(SESSION(TABLE ticks, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_end")) {
            ticks("1, 'A', 1", "3, 'A', 2");
            assertThat(watcher.take(1)).containsExactly("00:00:13|3.00");
            ticks("2, 'A', 4", "5, 'A', 8");
            assertThat(watcher.take(1)).containsExactly("00:00:15|8.00");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
        SESSION(TABLE ticks PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '10' SECOND) ; A|3.00 B|4.00
        COUNTED(TABLE ticks PARTITION BY symbol, DESCRIPTOR(ts), 2) ; A|3.00 B|12.00
        BREAK(TABLE ticks, DESCRIPTOR(ts), DESCRIPTOR(symbol)) ; A|3.00 B|12.00
        """)
    void aViewOfWindowsIsAStreamAndATableAlike(String windows, String first) throws SQLException {
        client.run(
                TICKS,
                "CREATE VIEW v AS SELECT symbol, sum(price) AS total, window_end FROM TABLE(" + windows
                        + ") GROUP BY symbol, window_end");
        ticks(
                "1, 'A', 1",
                "2, 'A', 2",
                "3, 'B', 4",
                "20, 'B', 8",
                "21, 'C', 16",
                "22, 'C', 32",
                "99, 'D', 64",
                "100, 'D', 1");
        String[] expected = first.split(" ");

        try (Watcher watcher = new Watcher(url, "SELECT STREAM symbol, total FROM v STARTING AT '2026-01-01'")) {
            assertThat(watcher.take(3)).contains(expected);
        }
        assertThat(client.rows("SELECT symbol, total FROM v ORDER BY window_end LIMIT 2"))
                .containsExactly(expected);
        client.run("CREATE MATERIALIZED VIEW kept AS TABLE v");
        String text = client.rows(
                        "SELECT view_definition FROM information_schema.views WHERE table_schema = current_schema")
                .get(0);
        assertThat(client.rows(text)).containsExactlyInAnyOrderElementsOf(client.rows("TABLE kept"));
    }

    /** Other keys move the time on past the windows of A and B, which only the time-out ends. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "e, count(*) FROM counted GROUP BY e",
                "e, count(*), sum(n) FROM broken GROUP BY e",
                "symbol, window_end, sum(n) FROM TABLE(TUMBLE(TABLE counted, DESCRIPTOR(e), INTERVAL '10' SECOND)) GROUP BY 1, 2",
                "a.symbol, e, price FROM counted a JOIN ticks t ON t.ts BETWEEN e - INTERVAL '1' SECOND AND e",
                "a.symbol, a.e, b.symbol FROM counted a LEFT JOIN counted b ON a.e = b.e AND a.symbol <> b.symbol"
            })
    void windowsThatATimeOutCutsShortAreInTimeForWhatFollows(String query) throws SQLException {
        String view =
                "CREATE VIEW %s AS SELECT symbol, window_end AS e, sum(price) AS n FROM TABLE(%s(TABLE ticks PARTITION BY symbol, DESCRIPTOR(ts), %s)) GROUP BY 1, 2";
        client.run(
                TICKS + "TIMEOUT '500ms'",
                view.formatted("counted", "COUNTED", "2"),
                view.formatted("broken", "BREAK", "DESCRIPTOR(price)"));
        try (Watcher watcher = new Watcher(url, "SELECT STREAM " + query)) {
            ticks("0, 'B', 1", "1, 'B', 2", "1, 'A', 4", "2, 'B', 8", "30, 'C', 16", "31, 'C', 32");

            assertThat(client.rows("SELECT symbol, e::TIME, n FROM counted ORDER BY n"))
                    .containsExactly("B|00:00:01|3.00", "A|00:00:31|4.00", "B|00:00:31|8.00", "C|00:00:31|48.00");
            List<String> batch = client.rows("SELECT " + query);
            assertThat(watcher.take(batch.size())).containsExactlyInAnyOrderElementsOf(batch);
        }
    }

    @Test
    void startsInThePastAndGoesOnLiveThroughAPause() throws SQLException {
        client.run(TICKS, "CREATE TABLE seen (price INT, note TEXT DEFAULT 'new') AT site2");
        ticks("1, 'A', 1", "2, 'A', 2", "3, 'A', 3");
        client.run(
                "CREATE CONTINUOUS QUERY q INTO seen STARTING AT '2026-01-01 00:00:02' AS SELECT STREAM sum(price) OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING) FROM ticks");
        ticks("4, 'A', 4");
        client.awaitRows("SELECT * FROM seen", "2|new", "5|new", "9|new");
        client.run("ALTER CONTINUOUS QUERY q PAUSE");
        ticks("5, 'A', 5");
        client.awaitRows(status("state, host, steward"), "paused|null|site2");
        assertThat(client.rows("SELECT count(*) FROM seen")).containsExactly("3");
        client.run("ALTER CONTINUOUS QUERY q RESUME");
        client.awaitRows("SELECT price FROM seen", "2", "5", "9", "14");
        assertThat(client.failure("DROP TABLE seen")).startsWith("2BP01");
        assertThat(client.failure("ALTER TABLE seen DROP COLUMN note"))
                .startsWith("2BP01")
                .contains("cannot change the name or the columns of");
        assertThat(client.failure("DELETE FROM q"))
                .isEqualTo("0A000: \"q\" is a continuous query, and cannot be written");
        client.run("DROP CONTINUOUS QUERY q", "DROP TABLE seen");
        assertThat(client.rows(status("name"))).isEmpty();
    }

    @Test
    void joinsEachEventToATableAsItThenWas() throws SQLException {
        client.run(
                TICKS,
                "CREATE TABLE splits (symbol VARCHAR, ratio INT) FRAGMENT BY HASH (symbol) INTO 2",
                "INSERT INTO splits VALUES ('A', 2)");
        try (Watcher watcher = new Watcher(
                url,
                "SELECT STREAM symbol, price * coalesce(ratio, 1), (SELECT count(*) FROM splits) FROM ticks LEFT JOIN splits USING (symbol)")) {
            ticks("1, 'A', 10", "2, 'B', 10");
            client.run("UPDATE splits SET ratio = 3", "INSERT INTO splits VALUES ('B', 5)");
            ticks("3, 'A', 10", "4, 'B', 10");
            client.run("ALTER TABLE splits COALESCE FRAGMENTS 1, 2", "DELETE FROM splits WHERE symbol = 'A'");
            ticks("5, 'A', 10", "6, 'B', 10");
            assertThat(watcher.take(6))
                    .containsExactly("A|20.00|1", "B|10.00|1", "A|30.00|2", "B|50.00|2", "A|10.00|1", "B|50.00|1");
        }
    }

    @Test
    void mergesInOrderAndGoesOnWithoutASilentStream() throws SQLException {
        client.run(
                "CREATE STREAM a (ts TIMESTAMP, n INT) ORDERED BY ts SLACK '5s'",
                "CREATE STREAM b (ts TIMESTAMP, n INT) ORDERED BY ts TIMEOUT '3s' AT site2");
        client.run(insert("a", "3, 3", "1, 1"), insert("b", "2, 2", "4, 4"), insert("a", "5, 5", "20, 20"));
        try (Watcher watcher = new Watcher(
                url,
                "SELECT STREAM n FROM (SELECT * FROM a UNION ALL SELECT * FROM b) AS both_streams ORDER BY ts STARTING AT '2026-01-01'")) {
            assertThat(watcher.take(5)).containsExactly("1", "2", "3", "4", "5");
        }
    }

    @Test
    void findsPatternsAndGivesAGrowingMatchAtATimeOut() throws SQLException {
        client.run(TICKS + "TIMEOUT '200ms'");
        try (Watcher watcher = new Watcher(url, """
        SELECT STREAM * FROM ticks MATCH_RECOGNIZE (
          PARTITION BY symbol ORDER BY ts
          MEASURES top.price AS peak, min(down.price) AS bottom, count(down.*) AS falls, LAST(up.price) AS recovered
          PATTERN (top down+ flat? up+) WITHIN INTERVAL '1' MINUTE
          DEFINE down AS price < PREV(price), flat AS price = PREV(price), up AS up.price > PREV(up.price))""")) {
            ticks(
                    "1, 'A', 10",
                    "2, 'A', 8",
                    "2, 'B', 9",
                    "3, 'A', 7",
                    "4, 'A', 9",
                    "4, 'B', 5",
                    "5, 'A', 11",
                    "6, 'A', 6",
                    "7, 'A', 5",
                    "8, 'A', 5",
                    "9, 'A', 6",
                    "70, 'B', 8",
                    "71, 'B', 7",
                    "72, 'B', 9");
            assertThat(watcher.take(3))
                    .containsExactlyInAnyOrder("A|10.00|7.00|2|11.00", "A|6.00|5.00|1|6.00", "B|8.00|7.00|1|9.00");
        }
    }

    @Test
    void callsASandboxedFunctionAndPaysItsPublisher() throws SQLException {
        client.run(TICKS);
        try (Client publisher = Client.of(url.replace(federation.address(1), federation.address(2)))) {
            publisher.run(Wat.times("triple", 3).replace(" LANGUAGE", " PRICE 1000000 LANGUAGE"));
        }
        try (Watcher watcher = new Watcher(url, "SELECT STREAM triple(price::BIGINT) FROM ticks LIMIT 2")) {
            ticks("1, 'A', 1", "2, 'A', 5");
            assertThat(watcher.take(3)).containsExactly("3", "15");
        }
        client.awaitRows(
                "SELECT DISTINCT payee, amount FROM agora.ledger WHERE reason LIKE 'function %triple'",
                "site2|2.000000");
    }

    @Test
    void showsWhyAQueryHasFailedAndGoesOnOnceThatIsMended() throws SQLException {
        client.run(
                TICKS,
                "CREATE TABLE seen (price INT PRIMARY KEY)",
                "INSERT INTO seen VALUES (2)",
                "CREATE CONTINUOUS QUERY q INTO seen AS SELECT price FROM ticks");
        ticks("1, 'A', 1", "2, 'A', 2");
        client.awaitRows(status("state, left(message, 5)"), "failed|23505");
        client.run("DELETE FROM seen", "ALTER CONTINUOUS QUERY q RESUME");
        client.awaitRows("SELECT * FROM seen", "1", "2");
        try (Watcher watcher = new Watcher(url, "SELECT STREAM 1 / (price - 2) FROM ticks STARTING AT '2026-01-01'")) {
            assertThat(Client.failureOf(() -> watcher.take(2))).isEqualTo("22012: division by zero");
        }
    }

    @Test
    void takesATransactionsEventsTogetherOrNotAtAll() throws SQLException {
        client.run(
                TICKS,
                "CREATE TABLE t (n INT)",
                "BEGIN",
                insert("ticks", "1, 'A', 1"),
                "ROLLBACK",
                "BEGIN",
                insert("ticks", "2, 'A', 2"),
                insert("ticks", "3, 'A', 3"),
                "COMMIT");
        assertThat(client.failure("INSERT INTO ticks VALUES ('2026-02-01', 'A', 4), (NULL, 'A', 5)"))
                .startsWith("23502");
        client.run("BEGIN", insert("ticks", "6, 'A', 6"));
        assertThat(client.failure("INSERT INTO t VALUES (1)")).startsWith("0A000: writing to a stream and");
        client.run("ROLLBACK");
        assertThat(client.rows("SELECT price FROM ticks ORDER BY 1")).containsExactly("2.00", "3.00");
    }

    @Test
    void loadsAFileWhollyOrNotAtAll(@TempDir Path folder) throws Exception {
        client.run(TICKS);
        Loads loads = new Loads(federation, folder);
        String stream = "s" + schemas + ".ticks";
        assertThat(loads.failure(stream, "", loads.file("bad.csv", "ts,symbol,price\n2026-01-01 09:00,A,1\n,B,2\n")))
                .contains("bad.csv", "line 3");
        loads.load(stream, "", loads.file("good.csv", "Symbol;Price;TS\r\nA;1,50;2026-01-01 09:00\r\n"));
        assertThat(client.rows("SELECT * FROM ticks")).containsExactly("2026-01-01 09:00:00|A|1.50");
    }

    @Test
    void aSlowReaderHoldsUpNoProducerAndMissesNothing() throws SQLException {
        client.run("CREATE STREAM wide (ts TIMESTAMP, n INT, filler TEXT) ORDERED BY ts");
        try (Watcher watcher = new Watcher(url, "SELECT STREAM n, filler FROM wide")) {
            for (int part = 0; part < 4; part++) {
                client.run(
                        "INSERT INTO wide SELECT TIMESTAMP '2026-01-01', n, repeat('x', 10000) FROM generate_series(%d, %d) n ORDER BY n"
                                .formatted(part * 1000, part * 1000 + 999));
            }
            for (int n = 0; n < 4000; n++) {
                assertThat(watcher.take(1).get(0)).startsWith(n + "|x");
            }
        }
    }

    @Test
    void forgetsEventsPastTheRetentionAndSaysSo() throws SQLException {
        client.run(TICKS + "RETENTION '1s'");
        ticks("1, 'OLD', 1");
        Eventually.holds(() -> {
            ticks("2, 'NEW', 1");
            assertThat(client.rows("SELECT DISTINCT symbol FROM ticks")).containsExactly("NEW");
        });
        assertThat(client.failure("SELECT STREAM * FROM ticks STARTING AT '2026-01-01'"))
                .startsWith("72000: stream \"ticks\" no longer has");
    }

    @Test
    void describesAndRunsAPreparedQuery() throws SQLException {
        client.run(TICKS);
        ticks("1, 'A', 1", "2, 'B', 2", "3, 'B', 4", "4, 'B', 8", "5, 'B', 16");
        try (PreparedStatement query = client.connection()
                .prepareStatement(
                        "SELECT STREAM sum(price) AS total FROM TABLE(COUNTED((SELECT * FROM ticks WHERE symbol = ?), DESCRIPTOR(ts), ?)) GROUP BY window_end LIMIT ? STARTING AT ?")) {
            assertThat(query.getMetaData().getColumnLabel(1)).isEqualTo("total");
            assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.VARCHAR);
            assertThat(query.getParameterMetaData().getParameterType(4)).isEqualTo(Types.TIMESTAMP_WITH_TIMEZONE);
            query.setString(1, "B");
            query.setInt(2, 2);
            query.setInt(3, 1);
            query.setObject(4, OffsetDateTime.parse("2026-01-01T00:00:03Z"));
            ResultSet rows = query.executeQuery();
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("12.00");
        }
    }

    @Test
    void streamIsStillAColumnsName() throws SQLException {
        client.run("CREATE TABLE t (stream INT)", "INSERT INTO t VALUES (3)");
        assertThat(client.rows("SELECT stream x FROM t")).containsExactly("3");
        assertThat(client.rows("SELECT stream * 2, stream - 1 FROM t")).containsExactly("6|2");
        assertThat(client.rows("EXPLAIN SELECT stream x FROM t"))
                .last()
                .asString()
                .contains("(stream)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        SELECT STREAM count(*) FROM ticks | 0A000: an aggregate or DISTINCT without a window
        SELECT STREAM * FROM ticks ORDER BY price | 0A000: ORDER BY in another order than of rising time
        SELECT STREAM * FROM ticks a JOIN ticks b USING (symbol) | 0A000: a join of streams that is not bounded
        SELECT STREAM * FROM t LEFT JOIN ticks ON n = price | 0A000: a table in a UNION with a stream, or on the kept side
        SELECT STREAM * FROM ticks WHERE price IN (SELECT price FROM ticks) | 0A000: a stream in a subquery
        SELECT STREAM now(), ts FROM ticks | 0A000: the present time
        SELECT STREAM ts, random() FROM ticks | 0A000: random()
        SELECT STREAM lead(price) OVER (ORDER BY ts) FROM ticks | 0A000: lead()
        SELECT STREAM ts FROM ticks EXCEPT SELECT ts FROM ticks | 0A000: EXCEPT
        SELECT STREAM * FROM t | 42809: "t" is not a stream
        SELECT STREAM nope FROM ticks | 42703: column "nope"
        SELECT * FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '5' SECOND)) | 22023: the size of a hopping window
        SELECT * FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' MONTH)) | 22023: an interval in TUMBLE
        SELECT * FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(price), INTERVAL '1' DAY)) | 42804: TUMBLE needs a timestamp
        SELECT STREAM * FROM ticks MATCH_RECOGNIZE (ORDER BY ts PATTERN (a*)) | 0A000: a pattern that can match no row
        SELECT STREAM * FROM ticks MATCH_RECOGNIZE (ORDER BY ts PATTERN (a{999999})) | 54000: a statement may have at most 1000 steps
        CREATE CONTINUOUS QUERY q INTO ticks AS SELECT * FROM ticks | 42809: "ticks" is not a table
        CREATE CONTINUOUS QUERY q INTO u AS SELECT max(price) FROM ticks | 0A000: an aggregate or DISTINCT without a window
        CREATE STREAM s (ts DATE) ORDERED BY ts | 42804: a stream is ordered by a timestamp
        CREATE STREAM s (ts TIMESTAMP PRIMARY KEY) ORDERED BY ts | 0A000: a key or an identity column
        CREATE STREAM s (ts TIMESTAMP) ORDERED BY ts SLACK 'soon' | 22023: 'soon' is not a time
        INSERT INTO ticks VALUES ('20260-01-01', 'A', 1) | 22008
        UPDATE ticks SET price = 1 | 0A000: "ticks" is a stream
        TRUNCATE ticks | 0A000: "ticks" is a stream
        CREATE INDEX ON ticks (symbol) | 0A000: "ticks" is a stream
        ALTER STREAM ticks ADD COLUMN n INT | 0A000: changing a stream's columns or clauses
        ALTER STREAM ticks SET TIMEOUT '1s' | 0A000: changing a stream's columns or clauses
        EXPLAIN SELECT STREAM * FROM ticks | 0A000: EXPLAIN
        EXPLAIN ANALYZE SELECT STREAM price FROM ticks | 0A000: EXPLAIN
        CREATE VIEW v AS SELECT STREAM * FROM ticks | 0A000: SELECT STREAM within another statement
        CREATE CONTINUOUS QUERY q INTO t AS SELECT price, 1 FROM ticks | 428C9: column "id"
        ALTER STREAM ticks MOVE FRAGMENT 1 TO site2 | 0A000: "ticks" is a stream
        DROP TABLE ticks | 42809: "ticks" is not a table
        """)
    void refusesByName(String sql, String failure) throws SQLException {
        client.run(TICKS, "CREATE TABLE t (n INT, id INT GENERATED ALWAYS AS IDENTITY)");
        assertThat(client.failure(sql)).startsWith(failure);
    }
}
