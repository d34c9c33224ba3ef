package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MaterializedViewTest {
    private static final String TOTALS =
            "SELECT kind, sum(amount) AS total, avg(amount) AS mean FROM sale WHERE amount > 0 GROUP BY kind";

    private static Federation federation;
    private Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @BeforeEach
    void fill() throws SQLException {
        client = federation.connect(1);
        client.run(
                "CREATE TABLE sale (kind INTEGER, amount INTEGER) FRAGMENT BY HASH (amount) INTO 3",
                "INSERT INTO sale SELECT n % 2, n FROM generate_series(1, 10) AS s(n)",
                "CREATE MATERIALIZED VIEW totals AT site2 AS " + TOTALS + " ORDER BY kind");
    }

    @AfterEach
    void drop() throws SQLException {
        client.run("DROP TABLE sale CASCADE");
        assertThat(client.rows("SELECT table_name FROM agora.fragments")).isEmpty();
        client.close();
    }

    @Test
    void keepsItsRowsUntilItIsRefreshedAndOutlivesARestart() throws Exception {
        client.run("CREATE UNIQUE INDEX ON totals (kind)", "INSERT INTO sale VALUES (0, 100)");
        federation.stop(2);
        federation.start(2);
        assertThat(client.rows("SELECT kind, total FROM totals ORDER BY 1")).containsExactly("0|30", "1|25");
        client.run("ALTER MATERIALIZED VIEW totals MOVE FRAGMENT 1 TO site3", "REFRESH MATERIALIZED VIEW totals");
        assertThat(client.rows("SELECT kind, total FROM totals ORDER BY 1")).containsExactly("0|130", "1|25");
    }

    @Test
    void refreshesItselfOnItsPeriod() throws SQLException {
        client.run("CREATE MATERIALIZED VIEW tally REFRESH EVERY '200ms' AS SELECT count(*) AS n FROM sale");
        for (int count = 11; count <= 12; count++) {
            String expected = String.valueOf(count);
            client.run("INSERT INTO sale VALUES (0, 1)");
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT n FROM tally")).containsExactly(expected));
        }
    }

    @Test
    void underbidsForAMatchingQueryOnlyWithinTheAllowedStaleness() throws SQLException {
        String query =
                "SELECT 2 * sum(s.amount) FROM sale s WHERE s.amount > 0 GROUP BY s.kind HAVING avg(amount) > 5.5";
        client.run("INSERT INTO sale VALUES (0, 100)", "SET budget = '100@1min'");
        assertThat(client.rows(query)).containsExactly("260");
        client.run("SET max_staleness = '1h'");
        assertThat(client.records("EXPLAIN BIDS " + query))
                .filteredOn(bid -> bid.get("won").equals("true"))
                .singleElement()
                .matches(bid ->
                        bid.get("site").equals("site2") && bid.get("note").startsWith("materialized view"));
        assertThat(client.rows(query)).containsExactly("60");
        assertThat(client.rows(query.replace("> 0", ">= 0"))).containsExactly("260");
        assertThat(client.rows("SELECT max(amount) FROM sale WHERE amount > 0 GROUP BY kind ORDER BY 1"))
                .containsExactly("9", "100");
        assertThat(client.rows("SELECT sum(total), (SELECT sum(amount) FROM sale) FROM (" + TOTALS + ") t"))
                .containsExactly("55|55");
        client.run("CREATE MATERIALIZED VIEW later AS SELECT max(amount) AS most FROM sale");
        assertThat(client.rows("SELECT count(*), (SELECT most FROM later) FROM (" + TOTALS + ") t"))
                .containsExactly("2|100");
        client.run("SET max_staleness = '1ms'");
        assertThat(client.rows(query)).containsExactly("260");
    }

    @Test
    void isNoTableAndKeepsWhatItReadsFromBeingDropped() {
        assertThat(client.failure("DELETE FROM totals")).startsWith("42809");
        assertThat(client.failure("TRUNCATE totals")).startsWith("42809");
        assertThat(client.failure("DROP TABLE totals")).startsWith("42809");
        assertThat(client.failure("ALTER TABLE totals DROP COLUMN mean")).startsWith("42809");
        assertThat(client.failure("REFRESH MATERIALIZED VIEW sale"))
                .startsWith("42809")
                .contains("a materialized view");
        assertThat(client.failure("DROP TABLE sale")).startsWith("2BP01");
        assertThat(client.failure("ALTER TABLE sale DROP COLUMN kind")).startsWith("2BP01");
    }

    @Test
    void itsDefinitionMakesItAgain() throws SQLException {
        String sql = client.rows("SELECT sql FROM agora.definitions WHERE kind = 'materialized view'")
                .get(0);
        client.run("DROP MATERIALIZED VIEW totals", sql + " AT site3");
        assertThat(client.rows("SELECT total FROM totals ORDER BY 1")).containsExactly("25", "30");
    }
}
