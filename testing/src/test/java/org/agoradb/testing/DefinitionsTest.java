package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Definitions made through one site and used at once through another. */
class DefinitionsTest {
    private static Federation federation;
    private Client one;
    private Client other;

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
        one = federation.connect(2);
        other = federation.connect(3);
        one.run(
                "DROP TABLE IF EXISTS t CASCADE",
                "CREATE TABLE t (k INT PRIMARY KEY, v TEXT) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'b'), (4, NULL)");
        assertThat(other.rows("SELECT count(*) FROM t")).containsExactly("4");
    }

    @AfterEach
    void disconnect() throws SQLException {
        one.close();
        other.close();
    }

    @Test
    void columnsAreAddedRenamedAndDropped() throws SQLException {
        one.run("ALTER TABLE t ADD COLUMN n INT NOT NULL DEFAULT 7", "ALTER TABLE t RENAME COLUMN v TO w");
        other.run("INSERT INTO t VALUES (5, 'e', 1)");
        assertThat(one.rows("SELECT k, w, n FROM t WHERE k IN (1, 5) ORDER BY k"))
                .containsExactly("1|a|7", "5|e|1");

        one.run("ALTER TABLE t DROP COLUMN n", "ALTER TABLE t ADD COLUMN n TEXT");
        assertThat(other.rows("SELECT count(n), count(w) FROM t")).containsExactly("0|4");
    }

    @Test
    void aConstraintThatRowsBreakIsNotAdded() throws SQLException {
        assertThat(one.failure("ALTER TABLE t ALTER COLUMN v SET NOT NULL")).startsWith("23502");
        assertThat(one.failure("ALTER TABLE t ADD CHECK (k < 4)")).startsWith("23514");

        other.run("INSERT INTO t VALUES (5, NULL)");
        assertThat(one.rows("SELECT count(*) FROM t")).containsExactly("5");
    }

    @Test
    void anIndexFindsOldAndNewRows() throws SQLException {
        one.run("CREATE INDEX t_v ON t (v)", "UPDATE t SET v = 'b' WHERE k = 1", "DELETE FROM t WHERE k = 2");

        assertThat(String.join("\n", other.rows("EXPLAIN SELECT k FROM t WHERE v = 'b'")))
                .containsIgnoringCase("look");
        assertThat(other.rows("SELECT k FROM t WHERE v = 'b' ORDER BY k")).containsExactly("1", "3");
        one.run("DROP INDEX t_v");
        assertThat(other.rows("SELECT k FROM t WHERE v = 'b' ORDER BY k")).containsExactly("1", "3");
    }

    @Test
    void createTableAsIsAllOrNothing() throws SQLException {
        assertThat(one.failure("CREATE TABLE made AS SELECT 1 / (k - 3) AS n FROM t"))
                .startsWith("22012");
        assertThat(other.failure("SELECT * FROM made")).startsWith("42P01");

        one.run("CREATE TABLE made AS SELECT k * 2 AS n FROM t");
        assertThat(other.rows("SELECT sum(n) FROM made")).containsExactly("20");
    }

    @Test
    void aViewFollowsItsReplacementAndGuardsItsTable() throws SQLException {
        one.run("CREATE VIEW small AS SELECT k FROM t WHERE k < 2");
        assertThat(other.rows("SELECT count(*) FROM small")).containsExactly("1");

        one.run("CREATE OR REPLACE VIEW small AS SELECT k FROM t WHERE k < 4");
        assertThat(other.rows("SELECT count(*) FROM small")).containsExactly("3");
        assertThat(other.failure("DROP TABLE t")).startsWith("2BP01");
    }

    @Test
    void aRenamedTablesNameCanBeUsedAgain() throws SQLException {
        one.run("ALTER TABLE t RENAME TO former");
        other.run("CREATE TABLE t (k INT PRIMARY KEY)");

        assertThat(one.rows("SELECT (SELECT count(*) FROM former), (SELECT count(*) FROM t)"))
                .containsExactly("4|0");
    }

    @Test
    void rowsNeedOnlyTheirOwnersAndDefinitionsNeedTheirAuthorityToo() throws Exception {
        one.run("CREATE SCHEMA shop");
        other.run("CREATE TABLE shop.items (k INT) AT site3");
        assertThat(other.failure("CREATE SCHEMA shop")).startsWith("42P06");

        federation.stop(2);
        try (Client third = federation.connect(1)) {
            third.run("INSERT INTO shop.items VALUES (1)");
            assertThat(third.rows("SELECT k FROM shop.items")).containsExactly("1");
            assertThat(third.failure("DROP TABLE shop.items"))
                    .startsWith("08006")
                    .contains("site2");
        } finally {
            federation.start(2);
        }
        Eventually.holds(() -> assertThat(other.rows("SELECT site FROM agora.sites WHERE state = 'up'"))
                .hasSize(3));
        other.run("DROP SCHEMA shop CASCADE");
        assertThat(other.failure("CREATE TABLE shop.items (k INT)")).startsWith("3F000");
    }

    @Test
    void aTransactionCannotChangeDefinitions() throws SQLException {
        one.run("BEGIN");
        assertThat(one.failure("DROP TABLE t")).startsWith("25001");
        one.run("ROLLBACK");

        assertThat(other.rows("SELECT count(*) FROM t")).containsExactly("4");
    }
}
