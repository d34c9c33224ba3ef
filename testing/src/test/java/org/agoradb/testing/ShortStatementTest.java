package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.StreamObserver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.broker.OrderLines;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Fulfilment;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.SqlGrpc;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Statements that share a call to their home site, and key lookups that share one to their holder. */
class ShortStatementTest {
    private static final String LOOKUP = "SELECT n FROM item WHERE id = 7";

    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2, site -> """
                [[rule]]
                when = "requester == 'banned'"
                refuse = "not for you"
                """);
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE item (id INTEGER PRIMARY KEY, n INTEGER, note TEXT) AT site2",
                    "INSERT INTO item SELECT n, n, 'short' FROM generate_series(1, 100) AS s(n)",
                    "INSERT INTO item VALUES (0, 0, repeat('x', 200000))");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void eachLookupIsPaidForAndListed() throws SQLException {
        try (Client client = Client.of(federation.url(1) + "?user=listed");
                PreparedStatement lookup = client.connection().prepareStatement("SELECT n FROM item WHERE id = ?")) {
            for (int id = 99; id <= 101; id++) {
                lookup.setInt(1, id);
                assertThat(Client.drain(lookup.executeQuery())).isEqualTo(id <= 100 ? 1 : 0);
            }
            assertThat(client.rows("SELECT state, protocol FROM agora.queries "
                            + "WHERE requester = 'listed' AND statement LIKE 'SELECT n%' AND paid > 0"))
                    .containsExactly("finished|order", "finished|order", "finished|order");
        }
    }

    @Test
    void aLookupThatIsLargeOrFailsOrIsRefusedEndsAsAnyQueryDoes() throws SQLException {
        try (Client client = federation.connect(1);
                Client banned = Client.of(federation.url(1) + "?user=banned")) {
            assertThat(client.rows("SELECT note FROM item WHERE id = 0").get(0)).hasSize(200_000);
            assertThat(client.failure("SELECT 1 / n FROM item WHERE id = 0")).startsWith("22012");
            assertThat(banned.failure(LOOKUP)).startsWith("53A02").contains("not for you");
            assertThat(client.rows(LOOKUP)).containsExactly("7");
        }
    }

    @Test
    void resultsStayApartWhetherTheyAreReadLateOrNotAtAll() throws SQLException {
        try (Client client = federation.connect(1);
                Statement small = client.connection().createStatement();
                Statement large = client.connection().createStatement()) {
            ResultSet early = small.executeQuery("SELECT n FROM item WHERE id = 3");
            ResultSet endless = large.executeQuery("SELECT n FROM generate_series(1, 1000000000) AS s(n)");
            small.cancel();
            assertThat(client.rows(LOOKUP)).containsExactly("7");
            assertThat(endless.next()).isTrue();
            endless.close();
            assertThat(client.rows(LOOKUP)).containsExactly("7");
            assertThat(early.next()).isTrue();
            assertThat(early.getInt(1)).isEqualTo(3);
        }
    }

    @Test
    void lookupsGoOnAfterTheirHolderRestarts() throws Exception {
        try (Client client = federation.connect(1)) {
            assertThat(client.rows(LOOKUP)).containsExactly("7");
            federation.stop(2);
            assertThat(client.failure(LOOKUP)).startsWith("53A02");
            federation.start(2);
            Eventually.holds(() -> assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'up'"))
                    .hasSize(2));
            assertThat(client.rows(LOOKUP)).containsExactly("7");
        }
    }

    @Test
    void anOrderIsLeftToAnAwardAtASiteThatHasNoLines() throws Exception {
        String name = InProcessServerBuilder.generateName();
        Server older = InProcessServerBuilder.forName(name).build().start();
        ManagedChannel channel = InProcessChannelBuilder.forName(name).build();
        try {
            assertThat(new OrderLines(site -> channel)
                            .order(new SiteId("older"), Contract.getDefaultInstance(), Context.ROOT))
                    .isEmpty();
        } finally {
            channel.shutdownNow();
            older.shutdownNow();
        }
    }

    @Test
    void idleLinesAreFewHoweverManySitesHaveHadOrders() throws Exception {
        AtomicInteger open = new AtomicInteger();
        String name = InProcessServerBuilder.generateName();
        Server holder = InProcessServerBuilder.forName(name)
                .directExecutor()
                .addService(new MarketGrpc.MarketImplBase() {
                    @Override
                    public StreamObserver<Contract> order(StreamObserver<Fulfilment> answers) {
                        open.incrementAndGet();
                        return new StreamObserver<>() {
                            @Override
                            public void onNext(Contract order) {
                                answers.onNext(Fulfilment.getDefaultInstance());
                            }

                            @Override
                            public void onError(Throwable failure) {
                                open.decrementAndGet();
                            }

                            @Override
                            public void onCompleted() {}
                        };
                    }
                })
                .build()
                .start();
        ManagedChannel channel = InProcessChannelBuilder.forName(name).build();
        try {
            OrderLines lines = new OrderLines(site -> channel);
            for (int site = 0; site < 200; site++) {
                lines.order(new SiteId("site" + site), Contract.getDefaultInstance(), Context.ROOT);
            }

            Eventually.holds(() -> assertThat(open).hasValue(64));
        } finally {
            channel.shutdownNow();
            holder.shutdownNow();
        }
    }

    @Test
    void aLookupComputesWhatAScanDoes() throws SQLException {
        String values = "SELECT n / 2, -n % 4, n * 1.50, CAST(n AS TEXT) || note, upper(substring(note FROM 2)), "
                + "CASE WHEN n > 7 THEN 1 / (n - 7) END, CASE n WHEN 7 THEN 'seven' END, nullif(n, 7) > 1 OR n < 0, "
                + "coalesce(nullif(n, 7), 0), n IN (1, NULL), note LIKE 's_o%', greatest(n, NULL, 3) FROM item WHERE ";
        try (Client client = federation.connect(1)) {
            for (int id = 6; id <= 8; id++) {
                assertThat(client.rows(values + "id = " + id)).hasSize(1).isEqualTo(client.rows(values + "n = " + id));
            }
        }
    }

    @Test
    void aDriverThatAsksForNoBundlesGetsEachPartAloneAndThenTheEndOfTheCall() throws Exception {
        ManagedChannel channel = Grpc.newChannelBuilder(federation.address(1), InsecureChannelCredentials.create())
                .build();
        try {
            String session = SqlGrpc.newBlockingStub(channel)
                    .open(OpenSession.newBuilder().setUser("older").build())
                    .next()
                    .getSession();
            BlockingClientCall<Instruction, Outcome> call =
                    SqlGrpc.newBlockingV2Stub(channel).execute();
            assertThat(call.write(Instruction.newBuilder()
                            .setRun(Instruction.Run.newBuilder()
                                    .setSession(session)
                                    .setSql(LOOKUP))
                            .build()))
                    .isTrue();
            List<Outcome.KindCase> kinds = new ArrayList<>();
            while (call.hasNext()) {
                kinds.add(call.read().getKindCase());
            }
            assertThat(kinds).containsExactly(Outcome.KindCase.COLUMNS, Outcome.KindCase.ROWS, Outcome.KindCase.END);
        } finally {
            channel.shutdownNow();
        }
    }
}
