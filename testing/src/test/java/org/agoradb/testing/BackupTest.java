package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.cli.backup.Backup;
import org.agoradb.cli.backup.Restoration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final String ODD = "\"Odd \"\"/one\"\"\".\"select * é\"";
    private static final String DEFINITIONS =
            "SELECT kind, schema_name, name, sql FROM agora.definitions ORDER BY step";

    private static Federation two;
    private static Federation one;

    @TempDir
    Path temporary;

    private Path folder;
    private Client source;
    private Client target;

    @BeforeAll
    static void start() throws IOException {
        two = Federation.of(2);
        one = Federation.of(1);
    }

    @AfterAll
    static void stop() throws IOException {
        two.close();
        one.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        folder = temporary.resolve("it's [a]=b*");
        source = two.connect(2);
        target = one.connect(1);
    }

    @AfterEach
    void disconnect() throws SQLException {
        for (Client client : List.of(source, target)) {
            empty(client);
            client.close();
        }
    }

    @Test
    void everyValueComesBackExactly() throws Exception {
        source.run(
                "CREATE SCHEMA \"Odd \"\"/one\"\"\"",
                "CREATE TABLE " + ODD + """
                 (a BOOLEAN, "A" SMALLINT, "a b" INT, c0 BIGINT, d DECIMAL(38,10), d4 DECIMAL(4,4), n NUMERIC, r REAL, f FLOAT8,
                  ch CHAR(5), v VARCHAR(9), "t'" TEXT, b BYTEA, u UUID, day DATE, at TIME, ts TIMESTAMP, tz TIMESTAMPTZ, i INTERVAL)
                 FRAGMENT BY RANGE (day) SPLIT AT ('0044-03-15 BC', '2026-01-01')""",
                "INSERT INTO " + ODD + """
                 VALUES (true, -32768, -2147483648, -9223372036854775808, -9999999999999999999999999999.9999999999, -.0001,
                   1.50, 'NaN', '-0', 'a ', 'x  ', E'\\U0001F600\\n''', '\\x00ff', 'ffffffff-0000-1111-2222-333333333333',
                   '4714-11-24 BC', '23:59:59.999999', '4714-11-24 00:00:00.000001 BC', '1582-10-10 02:30:00+05:30',
                   '-1 year 3 days -00:00:00.000001'),
                  (false, 32767, 2147483647, 9223372036854775807, 0.0000000001, .9999, 99999999999999999999.999999999999999999,
                   1e-45, '-Infinity', '', '', '', '', '00000000-0000-0000-0000-000000000001', '5874897-12-31', '00:00',
                   '294246-12-31 23:59:59.999999', '2026-03-29 02:30:00 Europe/Paris', '178000000 years 2000000 hours')""",
                "INSERT INTO " + ODD + " DEFAULT VALUES",
                "CREATE TABLE nothing (a INT)");

        assertThat(backUp()).isEqualTo("3 rows of 2 tables");
        restore(target);

        String all = "SELECT * FROM " + ODD + " ORDER BY day";
        assertThat(target.rows(all)).hasSize(3).isEqualTo(source.rows(all));
        assertThat(target.rows(DEFINITIONS)).isEqualTo(source.rows(DEFINITIONS));
    }

    @Test
    void definitionsHoldAfterRenamesAndCountersGoOn() throws Exception {
        source.run(
                "CREATE TABLE t (gone INT, id BIGINT GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY,"
                        + " price DECIMAL(6,2) NOT NULL DEFAULT 1 + 0.5 CHECK (price > 0), day DATE DEFAULT current_date,"
                        + " code CHAR(3) DEFAULT 'x' CHECK (code <> 'bad'), UNIQUE (code, id)) FRAGMENT BY HASH (id) INTO 3",
                "CREATE INDEX by_day ON t (day)",
                "INSERT INTO t (price) VALUES (2), (3), (4)",
                "DELETE FROM t WHERE id = 20",
                "CREATE VIEW z AS SELECT code, sum(price) AS total FROM t GROUP BY code",
                "CREATE VIEW a AS SELECT total * 2 AS twice, (SELECT count(*) > 0 FROM agora.sites) AS alive FROM z",
                "ALTER TABLE t DROP COLUMN gone",
                "ALTER TABLE t RENAME COLUMN price TO cost",
                "ALTER TABLE t RENAME TO u");

        backUp();
        restore(target);

        assertThat(target.rows(DEFINITIONS)).hasSize(5).isEqualTo(source.rows(DEFINITIONS));
        assertThat(target.rows("SELECT * FROM a")).containsExactly("10.00|true");
        assertThat(target.rows("INSERT INTO u DEFAULT VALUES RETURNING id, cost, code, day IS NULL"))
                .containsExactly("25|1.50|x  |false");
        assertThat(target.failure("INSERT INTO u (cost) VALUES (0)")).startsWith("23514");
        assertThat(target.failure("INSERT INTO u (id) VALUES (1)")).startsWith("428C9");
    }

    @Test
    void placementIsKeptAmongTheSameSitesAndSpreadAmongOthers() throws Exception {
        String placement = "SELECT name, sites FROM agora.definitions ORDER BY name";
        source.run(
                "CREATE TABLE cut (a INT) FRAGMENT BY HASH (a) INTO 3 AT (site2, site2, site1)",
                "CREATE TABLE whole (a INT) AT site1");
        backUp();
        empty(source);
        restore(source);
        assertThat(source.rows(placement)).containsExactly("cut|site2, site2, site1", "whole|site1");

        restore(target);
        empty(source);
        folder = temporary.resolve("small");
        try (Client client = one.connect(1)) {
            Backup.take(client.connection(), folder, Set.of());
        }
        restore(source);
        assertThat(source.rows(placement)).containsExactly("cut|site1, site2, site1", "whole|site1");
    }

    @Test
    void aSplitTableKeepsItsBoundsAndARestrictedOneItsSites() throws Exception {
        String all = "SELECT sql, sites, restricted_to FROM agora.definitions";
        source.run(
                "CREATE TABLE t (a INT) FRAGMENT BY RANGE (a) SPLIT AT (10) AT (site2)",
                "INSERT INTO t VALUES (1), (7), (20)",
                "ALTER TABLE t SPLIT FRAGMENT 1 AT (5)",
                "ALTER TABLE t RESTRICT TO (site2)");
        List<String> before = source.rows(all);
        backUp();
        empty(source);
        restore(source);

        assertThat(source.rows(all))
                .isEqualTo(before)
                .singleElement()
                .asString()
                .endsWith("(5, 10)|site2, site2, site2|site2");
        assertThatThrownBy(() -> restore(target))
                .hasMessageContaining("restricted to (site2), and no such site is here");
    }

    @Test
    void rolesOwnersAndGrantsComeBackButNoPassword() throws Exception {
        try (Federation closed = Federation.of(1);
                Federation fresh = Federation.of(1);
                Client before = closed.connect(1);
                Client after = fresh.connect(1)) {
            before.run(
                    "CREATE USER \"Ann B\" PASSWORD 'secret'",
                    "CREATE ROLE team",
                    "GRANT team TO \"Ann B\"",
                    "CREATE SCHEMA s",
                    "CREATE TABLE s.t (k INT, \"v w\" INT)",
                    "CREATE VIEW s.v AS SELECT k FROM s.t",
                    "ALTER VIEW s.v OWNER TO team",
                    "GRANT USAGE ON SCHEMA s TO PUBLIC",
                    "REVOKE USAGE ON SCHEMA public FROM PUBLIC",
                    "GRANT SELECT (\"v w\"), DELETE ON s.t TO team");
            Backup.take(before.connection(), folder, Set.of());
            restore(after);

            String grants = "SELECT * FROM agora.grants ORDER BY 1, 2, 3, 4";
            assertThat(after.rows(grants)).hasSize(5).isEqualTo(before.rows(grants));
            assertThat(after.rows("SELECT * FROM agora.roles WHERE NOT superuser ORDER BY 1"))
                    .containsExactly("Ann B|true|false|false|team", "team|false|false|false|null");
        }
    }

    @Test
    void aBackupTakenDuringWritesIsOneSnapshot() throws Exception {
        source.run(
                "CREATE TABLE account (id INT PRIMARY KEY, balance INT) FRAGMENT BY HASH (id)",
                "CREATE TABLE history (id SERIAL PRIMARY KEY, amount INT) AT site1",
                "CREATE TABLE spent (total INT) AT site2",
                "INSERT INTO account SELECT n, 100 FROM generate_series(0, 9) n",
                "INSERT INTO spent VALUES (0)");
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger commits = new AtomicInteger();
        FutureTask<Void> writer = new FutureTask<>(() -> {
            try (Client client = two.connect(1)) {
                while (!done.get()) {
                    client.run(
                            "BEGIN",
                            "UPDATE account SET balance = balance - 1 WHERE id = " + commits.get() % 10,
                            "INSERT INTO history (amount) VALUES (1)",
                            "UPDATE spent SET total = total + 1",
                            "COMMIT");
                    commits.incrementAndGet();
                }
            }
            return null;
        });
        new Thread(writer).start();
        try {
            for (int round = 1; round <= 3; round++) {
                int acknowledged = commits.get() + 1;
                Eventually.holds(() -> assertThat(commits.get()).isGreaterThanOrEqualTo(acknowledged));
                folder = temporary.resolve("round" + round);
                backUp();
                empty(target);
                restore(target);

                int spent =
                        Integer.parseInt(target.rows("SELECT total FROM spent").get(0));
                assertThat(spent).isGreaterThanOrEqualTo(acknowledged);
                assertThat(target.rows("SELECT 1000 - sum(balance), (SELECT count(*) FROM history) FROM account"))
                        .containsExactly(spent + "|" + spent);
                target.run("INSERT INTO history (amount) VALUES (0)");
            }
        } finally {
            done.set(true);
            writer.get();
        }
    }

    @Test
    void aDamagedUnfinishedOrNewerBackupIsRefused() throws Exception {
        source.run("CREATE TABLE t AS SELECT 1 AS a");
        backUp();
        assertThatThrownBy(this::backUp).hasMessageEndingWith("is not empty");
        assertThatThrownBy(() -> restore(source)).hasMessageEndingWith("the federation is not empty: it has table t");

        Path part = folder.resolve("0001-public.t-0001.parquet");
        Files.write(part, new byte[] {0}, StandardOpenOption.APPEND);
        assertThatThrownBy(() -> restore(target)).hasMessageEndingWith("0001.parquet does not match its checksum");
        Files.delete(part);
        assertThatThrownBy(() -> restore(target)).hasMessageEndingWith("0001.parquet is missing");
        Path manifest = folder.resolve("manifest.json");
        Files.writeString(manifest, Files.readString(manifest).replace("integer", "bigint"));
        assertThatThrownBy(() -> restore(target)).hasMessageEndingWith("manifest.json does not match its checksum");
        Files.writeString(manifest, "{\"format\": 1, ");
        assertThatThrownBy(() -> restore(target)).hasMessageContaining("manifest.json cannot be read");
        Files.writeString(manifest, "{\"format\": 2}");
        assertThatThrownBy(() -> restore(target)).hasMessageContaining("has format 2");
        Files.delete(folder.resolve("SHA256SUMS"));
        assertThatThrownBy(() -> restore(target)).hasMessageContaining("was never finished");
        assertThat(target.rows(DEFINITIONS)).isEmpty();
    }

    @Test
    void functionsComeBackWithTheirViewsAndGrants() throws Exception {
        String body = Wat.body("""
    (func (export "f") (export "f_finish") (param i64) (result i64) (i64.add (local.get 0) (i64.const 1)))
    (func (export "f_start") (export "t_get_n") (result i64) (i64.const 100))
    (func (export "f_step") (export "f_merge") (param i64 i64) (result i64) (i64.add (local.get 0) (local.get 1)))
    (global $left (mut i32) (i32.const 0))
    (func (export "t") (param i32) (global.set $left (i32.const 2)))
    (func (export "t_next") (result i32) (global.set $left (i32.sub (global.get $left) (i32.const 1))) (global.get $left))""");
        source.run(
                "CREATE SCHEMA s",
                "CREATE FUNCTION s.\"It's\"(BIGINT) RETURNS BIGINT PRICE 0.5 RESTRICT TO (site1)" + body + ", 'f'",
                "CREATE AGGREGATE s.f(x BIGINT) RETURNS BIGINT PARALLEL SAFE" + body,
                "CREATE FUNCTION s.t() RETURNS TABLE (n BIGINT) CALLED ON NULL INPUT" + body,
                "REVOKE EXECUTE ON FUNCTION s.f FROM public",
                "CREATE VIEW s.v AS SELECT s.f(s.\"It's\"(n) ORDER BY n) FROM s.t()");
        backUp();
        restore(target);
        assertThat(target.rows("SELECT * FROM s.v")).containsExactly("202");
        String allButView = "SELECT sql FROM agora.definitions WHERE kind <> 'view' ORDER BY step";
        assertThat(target.rows(allButView)).hasSize(5).isEqualTo(source.rows(allButView));
    }

    @Test
    void streamsAndContinuousQueriesComeBackWithTheirResultsButNoEvents() throws Exception {
        source.run(
                "CREATE SCHEMA s",
                "CREATE STREAM s.e (ts TIMESTAMP, n INT NOT NULL) ORDERED BY ts SLACK '2s' TIMEOUT '5s' RETENTION '1h'",
                "CREATE CONTINUOUS QUERY s.q INTO s.seen BUDGET 900 PER HOUR AS SELECT n FROM s.e",
                "INSERT INTO s.e VALUES ('2026-01-01', 1)");
        Eventually.holds(() -> assertThat(source.rows("TABLE s.seen")).containsExactly("1"));
        assertThat(backUp()).isEqualTo("1 row of 1 table");
        restore(target);
        assertThat(target.rows("SELECT slack, timeout, retention, events FROM agora.streams"))
                .containsExactly("2s|5s|3600s|0");
        target.run("INSERT INTO s.e VALUES ('2026-01-02', 2)");
        Eventually.holds(() -> assertThat(target.rows("TABLE s.seen")).containsExactlyInAnyOrder("1", "2"));
    }

    @Test
    void aModuleThatIsWithheldStopsABackup() throws Exception {
        source.run("CREATE SCHEMA s", Wat.times("s.f", 2) + " RESTRICT TO (site2)");
        assertThatThrownBy(this::backUp).hasMessageContaining("the module of function s.f is withheld");
    }

    @Test
    void aRestoreThatFailsLeavesNothing() throws Exception {
        source.run(
                "CREATE SCHEMA s",
                "CREATE TABLE s.a AS SELECT 1 AS a",
                "CREATE TABLE s.b (due TIMESTAMPTZ CHECK (due >= now()))",
                "INSERT INTO s.b VALUES (now())");
        backUp();

        assertThatThrownBy(() -> restore(target)).hasMessageContainingAll("table s.b", "b_due_check", "dropped again");
        assertThat(target.rows(DEFINITIONS)).isEmpty();
    }

    @Test
    void aSiteThatIsDownStopsABackupUnlessItIsNamed() throws Exception {
        source.run("CREATE TABLE t AT site1 AS SELECT 1 AS a");
        two.stop(2);
        try (Client client = two.connect(1)) {
            assertThatThrownBy(() -> Backup.take(client.connection(), folder, Set.of()))
                    .hasMessageContaining("site site2 is down");
            assertThat(folder).isEmptyDirectory();
            assertThat(Backup.take(client.connection(), folder, Set.of("site2")))
                    .isEqualTo("1 row of 1 table");
        } finally {
            two.start(2);
            source.close();
            source = two.connect(2);
        }
    }

    private String backUp() throws IOException, SQLException {
        try (Client client = two.connect(1)) {
            return Backup.take(client.connection(), folder, Set.of());
        }
    }

    private void restore(Client into) throws IOException, SQLException {
        Restoration.load(folder, into.connection());
    }

    private static void empty(Client client) throws SQLException {
        for (String drop : client.rows("""
                SELECT format('DROP %s %I CASCADE', kind, name) FROM agora.definitions
                WHERE kind = 'schema' OR (kind = 'table' AND schema_name = 'public')""")) {
            client.run(drop);
        }
    }
}
