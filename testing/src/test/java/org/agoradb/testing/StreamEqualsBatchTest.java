package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For events that are shuffled within the slack, a query that does not end gives what the same query gives over a table of them. */
class StreamEqualsBatchTest {
    private static final int EVENTS = 300;
    private static final int SLACK_MILLIS = 5000;
    private static final List<Long> SEEDS = List.of(1L, 2L);
    private static final String COLUMNS = " (ts TIMESTAMP, k TEXT, n INT, d DECIMAL(8,2), f DOUBLE PRECISION)";

    private static Federation federation;

    @BeforeAll
    static void fill() throws IOException, SQLException {
        federation = Federation.of(1, site -> "", "[streams]\nparallelism = 3\n");
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE kinds (k TEXT, weight INT)",
                    "INSERT INTO kinds VALUES ('a', 2), ('a', 3), ('Bé', 5), (NULL, 7), ('z', NULL)");
            client.run(Wat.times("triple", 3));
            for (long seed : SEEDS) {
                client.run("CREATE STREAM s" + seed + COLUMNS + " ORDERED BY ts SLACK '" + SLACK_MILLIS + "ms'");
                insertShuffled(client, seed);
                client.run("CREATE TABLE t" + seed + " AS SELECT * FROM s" + seed);
                // It moves the watermark past all the others.
                client.run("INSERT INTO s" + seed + " VALUES ('2027-01-01', 'end', -1, 1, 1)");
                assertThat(client.rows("SELECT count(*) FROM TABLE(LATE(TABLE s" + seed + "))"))
                        .containsExactly("0");
            }
        }
    }

    /** No two have the same time, since the order of ties in a table is anybody's guess. */
    private static void insertShuffled(Client client, long seed) throws SQLException {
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
        for (List<String> events : Iterables.partition(byArrival.values(), 1 + random.nextInt(20))) {
            client.run(StreamsTest.insert("s" + seed, events.toArray(String[]::new)));
        }
    }

    @AfterAll
    static void stop() throws IOException {
        federation.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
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
                "ts, triple(n), upper(k), lower(k), btrim(k, ' _'), left(k, -1), right(k, 2), strpos(k, 'é'), translate(k, 'aB', 'x'), md5(k), k ILIKE 'b_', k LIKE '%\\_', k ~ '^\\w+$', k SIMILAR TO '(a|B%)', round((ln(f) + sqrt(f) + log(f) + sin(f))::NUMERIC, 9), d / nullif(n, 0), n / 2, CASE n WHEN 1 THEN 'one' ELSE k END FROM @"
            })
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
}
