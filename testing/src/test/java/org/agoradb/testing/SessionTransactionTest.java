package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Transactions as a client sees them, by SQL and by JDBC. */
class SessionTransactionTest {
    private static final String BALANCES = "SELECT balance FROM account ORDER BY id";

    private static Federation federation;
    private Client client;
    private Client other;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void openAccounts() throws SQLException {
        client = federation.connect(1);
        other = federation.connect(2);
        client.run(
                "DROP TABLE IF EXISTS account",
                "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER) FRAGMENT BY RANGE (id) SPLIT AT (2) AT (site1, site2)",
                "INSERT INTO account VALUES (1, 10), (2, 20)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        client.close();
        other.close();
    }

    @Test
    void writesAreSeenOnlyByTheirOwnTransactionUntilItCommits() throws SQLException {
        client.connection().setAutoCommit(false);
        client.run("UPDATE account SET balance = balance + 1");
        assertThat(client.rows(BALANCES)).containsExactly("11", "21");
        assertThat(other.rows(BALANCES)).containsExactly("10", "20");
        client.connection().commit();
        assertThat(other.rows(BALANCES)).containsExactly("11", "21");
    }

    @Test
    void aRollbackUndoesEverySite() throws SQLException {
        client.run("BEGIN", "DELETE FROM account", "INSERT INTO account VALUES (3, 30)", "ROLLBACK");
        assertThat(client.rows(BALANCES)).containsExactly("10", "20");
    }

    @Test
    void turningAutoCommitBackOnCommits() throws SQLException {
        client.connection().setAutoCommit(false);
        client.run("DELETE FROM account WHERE id = 2");
        client.connection().setAutoCommit(true);
        assertThat(other.rows(BALANCES)).containsExactly("10");
    }

    @Test
    void aTransactionKeepsItsSnapshotAndLosesAConflict() throws SQLException {
        client.run("BEGIN");
        assertThat(client.rows(BALANCES)).containsExactly("10", "20");
        other.run("UPDATE account SET balance = 0 WHERE id = 2");
        assertThat(client.rows(BALANCES)).containsExactly("10", "20");
        assertThat(Client.failureOf(() -> client.run("UPDATE account SET balance = 5", "COMMIT")))
                .startsWith("40001");
        client.run("ROLLBACK");
        assertThat(client.rows(BALANCES)).containsExactly("10", "0");
    }

    @Test
    void aFailedStatementSpoilsItsTransaction() throws SQLException {
        client.connection().setAutoCommit(false);
        client.run("DELETE FROM account WHERE id = 1");
        assertThat(client.failure("SELECT nothing FROM account")).startsWith("42703");
        assertThat(client.failure(BALANCES)).startsWith("25P02");
        client.connection().rollback();
        assertThat(client.rows(BALANCES)).containsExactly("10", "20");
    }

    @Test
    void aQueryThatFailsAfterItsFirstRowsSpoilsItsTransaction() throws SQLException {
        client.run("BEGIN", "DELETE FROM account WHERE id = 1");
        try (Statement statement = client.connection().createStatement()) {
            ResultSet rows = statement.executeQuery(
                    "SELECT 1 / (n - 300000), repeat(n::text, 40) FROM generate_series(1, 300000) n");
            assertThat(rows.next()).isTrue();
            assertThat(Client.failureOf(() -> Client.drain(rows))).startsWith("22012");
        }

        other.run("UPDATE account SET balance = 11 WHERE id = 1");
        assertThat(client.failure("COMMIT")).startsWith("40000");
        assertThat(client.rows(BALANCES)).containsExactly("11", "20");
    }

    @Test
    void leavingAResultUnreadDoesNotSpoilIt() throws SQLException {
        client.run("BEGIN", "DELETE FROM account WHERE id = 1");
        for (int i = 0; i < 5; i++) {
            client.run("SELECT * FROM generate_series(1, 100000000000)");
        }
        federation.awaitIdle();
        client.run("COMMIT");
        assertThat(other.rows(BALANCES)).containsExactly("20");
    }

    @Test
    void aVanishedClientsTransactionIsRolledBack() throws SQLException {
        client.run("BEGIN", "UPDATE account SET balance = 0");
        assertThat(other.rows("SELECT home, site, state FROM agora.transactions ORDER BY site"))
                .containsExactly("site1|site1|open", "site1|site2|open");
        client.close();
        other.run("UPDATE account SET balance = balance + 1");
        assertThat(other.rows(BALANCES)).containsExactly("11", "21");
    }

    @Test
    void serializableIsRefused() {
        assertThat(client.failure("BEGIN ISOLATION LEVEL SERIALIZABLE")).startsWith("0A000");
        assertThat(Client.failureOf(
                        () -> client.connection().setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE)))
                .startsWith("0A000");
    }
}
