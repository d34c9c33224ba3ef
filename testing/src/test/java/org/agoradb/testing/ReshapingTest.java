package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Moving, splitting, coalescing and copying, with every site up. */
class ReshapingTest {
    private static final String TOTALS = "SELECT count(*), sum(v) FROM t";
    private static final String HOLDERS =
            "SELECT fragment_id, site, role, row_count FROM agora.fragments WHERE table_name = 't' ORDER BY 1, 3 DESC, 2";

    private static Federation federation;
    private Client client;
    private Client other;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void createTable() throws SQLException {
        client = federation.connect(1);
        other = federation.connect(3);
        client.run(
                "DROP TABLE IF EXISTS t CASCADE",
                "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) FRAGMENT BY RANGE (k) SPLIT AT (11) AT (site1, site2)",
                "INSERT INTO t SELECT n, 1 FROM generate_series(1, 20) n");
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
        other.close();
    }

    @Test
    void aMovedFragmentKeepsItsRowsKeysAndHistory() throws SQLException {
        client.run("ALTER TABLE t ADD COLUMN note TEXT DEFAULT 'old'", "BEGIN");
        assertThat(client.rows(TOTALS)).containsExactly("20|20");
        other.run("UPDATE t SET v = 2 WHERE k > 15", "DELETE FROM t WHERE k = 11");

        other.run("ALTER TABLE t MOVE FRAGMENT 2 TO site3", "ALTER TABLE t MOVE FRAGMENT 2 TO site3");

        assertThat(client.rows(TOTALS)).containsExactly("20|20");
        client.run("COMMIT");
        assertThat(client.rows(HOLDERS)).containsExactly("1|site1|owner|10", "2|site3|owner|9");
        assertThat(client.failure("INSERT INTO t VALUES (12, 0)")).startsWith("23505");
        client.run(
                "INSERT INTO t VALUES (11, 100)",
                "UPDATE t SET v = 3 WHERE k = 20",
                "ALTER TABLE t MOVE FRAGMENT 2 TO site2");
        assertThat(other.rows(TOTALS + " WHERE note = 'old'")).containsExactly("20|125");
    }

    @Test
    void splittingAndCoalescingGiveNewNumbersAndLoseNothing() throws SQLException {
        client.run("UPDATE t SET v = k", "ALTER TABLE t SPLIT FRAGMENT 1 AT (4)", "ALTER TABLE t SPLIT FRAGMENT 2");
        assertThat(other.rows(HOLDERS))
                .containsExactly("3|site1|owner|3", "4|site1|owner|7", "5|site2|owner|5", "6|site2|owner|5");

        other.run(
                "INSERT INTO t VALUES (0, 0), (21, 21)",
                "ALTER TABLE t COALESCE FRAGMENTS 5, 4",
                "CREATE UNIQUE INDEX ON t (v, k)");

        assertThat(client.rows(HOLDERS)).containsExactly("3|site1|owner|4", "6|site2|owner|6", "7|site2|owner|12");
        client.run("UPDATE t SET v = v + 1");
        assertThat(client.rows(TOTALS)).containsExactly("22|253");
        assertThat(client.rows("SELECT k FROM t WHERE v IN (6, 13) ORDER BY k")).containsExactly("5", "12");
    }

    @Test
    void aMoveLetsAnOpenWriterFinishAndOtherFragmentsGoOn() throws Exception {
        other.run("BEGIN", "UPDATE t SET v = 2 WHERE k = 11");
        FutureTask<Boolean> move = new FutureTask<>(() -> {
            client.run("ALTER TABLE t MOVE FRAGMENT 2 TO site1");
            return true;
        });
        new Thread(move).start();
        Eventually.holds(() ->
                assertThat(other.rows("SELECT home FROM agora.transactions")).contains("site1"));

        other.run("UPDATE t SET v = 2 WHERE k IN (1, 12)", "COMMIT");

        assertThat(move.get()).isTrue();
        assertThat(client.rows(TOTALS)).containsExactly("20|23");
    }

