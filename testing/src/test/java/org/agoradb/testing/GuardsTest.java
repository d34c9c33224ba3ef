package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Contract;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.MeasuringGrpc;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Plan;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TableRef;
import org.agoradb.proto.TaskSpec;
import org.agoradb.storage.Records;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a site does when a peer asks too much, or sends nonsense. */
class GuardsTest {
    private static final String JOIN =
            "SELECT a.v, count(*), max(b.note) FROM t a JOIN t b ON a.v = b.k WHERE a.k > 1 GROUP BY a.v ORDER BY 1 LIMIT 1";
    private static final int MUTATIONS = 400;

    private static Federation federation;
    private static Client client;
    private static ManagedChannel toSecond;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        client = federation.connect(1);
        client.run(
                "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, note TEXT) FRAGMENT BY HASH (k) INTO 2",
                "CREATE TABLE far (k INTEGER PRIMARY KEY, v INTEGER, note TEXT) AT site2",
                "INSERT INTO t SELECT n, n % 7, 'n' || n FROM generate_series(1, 100) AS s(n)",
                "INSERT INTO far SELECT * FROM t");
        toSecond = Grpc.newChannelBuilder(federation.address(2), InsecureChannelCredentials.create())
                .build();
    }

    @AfterEach
    void stillAnswers() throws Exception {
        federation.wires.stopForging();
        federation.configure(2, text -> text.replaceFirst("(?s)\\[limits].*", ""));
        Eventually.holds(() -> assertThatCode(() -> {
                    try (Client fresh = federation.connect(2)) {
                        assertThat(fresh.rows(JOIN)).containsExactly("1|14|n1");
                        assertThat(client.rows("SELECT count(*) FROM far")).containsExactly("100");
                    }
                })
                .doesNotThrowAnyException());
    }

    @AfterAll
    static void stop() throws Exception {
        toSecond.shutdownNow();
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void connectionsFromOneAddressAreBounded() throws Exception {
        limit("connections_per_address = 5");
        List<Client> open = new ArrayList<>();
        Eventually.holds(() -> {
            for (Client each : open) {
                each.close();
            }
            assertThat(Client.failureOf(() -> {
                        for (int i = 0; i < 6; i++) {
                            open.add(federation.connect(2));
                        }
                    }))
                    .startsWith("53300: too many connections from 127.0.0.1");
        });
        for (Client each : open) {
            each.close();
        }
        Eventually.holds(
                () -> assertThatCode(() -> federation.connect(2).close()).doesNotThrowAnyException());
    }

    @Test
    void oneUsersOpenStatementsAreBoundedAndOthersGoOn() throws Exception {
        limit("statements_per_user = 1");
        try (Client greedy = Client.of(federation.url(2) + "?user=greedy");
                Client other = Client.of(federation.url(2) + "?user=other");
                Statement unread = greedy.connection().createStatement()) {
            assertThat(unread.executeQuery("SELECT * FROM generate_series(1, 100000000000)")
                            .next())
                    .isTrue();
            Eventually.holds(() -> assertThat(greedy.failure("SELECT 1")).startsWith("53300"));
            for (int i = 0; i < 200; i++) {
                assertThat(other.rows("SELECT 1")).containsExactly("1");
            }
        }
    }

    @Test
    void requestsForBidsPastTheRateAreDeclined() throws Exception {
        limit("bid_requests_per_second = 1");
        Eventually.holds(() -> assertThat(client.rows("EXPLAIN BIDS SELECT count(*) FROM far"))
                .anyMatch(bid -> bid.contains("at most 1 requests for bids a second from site1")));
    }

    @Test
    void aMessagePastTheLimitIsRefusedUnread() {
        TableRef huge = TableRef.newBuilder().setId("x".repeat(129 << 20)).build();
        assertThatThrownBy(() -> MeasuringGrpc.newBlockingStub(toSecond).measure(huge))
                .isInstanceOfSatisfying(
                        StatusRuntimeException.class,
                        refusal -> assertThat(refusal.getStatus().getCode())
                                .isIn(Status.Code.RESOURCE_EXHAUSTED, Status.Code.CANCELLED));
    }

    @Test
    void aDamagedPlanIsRunOrRefusedButIsNeverAnInternalError() throws Exception {
        List<Contract> awards = new CopyOnWriteArrayList<>();
        federation.wires.forge(1, message -> {
            if (message instanceof Contract award) {
                awards.add(award);
            }
            return message;
        });
        try (Client ordering = Client.of(federation.url(1) + "?protocol=order")) {
            ordering.run(
                    JOIN.replace(" t ", " far "),
                    "SELECT upper(note), v + 1 FROM far WHERE k = 5",
                    "SELECT k, rank() OVER (PARTITION BY v ORDER BY k) FROM far WHERE v IN (SELECT k FROM far) UNION SELECT 1, 2 FROM far");
        }
        List<Contract> whole =
                awards.stream().filter(award -> award.getWinnersCount() == 1).toList();
        assertThat(whole).hasSizeGreaterThanOrEqualTo(3);
        Random random = new Random(1);
        Multiset<String> outcomes = TreeMultiset.create();
        for (int i = 0; i < MUTATIONS; i++) {
            Contract.Builder award =
                    whole.get(random.nextInt(whole.size())).toBuilder().setUnconfirmed(false);
            award.getOriginBuilder().setQuery("damaged " + i);
            Damage.inflict(award.getItemsBuilder(0).getTaskBuilder(), random);
            outcomes.add(outcome(() -> MarketGrpc.newBlockingStub(toSecond)
                    .withDeadlineAfter(Duration.ofSeconds(1))
                    .award(award.build())
                    .forEachRemaining(delivery -> {})));
        }
        assertThat(outcomes.elementSet())
                .noneMatch(outcome -> outcome.startsWith("XX") || outcome.startsWith("UNKNOWN"))
                .anyMatch(outcome -> outcome.startsWith("08P01"));
    }

    @Test
    void aShortPlanThatStandsForAVastOneIsRefused() {
        Plan.Builder plan = Plan.newBuilder();
        plan.addNodesBuilder().getConstantsBuilder();
        for (int level = 0; level < 100; level++) {
            plan.addNodesBuilder()
                    .addInputs(level)
                    .addInputs(level)
                    .getSetOperationBuilder()
                    .setKind("UNION_ALL");
        }
        RequestForBids request = RequestForBids.newBuilder()
                .setOrigin(Origin.newBuilder().setHome("site1"))
                .addTasks(TaskSpec.newBuilder().setPlan(plan))
                .build();
        assertThat(outcome(() -> MarketGrpc.newBlockingStub(toSecond).solicit(request)))
                .startsWith("54000");
    }

    @Test
    void aDamagedWriteIsRefusedOrStoresRowsThatCanBeRead() throws Exception {
        client.run(
                "CREATE TABLE target (k INTEGER PRIMARY KEY, amount DECIMAL(5,2), note VARCHAR(3), day DATE) AT site2");
        Random random = new Random(1);
        federation.wires.forge(1, message -> {
            if (message instanceof StepSpec step && step.getEditsCount() > 0) {
                StepSpec.Builder damaged = Records.parse(StepSpec.parser(), step.toByteString()).toBuilder();
                Damage.inflict(damaged.getEditsBuilder(0).getInsertionsBuilder(0), random);
                return damaged.build();
            }
            return message;
        });
        Set<String> failures = new TreeSet<>();
        int stored = 0;
        for (int key = 0; key < MUTATIONS / 2; key++) {
            try {
                client.run("INSERT INTO target VALUES (" + key + ", 1.5, 'abc', DATE '2026-01-01')");
                stored++;
            } catch (SQLException e) {
                failures.add(e.getSQLState() + ": " + e.getMessage());
            }
        }
        assertThat(failures)
                .noneMatch(failure -> failure.startsWith("XX"))
                .anyMatch(failure -> failure.startsWith("08P01"));
        assertThat(client.rows("SELECT * FROM target")).hasSize(stored);
    }

    private static String outcome(Runnable call) {
        try {
            call.run();
            return "ran";
        } catch (StatusRuntimeException e) {
            AgoraException failure = Failures.fromStatus(e, new SiteId("site2"));
            return e.getStatus().getCode() == Status.Code.ABORTED
                    ? failure.sqlState() + ": " + failure.getMessage()
                    : e.getStatus().getCode().name();
        }
    }

    private static void limit(String line) throws IOException {
        federation.configure(2, text -> text + "[limits]\n" + line + "\n");
    }
}
