package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** For events that are shuffled within the slack, a query that does not end gives what the same query gives over a table of them. */
class StreamEqualsBatchTest {
    private static final int EVENTS = 300;
    private static final int SLACK_MILLIS = 5000;
    private static final List<Long> SEEDS = List.of(1L, 2L);
    private static final String COLUMNS = " (ts TIMESTAMP, k TEXT, n INT, d DECIMAL(8,2), f DOUBLE PRECISION)";

    private static final String ORDER = " ORDERED BY ts SLACK '" + SLACK_MILLIS + "ms'";

    /** It moves the watermark past all the others. */
    private static final String LAST = " VALUES ('2027-01-01', 'end', -1, 1, 1)";

    private static Federation federation;
    private static final List<String> PATTERNS =
            List.of("a+ b? c", "(a | a b) c* d", "a (b | c)+? d", "(a b?){2,3} | d d");

    /** By its query or pattern, the table of each continuous query. */
    private static final Map<String, String> stored = new HashMap<>();

    @BeforeAll
    static void fill() throws Exception {
        federation = Federation.of(1, site -> "", "[streams]\ncapacity = 32\nparallelism = 2\n");
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE kinds (k TEXT, weight INT)",
                    "INSERT INTO kinds VALUES ('a', 2), ('a', 3), ('Bé', 5), (NULL, 7), ('z', NULL)");
            client.run(Wat.times("triple", 3));
            for (long seed : SEEDS) {
                client.run("CREATE STREAM s" + seed + COLUMNS + ORDER);
                client.run(shuffled("s" + seed, seed).toArray(String[]::new));
                client.run("CREATE TABLE t" + seed + " AS SELECT * FROM s" + seed, "INSERT INTO s" + seed + LAST);
                assertThat(client.rows("SELECT count(*) FROM TABLE(LATE(TABLE s" + seed + "))"))
                        .containsExactly("0");
            }
            runWithAHandOver(client);
        }
    }

    /** No two have the same time, since the order of ties in a table is anybody's guess. */
    private static List<String> shuffled(String stream, long seed) {
        Random random = new Random(seed);
        SortedMap<Double, String> byArrival = new TreeMap<>();
        for (long i = 0, millis = 0; i < EVENTS; i++) {
            millis += 250L * (1 + random.nextInt(random.nextInt(10) == 0 ? 40 : 4));
            String key = List.of("'a'", "'a'", "'Bé'", "' c_'", "NULL").get(random.nextInt(5));
            byArrival.put(
                    millis + random.nextDouble() * SLACK_MILLIS,
                    "%s, %s, %s, %s, %s"
                            .formatted(
                                    millis / 1000.0,
                                    key,
                                    random.nextInt(8) == 0 ? "NULL" : random.nextInt(4),
                                    random.nextInt(10_000) / 100.0,
                                    random.nextInt(800) / 8.0 + 1));
        }
        return Lists.partition(List.copyOf(byArrival.values()), 1 + random.nextInt(20)).stream()
                .map(events -> StreamsTest.insert(stream, events.toArray(String[]::new)))
                .toList();
    }

    @AfterAll
    static void stop() throws IOException {
        federation.close();
    }

    static List<String> queries() {
        return List.of(
                "window_start, k, count(*), count(n), count(DISTINCT n), sum(n), avg(d), min(f), max(k), sum(d) FILTER (WHERE n > 1), bool_or(n = 0), bit_xor(n) FROM TABLE(TUMBLE(TABLE @, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end, k",
                "window_end, round(stddev(f)::NUMERIC, 6), round(var_pop(f)::NUMERIC, 6), round(corr(f, d)::NUMERIC, 6), round(regr_slope(f, d)::NUMERIC, 6), regr_count(f, n) FROM TABLE(HOP(TABLE @, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '20' SECOND, INTERVAL '1' SECOND)) GROUP BY window_end HAVING count(*) > 2",
                "k, window_start, window_end, count(*), sum(d) FROM TABLE(SESSION(TABLE @ PARTITION BY k, DESCRIPTOR(ts), INTERVAL '3' SECOND)) GROUP BY k, window_start, window_end",
                "k, window_id, window_start, window_end, sum(f) FROM TABLE(COUNTED(TABLE @ PARTITION BY k, DESCRIPTOR(ts), 7)) GROUP BY k, window_id, window_start, window_end HAVING count(*) = 7",
                "window_id, window_start, window_end, k, count(*) FROM TABLE(BREAK(TABLE @, DESCRIPTOR(ts), DESCRIPTOR(k))) WHERE window_id < 100 GROUP BY 1, 2, 3, 4",
                "ts, row_number() OVER w, lag(n, 2, -1) OVER w, sum(d) OVER w, max(f) OVER (w ROWS 3 PRECEDING), avg(d) OVER (w RANGE INTERVAL '6' SECOND PRECEDING), first_value(n) OVER (w ROWS 2 PRECEDING) FROM @ WINDOW w AS (PARTITION BY k ORDER BY ts)",
                "* FROM (SELECT window_end, k, total, rank() OVER (PARTITION BY window_end ORDER BY total DESC) AS place, sum(total) OVER (PARTITION BY window_end) FROM (SELECT window_end, k, count(*) AS total FROM TABLE(TUMBLE(TABLE @, DESCRIPTOR(ts), INTERVAL '20' SECOND)) GROUP BY 1, 2) AS totals) AS ranked WHERE place <= 2",
                "a.ts, b.ts, a.k FROM @ a FULL JOIN @ b ON a.k = b.k AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '2' SECOND AND a.n < b.n",
                "date_trunc('minute', a.ts), count(*), sum(weight * b.d) FROM @ a, kinds, @ b WHERE a.k = kinds.k AND a.n = b.n AND b.ts BETWEEN a.ts - INTERVAL '4' SECOND AND a.ts + INTERVAL '1' SECOND GROUP BY 1",
                "a.window_end, a.n, count(b.n) FROM TABLE(TUMBLE(TABLE @, DESCRIPTOR(ts), INTERVAL '7' SECOND)) a LEFT JOIN TABLE(TUMBLE(TABLE @, DESCRIPTOR(ts), INTERVAL '7' SECOND)) b ON a.window_start = b.window_start AND a.n = b.n + 1 GROUP BY 1, 2",
                "ts, n IN (SELECT weight FROM kinds), n < ALL (SELECT weight FROM kinds WHERE weight > 0), EXISTS (SELECT FROM kinds WHERE k = e.k), (SELECT weight FROM kinds WHERE k = e.k ORDER BY weight DESC LIMIT 1), most FROM @ e LEFT JOIN (SELECT k, max(weight) AS most FROM kinds GROUP BY k) AS g USING (k)",
                "ts, triple(n), upper(k), lower(k), btrim(k, ' _'), left(k, -1), right(k, 2), strpos(k, 'é'), translate(k, 'aB', 'x'), md5(k), k ILIKE 'b_', k LIKE '%\\_', k ~ '^\\w+$', k SIMILAR TO '(a|B%)', round((ln(f) + sqrt(f) + log(f) + sin(f))::NUMERIC, 9), d / nullif(n, 0), n / 2, CASE n WHEN 1 THEN 'one' ELSE k END FROM @");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesTheBatchQuerysRows(String query) throws SQLException {
        for (long seed : SEEDS) {
            try (Client client = federation.connect(1);
                    Watcher watcher = new Watcher(
                            federation.url(1),
                            "SELECT STREAM " + query.replace("@", "s" + seed) + " STARTING AT '2026-01-01'")) {
                List<String> batch = client.rows("SELECT " + query.replace("@", "t" + seed));
                assertThat(batch).hasSizeGreaterThan(3);
                assertThat(watcher.take(batch.size())).containsExactlyInAnyOrderElementsOf(batch);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void goesOnFromACheckpointWithAnotherNumberOfTasks(String query) throws Exception {
        try (Client client = federation.connect(1)) {
            String batch = "SELECT " + query.replace("@", "t1");
            String results = "TABLE " + stored.get(query);
            Eventually.holds(() ->
                    assertThat(client.rows(batch + " EXCEPT ALL " + results)).isEmpty());
            assertThat(client.rows(results + " EXCEPT ALL SELECT " + query.replace("@", "s1")))
                    .isEmpty();
        }
    }

    /** Regular expressions prefer the same matches as patterns do. */
    @ParameterizedTest
    @FieldSource("PATTERNS")
    void findsThePatternsThatARegularExpressionDoes(String pattern) throws Exception {
        try (Client client = federation.connect(1)) {
            String letters = String.join("", client.rows("SELECT coalesce(chr(97 + n), '-') FROM t1 ORDER BY ts"));
            List<String> expected = Pattern.compile(pattern.replace(" ", ""))
                    .matcher(letters)
                    .results()
                    .map(MatchResult::group)
                    .toList();
            assertThat(expected).hasSizeGreaterThan(3);
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT letters FROM " + stored.get(pattern) + " ORDER BY ts"))
                            .isEqualTo(expected));
        }
    }

    /** Runs every query and pattern over the first seed's events: half of them on two tasks, and the rest on three. */
    private static void runWithAHandOver(Client client) throws Exception {
        client.run("CREATE STREAM own" + COLUMNS + ORDER);
        for (String query : queries()) {
            int width =
                    client.records("SELECT " + query.replace("@", "t1")).get(0).size();
            String columns = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
            create(client, query, "(SELECT " + query.replace("@", "own") + ") AS q (" + columns + ")");
        }
        for (String pattern : PATTERNS) {
            String defined = Stream.of("a", "b", "c", "d")
                    .filter(pattern::contains)
                    .map(letter -> letter + " AS n = " + (letter.charAt(0) - 'a'))
                    .collect(Collectors.joining(", "));
            create(
                    client,
                    pattern,
                    "own MATCH_RECOGNIZE (ORDER BY ts MEASURES FIRST(ts) AS ts, string_agg(substr('abcd', n + 1, 1), '') AS letters PATTERN ("
                            + pattern + ") DEFINE " + defined + ")");
        }
        List<String> inserts = shuffled("own", 1);
        client.run(inserts.subList(0, inserts.size() / 2).toArray(String[]::new));
        Eventually.holds(() -> assertThat(client.rows("SELECT min(results) > 0 FROM agora.continuous_queries"))
                .containsExactly("true"));
        federation.configure(1, text -> text.replace("capacity = 32", "capacity = 0"));
        Eventually.holds(() -> assertThat(
                        Client.failureOf(() -> new Watcher(federation.url(1), "SELECT STREAM n FROM own").close()))
                .contains("at most 0"));
        for (String table : stored.values()) {
            client.run("ALTER CONTINUOUS QUERY q_" + table + " PAUSE", "ALTER CONTINUOUS QUERY q_" + table + " RESUME");
        }
        Eventually.holds(() -> assertThat(client.rows("SELECT DISTINCT state FROM agora.continuous_queries"))
                .containsExactly("waiting"));
        client.run(inserts.subList(inserts.size() / 2, inserts.size()).toArray(String[]::new));
        client.run("INSERT INTO own" + LAST);
        federation.configure(
                1, text -> text.replace("capacity = 0\nparallelism = 2", "capacity = 32\nparallelism = 3"));
        Eventually.holds(() -> assertThat(client.rows("SELECT DISTINCT state FROM agora.continuous_queries"))
                .containsExactly("running"));
    }

    private static void create(Client client, String key, String from) throws SQLException {
        String table = "results" + stored.size();
        stored.put(key, table);
        client.run("CREATE CONTINUOUS QUERY q_" + table + " INTO " + table + " AS SELECT * FROM " + from);
    }
}