    @Test
    void identityNumbersGoOnWhereverTheFirstFragmentIs() throws SQLException {
        client.run("CREATE TABLE numbered (id INTEGER GENERATED ALWAYS AS IDENTITY, v INTEGER) AT site2");
        String insert = "INSERT INTO numbered (v) VALUES (0) RETURNING id";
        assertThat(client.rows(insert)).containsExactly("1");
        client.run("ALTER TABLE numbered MOVE FRAGMENT 1 TO site3", "ALTER TABLE numbered COPY FRAGMENT 1 TO site1");
        assertThat(client.rows(insert)).containsExactly("2");
        client.run("ALTER TABLE numbered MOVE FRAGMENT 1 TO site1");
        assertThat(client.rows(insert)).containsExactly("3");
    }

    @Test
    void aDroppedTableIsGoneDespiteItsForwardingPointers() throws SQLException {
        client.run(
                "CREATE SCHEMA s", "CREATE TABLE s.u (k INTEGER) AT site2", "ALTER TABLE s.u MOVE FRAGMENT 1 TO site3");
        client.run("ALTER TABLE s.u RENAME TO w", "DROP TABLE s.w");

        assertThat(other.failure("SELECT * FROM s.u")).startsWith("42P01");
        other.run("CREATE TABLE s.u (k INTEGER) AT site2", "DROP SCHEMA s CASCADE");
    }

    @Test
    void aCopyThatTakesPartInEveryCommitFollowsDefinitionsAndSplits() throws SQLException {
        client.run("ALTER TABLE t COPY FRAGMENT 2 TO site3", "UPDATE t SET v = 2", "DELETE FROM t WHERE k = 20");
        assertThat(client.rows(HOLDERS)).containsExactly("1|site1|owner|10", "2|site2|owner|9", "2|site3|copy|9");

        client.run(
                "ALTER TABLE t ADD COLUMN w INTEGER DEFAULT 7",
                "ALTER TABLE t SPLIT FRAGMENT 2 AT (15)",
                "UPDATE t SET v = w");
        client.run(
                "ALTER TABLE t PROMOTE COPY OF FRAGMENT 3 AT site3", "ALTER TABLE t DROP COPY OF FRAGMENT 4 AT site3");

        assertThat(client.rows(HOLDERS)).containsExactly("1|site1|owner|10", "3|site3|owner|4", "4|site2|owner|5");
        assertThat(other.rows(TOTALS)).containsExactly("19|133");
    }

    @Test
    void aLaggingCopyFollowsOnItsPeriodAndIsCaughtUpBeforeItTakesOver() throws SQLException {
        client.run("ALTER TABLE t COPY FRAGMENT 2 TO site3 REFRESH EVERY '100ms'", "DELETE FROM t WHERE k > 18");
        Eventually.holds(() -> assertThat(client.rows(HOLDERS)).contains("2|site3|copy|8"));

        client.run("ALTER TABLE t COPY FRAGMENT 2 TO site3 REFRESH EVERY '1h'", "DELETE FROM t WHERE k > 15");
        assertThat(
                        client.rows(
                                "SELECT row_count, refresh_every, fresh_as_of IS NULL FROM agora.fragments WHERE role = 'copy' AND table_name = 't'"))
                .containsExactly("8|3600s|false");

        client.run("ALTER TABLE t MOVE FRAGMENT 2 TO site3");
        assertThat(client.rows(HOLDERS)).containsExactly("1|site1|owner|10", "2|site3|owner|5");
    }

