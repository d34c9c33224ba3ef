package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes to rows that lie at three sites, made through one site and read through another. */
class WritesTest {
    private static Federation federation;
    private Client writer;
    private Client reader;

    @BeforeAll
    static void start() throws IOException {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws IOException {
        federation.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        writer = federation.connect(2);
        reader = federation.connect(3);
        writer.run(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (k INT PRIMARY KEY, v TEXT NOT NULL) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO t SELECT n, 'v' || n FROM generate_series(1, 9) AS s (n)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        writer.close();
        reader.close();
        federation.awaitIdle();
    }

    @Test
    void aStatementThatFailsAtOneSiteLeavesNothingAtTheOthers() throws SQLException {
        assertThat(writer.failure("INSERT INTO t SELECT n, 'x' FROM generate_series(9, 99) AS s (n)"))
                .startsWith("23505")
                .contains("(k)=(9)");
        assertThat(writer.failure("UPDATE t SET v = CASE WHEN k < 9 THEN 'x' END"))
                .startsWith("23502");

        assertThat(reader.rows("SELECT count(*), min(v) FROM t")).containsExactly("9|v1");
    }

    @Test
    void keysMayPassThroughEachOtherAndRowsMoveToTheirNewFragments() throws SQLException {
        writer.run("UPDATE t SET k = k + 1");

        for (int key = 2; key <= 10; key++) {
            assertThat(reader.rows("SELECT v FROM t WHERE k = " + key)).containsExactly("v" + (key - 1));
        }
        assertThat(writer.failure("UPDATE t SET k = 5 WHERE k = 4")).startsWith("23505");
    }

    @Test
    void aStatementLargerThanItsSpoolsMemoryNeverReadsItsOwnWrites() throws SQLException {
        writer.run("INSERT INTO t SELECT n, repeat('x', 200) FROM generate_series(10, 70000) AS s (n)");

        assertThat(writer.rows("UPDATE t SET k = k + 1 RETURNING k"))
                .hasSize(70_000)
                .contains("2", "70001");
        assertThat(reader.rows("SELECT count(DISTINCT k), min(k), max(k) FROM t"))
                .containsExactly("70000|2|70001");
        assertThat(writer.failure("INSERT INTO t SELECT -k, v FROM t UNION ALL SELECT 2, 'again'"))
                .startsWith("23505");
        assertThat(reader.rows("SELECT sum(row_count) FROM agora.fragments WHERE table_name = 't'"))
                .containsExactly("70000");
    }

    @Test
    void onConflictUpdatesOrSkipsButNeverChangesARowTwice() throws SQLException {
        assertThat(
                        writer.rows(
                                "INSERT INTO t VALUES (1, 'a'), (10, 'b') ON CONFLICT (k) DO UPDATE SET v = t.v || excluded.v RETURNING k, v"))
                .containsExactlyInAnyOrder("1|v1a", "10|b");
        assertThat(writer.rows(
                        "INSERT INTO t VALUES (2, 'a'), (11, 'b'), (11, 'b') ON CONFLICT DO NOTHING RETURNING k"))
                .containsExactly("11");
        assertThat(writer.failure(
                        "INSERT INTO t VALUES (1, 'a'), (1, 'b') ON CONFLICT (k) DO UPDATE SET v = excluded.v"))
                .startsWith("21000");
    }

    @Test
    void deletedAndTruncatedKeysCanBeUsedAgain() throws SQLException {
        assertThat(writer.rows("DELETE FROM t WHERE k IN (SELECT max(k) FROM t) RETURNING v"))
                .containsExactly("v9");
        writer.run("INSERT INTO t VALUES (9, 'again')", "TRUNCATE t", "INSERT INTO t VALUES (9, 'once more')");

        assertThat(reader.rows("SELECT * FROM t")).containsExactly("9|once more");
    }

    @Test
    void aTenMegabyteValueIsStoredAndUpdated() throws SQLException {
        writer.run("UPDATE t SET v = repeat('é', 5000000) WHERE k <= 4", "UPDATE t SET v = v || '!' WHERE k = 1");

        assertThat(reader.rows("SELECT length(v) FROM t WHERE k < 3 ORDER BY k"))
                .containsExactly("5000001", "5000000");
        assertThat(reader.rows("SELECT v FROM t WHERE k = 1").get(0).equals("é".repeat(5_000_000) + "!"))
                .isTrue();
    }

    @Test
    void racingStatementsRetryTheirConflictsAndLoseNoUpdate() throws Exception {
        writer.run(
                "DROP TABLE IF EXISTS counts",
                "CREATE TABLE counts (k INT PRIMARY KEY, n INT) FRAGMENT BY HASH (k) INTO 3");

        race(client -> {
            for (int round = 0; round < 8; round++) {
                client.run(
                        "INSERT INTO counts VALUES (1, 1), (2, 1), (3, 1) ON CONFLICT (k) DO UPDATE SET n = counts.n + 1");
            }
        });

        assertThat(reader.rows("SELECT n FROM counts")).containsExactly("24", "24", "24");
    }

    @Test
    void identityValuesAreDistinctWhicheverSiteAsks() throws Exception {
        writer.run(
                "CREATE TABLE numbered (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v TEXT) FRAGMENT BY HASH (id) INTO 3");

        race(client ->
                client.run("INSERT INTO numbered (v) SELECT v FROM t", "INSERT INTO numbered (v) VALUES ('one')"));

        assertThat(reader.rows("SELECT count(DISTINCT id), min(id), max(id) FROM numbered"))
                .containsExactly("30|1|30");
    }

    @Test
    void definitionsThatRaceWithWritesLoseNoRow() throws Exception {
        AtomicInteger next = new AtomicInteger(10);

        race(client -> {
            for (int round = 0; round < 10; round++) {
                int key = next.getAndIncrement();
                client.run("INSERT INTO t (k, v) VALUES (" + key + ", 'raced')");
                if (key % 10 == 0) {
                    client.run(
                            "ALTER TABLE t ADD COLUMN c" + key + " INT DEFAULT 1",
                            "CREATE INDEX t_" + key + " ON t (v)");
                }
            }
        });

        assertThat(reader.rows("SELECT count(*), sum(c10 + c20 + c30) FROM t WHERE v = 'raced'"))
                .containsExactly("30|90");
    }

    private interface Session {
        void run(Client client) throws SQLException;
    }

    private static void race(Session session) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Callable<Void>> racers = IntStream.rangeClosed(1, federation.size())
                    .<Callable<Void>>mapToObj(site -> () -> {
                        try (Client client = federation.connect(site)) {
                            session.run(client);
                        }
                        return null;
                    })
                    .toList();
            for (Future<Void> racer : threads.invokeAll(racers)) {
                racer.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
