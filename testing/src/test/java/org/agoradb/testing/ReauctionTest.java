package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Course;
import org.agoradb.proto.RequestForBids;
import org.agoradb.transactions.Snapshot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries whose sites die or stall, with TLS and users. Site 2 is the cheap one, so under a budget it wins whatever it bids for. */
@Tag("thorough")
class ReauctionTest {
    private static final String SUMS = "SELECT count(*), sum(k), count(DISTINCT k) FROM t";
    private static final String RIGHT = "3000|4501500|3000";

    private static Federation federation;
    private Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.secure(
                3,
                site -> site == 2
                        ? "[capacity]\ntasks = 1\n[[rule]]\nwhen = \"requester == 'writer' && size(tables) == 0\"\nrefuse = 'only scans'"
                        : "[[rule]]\nadd = 1",
                site -> "");
        try (Client owner = federation.connect(1)) {
            owner.run(
                    "CREATE TABLE t FRAGMENT BY HASH (k) INTO 3 AT (site1, site2, site3) AS SELECT k FROM generate_series(1, 3000) k",
                    "ALTER TABLE t COPY FRAGMENT 2 TO site3",
                    "CREATE TABLE u FRAGMENT BY HASH (k) INTO 3 AT (site1, site2, site3) AS SELECT k FROM generate_series(1, 3000) k",
                    "ALTER TABLE u COPY FRAGMENT 2 TO site1",
                    "CREATE TABLE keyed (k INTEGER PRIMARY KEY) AT site2",
                    "INSERT INTO keyed VALUES (1)",
                    "CREATE TABLE lone AT site2 AS SELECT CAST(1 AS BIGINT) AS k",
                    "CREATE TABLE near AT site1 AS SELECT 1 AS k",
                    "ALTER TABLE keyed COPY FRAGMENT 1 TO site3",
                    "CREATE TABLE sink (k BIGINT) AT site1");
            for (String user : List.of("ann", "early", "late", "writer", "hog")) {
                owner.run("CREATE USER " + user);
            }
            owner.run("GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO PUBLIC");
            // A copy that has yet to get its first lease cannot stand in for its owner.
            for (String table : List.of("t", "u", "keyed")) {
                Eventually.holds(() -> assertThat(owner.rows("EXPLAIN BIDS SELECT k FROM " + table))
                        .noneMatch(bid -> bid.contains("lease")));
            }
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @BeforeEach
    void connect() throws Exception {
        client = Client.of(federation.url(1, "ann") + "&budget=1000@1h&protocol=bid&selection=pareto");
    }

    @AfterEach
    void mend() throws SQLException {
        client.close();
        federation.holds.release();
        federation.wires.mend(2);
        federation.awaitIdle();
    }

    @ParameterizedTest
    @CsvSource({
        "bid, BEFORE, RequestForBids",
        "bid, AFTER, RequestForBids",
        "bid, BEFORE, Contract",
        "bid, AFTER, Contract",
        "bid, BEFORE, Claims",
        "bid, AFTER, Claims",
        "order, BEFORE, Contract",
        "order, AFTER, Contract"
    })
    void aSiteThatDiesBeforeTheFirstRowCostsNoRowAndDoublesNone(String protocol, Wires.Moment moment, String message)
            throws Exception {
        assertThat(client.rows(SUMS)).containsExactly(RIGHT);
        client.run("SET protocol = '" + protocol + "'");
        federation.wires.cutAt(
                moment, request -> request.getClass().getSimpleName().equals(message), 2, () -> {});

        assertThat(client.rows(SUMS)).containsExactly(RIGHT);
        assertThat(federation.wires.isCut(2)).isTrue();
    }

    /** Three queries share one silence, as each takes seconds to notice it. */
    @Test
    void aSilentSiteIsLeftByItsAwardsItsOrdersAndItsAuctions() throws Exception {
        String lookup = "SELECT k FROM keyed WHERE k = 1";
        // The copies of t and u are at different sites, so no site can take over the pushed task as it is.
        String join = "SELECT count(*), sum(t.k), (SELECT count(*) FROM near) FROM t JOIN u ON t.k = u.k";
        client.run(lookup, "SET protocol = 'order'");
        Set<Long> snapshots = ConcurrentHashMap.newKeySet();
        AtomicInteger requests = new AtomicInteger();
        CountDownLatch awarded = new CountDownLatch(1);
        federation.holds.listen((route, request) -> {
            if (request instanceof Contract contract
                    && contract.getOrigin().getRequester().equals("early")) {
                snapshots.add(Snapshot.decode(contract.getSnapshot()).at().micros());
                federation.holds.hold(any -> any.touches(2));
                awarded.countDown();
            } else if (request instanceof RequestForBids bids
                    && route.to() == 2
                    && bids.getOrigin().getRequester().equals("late")) {
                requests.incrementAndGet();
            }
        });
        try (Client early = Client.of(federation.url(1, "early") + "&protocol=bid");
                Client late = Client.of(federation.url(1, "late") + "&protocol=bid&statement_timeout=14s")) {
            Future<List<String>> before = Eventually.started(() -> early.rows(join));
            awarded.await();
            Future<List<String>> byKey = Eventually.started(() -> client.fired(lookup));
            late.run("INSERT INTO near VALUES (2)");

            assertThat(late.rows(join))
                    .as("sooner than a sole holder is waited for")
                    .containsExactly("3000|4501500|2");
            assertThat(requests)
                    .as("the silent site is asked in one round only")
                    .hasValue(1);
            assertThat(before.get()).as("read at the first attempt's snapshot").containsExactly("3000|4501500|1");
            assertThat(snapshots).hasSize(1);
            assertThat(byKey.get())
                    .singleElement()
                    .asString()
                    .startsWith("site2: ")
                    .endsWith("silent for 3s: auctioned again");
        }
    }

    @Test
    void aHolderWhoseAddressCannotBeFoundIsDoneWithout() throws Exception {
        federation.wires.unlist(2);

        assertThat(client.rows(SUMS)).containsExactly(RIGHT);
        assertThat(client.failure("SELECT k FROM lone")).startsWith("53A02").contains("not in the yellow pages");
    }

    @Test
    void aTaskThatStallsInALiveSitesQueueGoesToACopy() throws Exception {
        try (Hog hog = new Hog(federation.url(2, "hog"), "lone");
                Client observer = federation.connect(1)) {
            Eventually.holds(() -> assertThat(observer.rows("SELECT load > 0 FROM agora.sites WHERE site = 'site2'"))
                    .containsExactly("true"));

            assertThat(client.fired("SELECT count(*) FROM keyed"))
                    .singleElement()
                    .asString()
                    .startsWith("site2: ")
                    .endsWith("stalled while queued: auctioned again");
        }
    }

    @Test
    void aSiteThatCannotReachItsProducersLosesItsTaskToOneThatCan() throws Exception {
        federation.holds.refuse(route -> route.from() == 2 && route.method().startsWith("Exchange/"));

        assertThat(client.rows(SUMS)).containsExactly(RIGHT);
        assertThat(client.fired(SUMS))
                .hasSize(2)
                .allMatch(line -> line.contains("cannot be reached") && line.endsWith("auctioned again"));
    }

    @Test
    void aSiteThatDiesAfterTheFirstRowGivesAnErrorAndNoShortResult() throws Exception {
        try (Statement statement = client.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT k, n FROM keyed, generate_series(1, 50000000) n")) {
            assertThat(rows.next()).isTrue();
            federation.stop(2);

            assertThat(Client.failureOf(() -> Client.drain(rows))).matches("(08006|57P01).*");
            assertThat(client.rows(SUMS)).containsExactly(RIGHT);
        } finally {
            federation.start(2);
        }
    }

    @Test
    void aWriteStartsItsQueryAgainThoughItHasHadSomeRows() throws Exception {

        federation.holds.hold(route -> route.to() == 2 && route.method().startsWith("Exchange/"));
        federation.holds.listen((route, request) -> {
            if (request instanceof Course && route.to() == 2) {
                federation.wires.cut(2);
                federation.holds.release();
            }
        });
        try (Client writer = Client.of(federation.url(1, "writer") + "&budget=1000@1h&protocol=bid")) {
            writer.run("INSERT INTO sink SELECT k FROM u");
        }

        assertThat(federation.wires.isCut(2)).isTrue();

        assertThat(client.rows("SELECT count(*), sum(k), count(DISTINCT k) FROM sink"))
                .containsExactly(RIGHT);
    }
}