    @Test
    void aRestrictionBindsEveryMoveAndCopyUntilItIsLifted() throws SQLException {
        assertThat(client.failure("ALTER TABLE t RESTRICT TO (site1)"))
                .startsWith("55000")
                .contains("site2 holds fragment 2");
        client.run(
                "ALTER TABLE t RESTRICT TO (site1, site2)",
                "ALTER TABLE t SPLIT FRAGMENT 1",
                "ALTER TABLE t ADD COLUMN w TEXT");

        assertThat(other.failure("ALTER TABLE t MOVE FRAGMENT 3 TO site3")).startsWith("42501");
        assertThat(other.failure("ALTER TABLE t COPY FRAGMENT 2 TO site3 REFRESH EVERY '1s'"))
                .startsWith("42501");

        other.run("ALTER TABLE t RESTRICT TO ALL", "ALTER TABLE t MOVE FRAGMENT 3 TO site3");
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsCause() throws SQLException {
        client.run("ALTER TABLE t SPLIT FRAGMENT 1 AT (2)", "ALTER TABLE IF EXISTS nothing SPLIT FRAGMENT 1");
        Map.ofEntries(
                        Map.entry("MOVE FRAGMENT 1 TO site2", "42704: table \"t\" has no fragment 1"),
                        Map.entry("MOVE FRAGMENT 2 TO site9", "08006: site site9 cannot be reached"),
                        Map.entry("MOVE FRAGMENT two TO site1", "42601"),
                        Map.entry("COPY FRAGMENT 2 TO site2", "55000: site site2 owns fragment 2"),
                        Map.entry("COPY FRAGMENT 2 TO site1 REFRESH EVERY '0s'", "22023"),
                        Map.entry("DROP COPY OF FRAGMENT 2 AT site2", "42704: site site2 has no copy"),
                        Map.entry("PROMOTE COPY OF FRAGMENT 2 AT site1", "42704: site site1 has no copy"),
                        Map.entry("SPLIT FRAGMENT 2 AT (11)", "22023: fragment 2 cannot be split at 11"),
                        Map.entry("SPLIT FRAGMENT 2 AT (5)", "22023: fragment 2 cannot be split at 5"),
                        Map.entry("SPLIT FRAGMENT 2 AT (NULL)", "42P16"),
                        Map.entry("SPLIT FRAGMENT 3", "55000: fragment 3 has too few different keys"),
                        Map.entry("COALESCE FRAGMENTS 2, 3", "55000: only neighbouring fragments"),
                        Map.entry("COALESCE FRAGMENTS 2, 2", "22023"),
                        Map.entry("RESTRICT TO (site1, site2, site9)", "42704"))
                .forEach((change, error) ->
                        assertThat(client.failure("ALTER TABLE t " + change)).startsWith(error));
        client.run("BEGIN");
        assertThat(client.failure("ALTER TABLE t MOVE FRAGMENT 2 TO site1")).startsWith("25001");
    }

    @Test
    void writersLoseNothingWhileFragmentsChangeAtRandom() throws Exception {
        client.run("DROP TABLE t", "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) FRAGMENT BY HASH (k) INTO 2");
        AtomicBoolean reshaping = new AtomicBoolean(true);
        FutureTask<Integer> writer = new FutureTask<>(() -> {
            int rows = 0;
            for (; reshaping.get(); rows++) {
                other.run("INSERT INTO t VALUES (" + rows + ", 0)", "UPDATE t SET v = v + 1 WHERE k = " + rows / 2);
                assertThat(other.rows(TOTALS)).containsExactly((rows + 1) + "|" + (rows + 1));
            }
            return rows;
        });
        new Thread(writer).start();
        try {
            Random random = new Random(1);
            for (int step = 0; step < 24; step++) {
                client.run("ALTER TABLE t " + anyChange(random, step));
            }
        } finally {
            reshaping.set(false);
        }

        int rows = writer.get();
        assertThat(rows).isPositive();
        assertThat(client.rows("SELECT count(*), sum(a.v) FROM t a JOIN t b USING (k)"))
                .containsExactly(rows + "|" + rows);
        Eventually.holds(() -> assertThat(
                        client.rows(
                                "SELECT fragment_id FROM agora.fragments WHERE table_name = 't' GROUP BY 1 HAVING min(row_count) < max(row_count)"))
                .isEmpty());
    }

    private String anyChange(Random random, int step) throws SQLException {
        List<Map<String, String>> owned = client.records(
                "SELECT * FROM agora.fragments WHERE table_name = 't' AND role = 'owner' ORDER BY lower_bound::BIGINT NULLS FIRST");
        int place = random.nextInt(owned.size() - 1);
        String fragment = owned.get(place).get("fragment_id");
        int owner = Integer.parseInt(owned.get(place).get("site").substring("site".length()));
        String elsewhere = " TO site" + (1 + (owner + random.nextInt(2)) % 3);
        return switch (step % 6) {
            case 0 -> "SPLIT FRAGMENT " + fragment;
            case 1 -> "COPY FRAGMENT " + fragment + elsewhere;
            case 2 -> "COPY FRAGMENT " + fragment + elsewhere + " REFRESH EVERY '100ms'";
            case 3 -> "COALESCE FRAGMENTS " + owned.get(place + 1).get("fragment_id") + ", " + fragment;
            default -> "MOVE FRAGMENT " + fragment + elsewhere;
        };
    }
}
