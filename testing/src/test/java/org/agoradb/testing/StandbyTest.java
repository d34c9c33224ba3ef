package org.agoradb.testing;

import static org.agoradb.testing.StreamsTest.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Future;
import org.agoradb.cli.Drain;
import org.agoradb.proto.AppendRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stream at site2 with a standby at site3, when one of them is cut off or lost. */
@Tag("thorough")
class StandbyTest {
    private Federation federation;
    private Client client;

    @BeforeEach
    void start() throws Exception {
        federation = Federation.of(3);
        client = federation.connect(1);
        client.run(
                "CREATE STREAM s (ts TIMESTAMP, n INT) ORDERED BY ts AT site2 STANDBY site3",
                insert("s", "1, 1", "2, 2"));
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        federation.close();
    }

    @Test
    void theStandbyTakesOverAndTheOldLeaderIsFencedUntilItFollows() throws Exception {
        client.run(
                "CREATE CONTINUOUS QUERY q INTO sums STARTING AT '2026-01-01' AS SELECT n, sum(n) OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING) AS total FROM s");
        client.awaitRows("SELECT * FROM sums", "1|1", "2|3");
        assertThat(client.rows("SELECT host, steward FROM agora.continuous_queries"))
                .containsExactly("site2|site3");
        try (Client stranded = federation.connect(2)) {
            assertThat(stranded.rows("SELECT count(*) FROM s")).containsExactly("2");
            federation.wires.isolate(2);
            Future<String> unacknowledged = Eventually.started(() -> stranded.failure(insert("s", "3, 1000")));
            client.run(insert("s", "4, 4"));
            client.awaitRows("SELECT * FROM sums", "1|1", "2|3", "4|7");
            federation.stop(2);
            assertThat(unacknowledged.get()).matches("(?s)(08|57).*");
        }
        federation.start(2);
        client.awaitRows(
                "SELECT site, role, in_step, events FROM agora.streams", "site2|standby|true|3", "site3|leader|true|3");

        client.run(insert("s", "5, 5"));
        client.awaitRows("SELECT * FROM sums", "1|1", "2|3", "4|7", "5|12");
        federation.stop(3);
        assertThat(client.rows("SELECT n FROM s ORDER BY ts")).containsExactly("1", "2", "4", "5");
    }

    @Test
    void anAppendWhoseAnswerIsLostIsLoggedOnce() throws Exception {
        federation.wires.cutAt(Wires.Moment.AFTER, AppendRequest.class::isInstance, 2, () -> {});
        client.run(insert("s", "3, 3"));
        assertThat(federation.wires.isCut(2)).isTrue();
        assertThat(client.rows("SELECT n FROM s ORDER BY ts")).containsExactly("1", "2", "3");
    }

    @Test
    void aLostStandbyIsReplacedAndTheNewOneGetsTheHistory() throws Exception {
        federation.stop(3);
        client.run(
                "ALTER STREAM s DROP COPY OF FRAGMENT 1 AT site3",
                insert("s", "3, 3"),
                "ALTER STREAM s COPY FRAGMENT 1 TO site1");
        federation.stop(2);
        client.run("ALTER STREAM s PROMOTE COPY OF FRAGMENT 1 AT site1", insert("s", "4, 4"));
        assertThat(client.rows("SELECT n FROM s ORDER BY ts")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aDrainedSiteHandsOverItsStreamsAndNamesTheQueriesThatStay() throws Exception {
        client.run(
                "CREATE STREAM alone (ts TIMESTAMP, n INT) ORDERED BY ts AT site2",
                insert("alone", "1, 10"),
                "CREATE STREAM mirrored (ts TIMESTAMP, n INT) ORDERED BY ts AT site1 STANDBY site2",
                insert("mirrored", "1, 20"),
                "CREATE CONTINUOUS QUERY q INTO seen AT site2 BUDGET 0 PER HOUR AS SELECT n FROM s");
        assertThatThrownBy(() -> new Drain(client.connection(), "site2", statement -> {}).run())
                .hasMessageStartingWith("site2 is still the steward of public.q.");
        client.run("DROP CONTINUOUS QUERY q");
        new Drain(client.connection(), "site2", statement -> {}).run();
        federation.stop(2);

        client.run(insert("s", "3, 3"), insert("alone", "2, 11"), insert("mirrored", "2, 21"));
        assertThat(client.rows(
                        "SELECT n FROM (TABLE s UNION ALL TABLE alone UNION ALL TABLE mirrored) AS events ORDER BY n"))
                .containsExactly("1", "2", "3", "10", "11", "20", "21");
        assertThat(client.rows("SELECT table_name FROM agora.fragments WHERE role = 'copy'"))
                .containsExactlyInAnyOrder("s", "mirrored");
    }
}
