package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.StepSpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real sites, lost at each step of a commit or a hand-over and started again. Site 1 is the home, and holds no rows. */
@Tag("thorough")
class CrashTest {
    private static final String BALANCES = "SELECT balance FROM account WHERE id IN (1, 11) ORDER BY id";
    private static final String TRANSFER = "UPDATE account SET balance = balance + 1 WHERE id IN (1, 11)";
    private static final String OWNERS =
            "SELECT string_agg(site, ' ' ORDER BY lower_bound::INTEGER NULLS FIRST, role DESC) FROM agora.fragments WHERE table_name = 'account'";

    /** A request of the protocols. */
    enum Message {
        FEED(request -> request instanceof FeedRequest),
        FENCE(request ->
                request instanceof StepSpec step && step.hasAmendment() && step.getThen() == StepSpec.Then.WAIT),
        PREPARE(request -> request instanceof StepSpec step && step.getThen() == StepSpec.Then.PREPARE),
        COMMIT(request -> request instanceof StepSpec step && step.getThen() == StepSpec.Then.COMMIT),
        OUTCOME(request -> request instanceof Settlement);

        @SuppressWarnings("ImmutableEnumChecker")
        private final Predicate<Object> test;

        Message(Predicate<Object> test) {
            this.test = test;
        }

        /** The one that is sent, or answered, after so many others. */
        Predicate<Object> after(int others) {
            AtomicInteger seen = new AtomicInteger();
            return request -> test.test(request) && seen.getAndIncrement() == others;
        }
    }

    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void openAccounts() throws SQLException {
        run(
                1,
                "DROP TABLE IF EXISTS account",
                "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER) FRAGMENT BY RANGE (id) SPLIT AT (11) AT (site2, site3)",
                "INSERT INTO account SELECT n, 0 FROM generate_series(1, 20) n");
    }

    @ParameterizedTest
    @CsvSource({
        "3, BEFORE, PREPARE, 0, 40000, 0",
        "3, AFTER, PREPARE, 0, 40000, 0",
        "3, BEFORE, OUTCOME, 0, done, 1",
        "3, AFTER, OUTCOME, 0, done, 1",
        "1, AFTER, PREPARE, 1, 08007, 0",
        "1, BEFORE, OUTCOME, 1, 08007, 1"
    })
    void aCommitEndsAlikeEverywhere(
            int victim, Wires.Moment moment, Message message, int others, String heard, String balance)
            throws Exception {
        assertThat(losing(victim, moment, message.after(others), "BEGIN", TRANSFER, "COMMIT"))
                .isEqualTo(heard);

        federation.start(victim);

        awaitSettled();
        assertThat(rows(2, BALANCES)).containsExactly(balance, balance);
    }

    @Test
    void aClientIsToldThatItCannotKnowWhatALoneParticipantDecided() throws Exception {
        assertThat(losing(
                        3, Wires.Moment.AFTER, Message.COMMIT.after(0), "UPDATE account SET balance = 1 WHERE id = 11"))
                .isEqualTo("08007");

        federation.start(3);

        assertThat(rows(1, BALANCES)).containsExactly("0", "1");
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, 1", "ROLLBACK, 0"})
    void onlyTheRowsInDoubtWaitUntilAnOperatorSettlesThem(String verdict, String balance) throws Exception {
        losing(1, Wires.Moment.AFTER, Message.PREPARE.after(1), TRANSFER);
        try (Client client = federation.connect(2)) {
            assertThat(client.failure(BALANCES)).startsWith("55P03");
            client.run("UPDATE account SET balance = 5 WHERE id IN (2, 12)");
            assertThat(client.rows("SELECT balance FROM account WHERE id = 12")).containsExactly("5");
            List<String> inDoubt = client.rows("SELECT transaction FROM agora.transactions WHERE state = 'prepared'");
            assertThat(inDoubt).hasSize(2);

            client.run(verdict + " PREPARED '" + inDoubt.get(0) + "'");

            assertThat(client.rows(BALANCES)).containsExactly(balance, balance);
        } finally {
            federation.start(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MOVE FRAGMENT 1 TO site3 | 3 | AFTER  | FEED    | 0 | site2 site3
            MOVE FRAGMENT 1 TO site3 | 2 | AFTER  | FENCE   | 0 | site2 site3
            MOVE FRAGMENT 1 TO site3 | 1 | AFTER  | FENCE   | 0 | site2 site3
            MOVE FRAGMENT 1 TO site3 | 1 | AFTER  | PREPARE | 1 | site2 site3
            MOVE FRAGMENT 1 TO site3 | 2 | BEFORE | OUTCOME | 0 | site3 site3
            MOVE FRAGMENT 1 TO site3 | 3 | BEFORE | OUTCOME | 0 | site3 site3
            SPLIT FRAGMENT 1 AT (5)  | 2 | AFTER  | PREPARE | 0 | site2 site3
            SPLIT FRAGMENT 1 AT (5)  | 2 | BEFORE | OUTCOME | 0 | site2 site2 site3
            COALESCE FRAGMENTS 2, 1  | 2 | AFTER  | FENCE   | 0 | site2 site3
            COALESCE FRAGMENTS 2, 1  | 1 | BEFORE | OUTCOME | 1 | site3
            COPY FRAGMENT 1 TO site3 | 3 | BEFORE | OUTCOME | 0 | site2 site3 site3
            """)
    void aHandOverLeavesOneOwnerAndEveryRow(
            String change, int victim, Wires.Moment moment, Message message, int others, String holders)
            throws Exception {
        losing(victim, moment, message.after(others), "ALTER TABLE account " + change);

        federation.start(victim);

        run(victim, "UPDATE account SET balance = id");
        awaitSettled();
        for (int site = 1; site <= 3; site++) {
            assertThat(rows(site, OWNERS)).containsExactly(holders);
            assertThat(rows(site, "SELECT count(*), sum(balance) FROM account")).containsExactly("20|210");
        }
    }

    /** Runs statements at the home while a site is lost, and gives the SQLSTATE that the client hears, or "done". */
    private static String losing(int victim, Wires.Moment moment, Predicate<Object> request, String... statements)
            throws Exception {
        String heard = "done";
        try (Relay relay = new Relay(federation.address(1));
                Client client = Client.of(relay.url())) {
            federation.wires.cutAt(moment, request, victim, victim == 1 ? relay::close : () -> {});
            client.run(statements);
        } catch (SQLException e) {
            heard = e.getSQLState();
        }
        assertThat(federation.wires.isCut(victim)).as("the step was reached").isTrue();
        federation.stop(victim);
        return heard;
    }

    private static void awaitSettled() {
        Eventually.holds(
                () -> assertThat(rows(1, "SELECT * FROM agora.transactions")).isEmpty());
    }

    private static void run(int site, String... statements) throws SQLException {
        try (Client client = federation.connect(site)) {
            client.run(statements);
        }
    }

    private static List<String> rows(int site, String query) throws SQLException {
        try (Client client = federation.connect(site)) {
            return client.rows(query);
        }
    }
}
