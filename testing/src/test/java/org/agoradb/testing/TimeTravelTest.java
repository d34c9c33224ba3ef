package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTravelTest {
    private static final String CREATE = "CREATE TABLE t (k INT PRIMARY KEY, v INT) FRAGMENT BY HASH (k) INTO 2";

    @ParameterizedTest
    @ValueSource(ints = {3, 3000})
    void readsRowsAsTheyWereBesideRowsAsTheyAre(int rows) throws Exception {
        try (Federation federation = Federation.of(2);
                Client client = federation.connect(2)) {
            client.run(CREATE, "INSERT INTO t SELECT n, 1 FROM generate_series(1, " + rows + ") AS s (n)");
            String then = timeAfterLastCommit(client, rows);
            client.run("UPDATE t SET v = 2", "DELETE FROM t WHERE k = 1", "BEGIN", "INSERT INTO t VALUES (0, 3)");

            assertThat(client.rows("SELECT count(*), max(v) FROM t" + then)).containsExactly(rows + "|1");
            assertThat(client.rows("SELECT was.v, t.v FROM t" + then
                            + " AS was LEFT JOIN t USING (k) WHERE k IN (1, 2) ORDER BY k"))
                    .containsExactly("1|null", "1|2");
            assertThat(client.rows("SELECT count(*) FROM t FOR SYSTEM_TIME AS OF '1900-01-01'"))
                    .containsExactly("0");
            assertThat(client.rows("SELECT max(v) FROM t FOR SYSTEM_TIME AS OF DATE '2999-01-01' later"))
                    .containsExactly("2");
            client.run("ROLLBACK");

            assertThat(client.failure("SELECT * FROM t FOR SYSTEM_TIME AS OF NULL"))
                    .startsWith("22023");
            assertThat(client.failure("SELECT * FROM agora.sites" + then)).startsWith("42809");
        }
    }

    @Test
    void versionsPastTheRetentionAreCollectedAndLiveRowsStay() throws Exception {
        try (Federation federation = Federation.of(1)) {
            federation.stop(1);
            Path config = federation.folder(1).configFile();
            Files.writeString(config, "retention = \"1s\"\n" + Files.readString(config));
            federation.start(1);
            try (Client client = federation.connect(1)) {
                client.run(CREATE, "INSERT INTO t SELECT n, 1 FROM generate_series(1, 3000) AS s (n)");
                String then = timeAfterLastCommit(client, 3000);
                client.run("UPDATE t SET v = 2");

                Eventually.holds(() ->
                        assertThat(client.failure("SELECT * FROM t" + then)).startsWith("72000"));
                assertThat(client.rows("SELECT count(*), min(v) FROM t")).containsExactly("3000|2");
                assertThat(client.rows("SELECT v FROM t WHERE k = 7")).containsExactly("2");
            }
        }
    }

    /** Hybrid clocks may be ahead of the wall clock, so this waits until the wall clock has passed the commit. */
    private static String timeAfterLastCommit(Client client, int rows) {
        AtomicReference<String> clause = new AtomicReference<>();
        Eventually.holds(() -> {
            clause.set(" FOR SYSTEM_TIME AS OF TIMESTAMPTZ '" + Instant.now().minusMillis(2) + "'");
            assertThat(client.rows("SELECT count(*) FROM t" + clause.get())).containsExactly(Integer.toString(rows));
        });
        return clause.get();
    }
}
