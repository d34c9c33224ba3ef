package org.agoradb.testing;

import static org.agoradb.daemon.identity.CertificateAuthority.SITE_LIFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import io.grpc.Attributes;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ClientTransportFilter;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.X509Certificate;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.daemon.Site;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.daemon.identity.Invitation;
import org.agoradb.daemon.identity.Tls;
import org.agoradb.proto.Batch;
import org.agoradb.proto.CataloguingGrpc;
import org.agoradb.proto.ClearingGrpc;
import org.agoradb.proto.CommitmentGrpc;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Course;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.FeedingGrpc;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.Link;
import org.agoradb.proto.Listing;
import org.agoradb.proto.ListingRequest;
import org.agoradb.proto.Listings;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.OfferClaim;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Plan;
import org.agoradb.proto.PrepayingGrpc;
import org.agoradb.proto.ReceivingGrpc;
import org.agoradb.proto.RelationSpec;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.proto.Remittance;
import org.agoradb.proto.Renewal;
import org.agoradb.proto.Replica;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.Reservation;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.SqlGrpc;
import org.agoradb.proto.SteeringGrpc;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TransactionRef;
import org.agoradb.proto.YellowPagesGrpc;
import org.agoradb.security.Warrants;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets into a federation with TLS, and as whom. Site2 is a contractor, and site3 holds the table. */
class IdentityTest {
    private static final String CONTRACTOR = "[subcontract]\nmargin = 0.0";

    private static final String QUERY = "SELECT sum(k) FROM t";

    private static Federation federation;
    private static CertificateAuthority authority;
    private static Client admin;

    private final List<ManagedChannel> channels = new ArrayList<>();

    @TempDir
    Path scratch;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.secure(3);
        authority = CertificateAuthority.of(federation.folder(1).config().tls());
        admin = federation.connect(1);
        admin.run(
                "CREATE USER ann PASSWORD 'it''s a secret'",
                "CREATE TABLE t (k INTEGER, hidden INTEGER) AT site3",
                "CREATE TABLE spread (k INTEGER) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO t VALUES (1, 7), (2, 8)",
                "INSERT INTO spread SELECT n FROM generate_series(1, 100) AS s(n)",
                "GRANT SELECT (k) ON t TO ann",
                "SET protocol = 'bid'");
        federation.price(2, CONTRACTOR);
        federation.price(1, "[[rule]]\nwhen = \"'public.resold' in tables\"\nadd = 1");
        federation.price(
                3,
                "[[rule]]\nwhen = \"buyer != 'site2' && ('public.t' in tables || 'public.resold' in tables)\"\nrefuse = 'wholesale only'");
        Eventually.holds(() -> assertThatCode(() -> assertThat(admin.rows("EXPLAIN ANALYZE " + QUERY))
                        .anyMatch(task -> task.contains("site2") && task.contains("site3")))
                .doesNotThrowAnyException());
    }

    @AfterEach
    void hangUp() {
        federation.wires.stopForging();
        federation.holds.release();
        channels.forEach(ManagedChannel::shutdownNow);
    }

    @AfterAll
    static void stop() throws Exception {
        admin.close();
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void aUserLogsInAtAnySiteByPasswordOrCertificate() throws Exception {
        authority.issueToUser("ann", federation.path());
        try (Log log = new Log();
                Client byPassword = login(3, "ann", "it's a secret");
                Client byCertificate =
                        Client.of(federation.url(2) + federation.certificateOf("ann") + "&user=client")) {
            assertThat(byPassword.rows("SELECT current_user")).containsExactly("ann");
            assertThat(byCertificate.rows("SELECT current_user")).containsExactly("ann");
            assertThat(Client.failureOf(() -> login(3, "ann", "guess"))).startsWith("28P01");
            assertThat(Client.failureOf(() -> login(3, "nobody", "guess"))).startsWith("28P01");
            assertThat(Client.failureOf(() -> login(3, "client", "guess"))).startsWith("28P01");
            assertThat(Client.failureOf(() -> login(3, "client", ""))).startsWith("28000");
            assertThat(byPassword.failure("ALTER USER ann PASSWORD 'another'"))
                    .contains("does not keep the roster", "site1");
            assertThat(log.text())
                    .contains("Denied a login from 127.0.0.1")
                    .doesNotContain("guess", "a secret", "another");
        }
        for (String table : List.of("roles", "queries", "definitions")) {
            assertThat(admin.rows("SELECT * FROM agora." + table))
                    .isNotEmpty()
                    .noneMatch(row -> row.contains("a secret"));
        }
    }

    @Test
    void aConnectionLogsInAgainAtItsNextSite() throws Exception {
        String options = "?tls_authority=" + federation.path().resolve("authority.pem");
        try (Relay first = new Relay(federation.address(1));
                Client ann = new Client(DriverManager.getConnection(
                        first.url() + "," + federation.address(2) + options, "ann", "it's a secret"))) {
            first.close();

            assertThat(ann.rows("SELECT current_user, sum(k) FROM t")).containsExactly("ann|3");
            assertThat(ann.failure("SELECT hidden FROM t")).startsWith("42501");
        }
    }

    @Test
    void aUserChangesItsOwnPassword() throws Exception {
        admin.run("CREATE USER bob PASSWORD 'old'");
        try (Client bob = login(1, "bob", "old")) {
            bob.run("ALTER USER bob PASSWORD 'new'");
        }
        login(2, "bob", "new").close();
        assertThat(Client.failureOf(() -> login(2, "bob", "old"))).startsWith("28P01");
    }

    @Test
    void aSitesServicesRefuseNoCertificateAUsersAndAForeignOne() throws Exception {
        Tls user = authority.issueToUser("site2", scratch.resolve("user"));
        Tls foreign = CertificateAuthority.create(InstantSource.system())
                .issueToSite(new SiteId("site2"), Federation.HOST, SITE_LIFE, scratch.resolve("foreign"));
        assertThat(describe(dial(3, null, scratch))).startsWith("28000");
        assertThat(describe(dial(3, user, scratch.resolve("user")))).startsWith("28000");
        assertThat(describe(dial(3, foreign, scratch.resolve("foreign")))).startsWith("08006");
        assertThat(describe(asSite(2, 3))).isEqualTo("answered");
    }

    @Test
    void aStrangerMaySendLittleAndAUserMuch() throws Exception {
        String large = "x".repeat(1 << 20);
        Channel stranger = dial(3, null, scratch);
        OpenSession login = OpenSession.newBuilder().setUser(large).build();
        assertThat(outcome(() -> SqlGrpc.newBlockingStub(stranger).open(login).next()))
                .isEqualTo("54000: a connection may send 256 KiB before it logs in");
        try (Client ann = login(3, "ann", "it's a secret")) {
            assertThat(ann.rows("SELECT length('" + large + "')")).containsExactly("1048576");
        }
    }

    @Test
    void aStrangerCannotKeepTheRoomForBatches() throws Exception {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("agora-batch-bytes", Metadata.ASCII_STRING_MARSHALLER), "2000000000");
        BlockingClientCall<Instruction, Outcome> call = SqlGrpc.newBlockingV2Stub(dial(3, null, scratch))
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .execute();
        assertThatThrownBy(call::read)
                .satisfies(refusal -> assertThat(Failures.fromStatus(refusal, new SiteId("site3"))
                                .sqlState())
                        .isEqualTo("08003"));
    }

    @Test
    void aSitesCertificateIsNoUsers() throws Exception {
        admin.run("CREATE USER site2 SUPERUSER");
        assertThat(Client.failureOf(() -> Client.of(federation.url(1) + federation.certificateOf("site2/site2"))))
                .startsWith("28000");
        admin.run("DROP USER site2");
    }

    @Test
    void oneSiteCannotSpeakForAnother() throws Exception {
        Channel posing = asSite(2, 3);
        Origin first = Origin.newBuilder()
                .setHome("site1")
                .setRequester("client")
                .setQuery("q")
                .build();
        List<Runnable> calls = List.of(
                () -> MarketGrpc.newBlockingStub(posing)
                        .solicit(RequestForBids.newBuilder().setOrigin(first).build()),
                () -> MarketGrpc.newBlockingStub(posing)
                        .award(Contract.newBuilder().setOrigin(first).build())
                        .forEachRemaining(delivery -> {}),
                () -> CommitmentGrpc.newBlockingStub(posing)
                        .perform(StepSpec.newBuilder()
                                .setTransaction(TransactionRef.newBuilder().setHome("site1"))
                                .build()),
                () -> ClearingGrpc.newBlockingStub(posing)
                        .remit(Remittance.newBuilder().setPayer("site1").build()),
                () -> SteeringGrpc.newBlockingStub(posing)
                        .steer(Course.newBuilder()
                                .setHome("site1")
                                .setQuery("q")
                                .setPriority(-100)
                                .build()),
                () -> PrepayingGrpc.newBlockingStub(posing)
                        .subscribe(OfferClaim.newBuilder().setBuyer("site1").build()),
                () -> FeedingGrpc.newBlockingStub(posing)
                        .follow(FeedRequest.newBuilder().setFollower("site1/1").build())
                        .next(),
                () -> YellowPagesGrpc.newBlockingStub(posing)
                        .renew(Renewal.newBuilder()
                                .setListing(Listing.newBuilder().setSite("site1"))
                                .build()),
                () -> YellowPagesGrpc.newBlockingStub(posing)
                        .replicate(Replica.newBuilder()
                                .setServer(Listing.newBuilder().setSite("site1"))
                                .build()),
                () -> YellowPagesGrpc.newBlockingStub(posing)
                        .push(Batch.newBuilder().setServer("site1").build()),
                () -> YellowPagesGrpc.newBlockingStub(posing)
                        .gossip(Listings.newBuilder()
                                .addListings(Listing.newBuilder().setSite("site1"))
                                .build()));
        calls.forEach(call ->
                assertThat(outcome(call)).isEqualTo("42501: permission denied: site site2 cannot speak for site1"));
        assertThat(outcome(() -> CommitmentGrpc.newBlockingStub(posing)
                        .settle(Settlement.newBuilder()
                                .setTransaction(TransactionRef.newBuilder().setHome("site1"))
                                .build())))
                .contains("its home is up");
        assertThat(outcome(() -> MarketGrpc.newBlockingStub(posing)
                        .solicit(RequestForBids.newBuilder()
                                .setOrigin(first)
                                .addContractors("site2")
                                .build())))
                .contains("does not bear the signature of site1");
    }

    @Test
    void aSiteOutsideATrustClassCannotTouchItsTablesNumbersOrArrivals() throws Exception {
        federation.configure(3, text -> text + "[trust]\nalone = []\n");
        try (Client owner = federation.connect(3)) {
            owner.run("CREATE TABLE kept (k INTEGER GENERATED ALWAYS AS IDENTITY)");
            Eventually.holds(() -> assertThatCode(() -> owner.run("ALTER TABLE kept RESTRICT TO CLASS alone"))
                    .doesNotThrowAnyException());
            Channel stranger = asSite(2, 3);
            RelationSpec table = CataloguingGrpc.newBlockingStub(stranger)
                    .describe(ListingRequest.getDefaultInstance())
                    .getEntriesMap()
                    .values()
                    .stream()
                    .map(entry -> entry.getRelation())
                    .filter(relation -> relation.getName().equals("kept"))
                    .findFirst()
                    .orElseThrow();

            assertThat(outcome(() -> CataloguingGrpc.newBlockingStub(stranger)
                            .raiseCounter(Reservation.newBuilder()
                                    .setTable(table.getId())
                                    .setCount(1000)
                                    .build())))
                    .startsWith("42501");
            assertThat(outcome(() -> ReceivingGrpc.newBlockingStub(stranger)
                            .giveUp(RelocationSpec.newBuilder().setBefore(table).build())))
                    .startsWith("42501");
            assertThat(owner.rows("INSERT INTO kept DEFAULT VALUES RETURNING k"))
                    .containsExactly("1");
            owner.run("DROP TABLE kept");
        }
    }

    @Test
    void aContractorCannotAlterOrWidenAnAward() throws Exception {
        List<UnaryOperator<Contract.Builder>> changes = List.of(
                award -> award.setOrigin(award.getOrigin().toBuilder().setRequester("ann")),
                award -> award.putWinners(99, "site2"),
                award -> award.setSnapshot(award.getSnapshot().toBuilder().setTime(1)),
                IdentityTest::readingHidden,
                Contract.Builder::clearWarrant);
        for (UnaryOperator<Contract.Builder> change : changes) {
            federation.wires.forge(
                    2,
                    message -> message instanceof Contract award
                            ? change.apply(award.toBuilder()).build()
                            : message);
            assertThat(admin.failure(QUERY))
                    .startsWith("42501")
                    .containsAnyOf("not as site1 signed it", "signature of site1");
        }
        federation.wires.stopForging();
        assertThat(admin.rows(QUERY)).containsExactly("3");
    }

    @Test
    void anAwardCannotBeReplayedOrSentElsewhere() throws Exception {
        AtomicReference<Contract> relayed = new AtomicReference<>();
        federation.wires.forge(2, message -> {
            if (message instanceof Contract award) {
                relayed.set(award);
            }
            return message;
        });
        assertThat(admin.rows(QUERY)).containsExactly("3");
        Channel again = asSite(2, 3);
        assertThat(outcome(() ->
                        MarketGrpc.newBlockingStub(again).award(relayed.get()).forEachRemaining(delivery -> {})))
                .contains("42501", "taken already");
        Channel third = asSite(3, 2);
        Contract stolen = relayed.get().toBuilder().setContractors(0, "site3").build();
        assertThat(outcome(() -> MarketGrpc.newBlockingStub(third).award(stolen).forEachRemaining(delivery -> {})))
                .contains("42501", "signed for site2");
    }

    /** The home site itself signs a task that reads more than its user may. */
    @Test
    void aSubcontractorEnforcesTheRequestersGrants() throws Exception {
        AtomicReference<RequestForBids> asked = new AtomicReference<>();
        federation.wires.forge(1, message -> {
            if (message instanceof RequestForBids request && request.toString().contains("table_name")) {
                asked.set(request);
            }
            return message;
        });
        admin.rows("SELECT sum(hidden) FROM t");
        SiteId home = new SiteId("site1");
        Warrants warrants = new Warrants(
                home,
                new Credentials(home, federation.folder(1).config().tls()),
                InstantSource.system(),
                Ticker.systemTicker());
        Channel toContractor = asSite(1, 2);
        MarketGrpc.MarketBlockingStub contractor = MarketGrpc.newBlockingStub(
                warrants.signing(site -> toContractor).channel(new SiteId("site2")));
        RequestForBids forAnn = asked.get().toBuilder()
                .setOrigin(asked.get().getOrigin().toBuilder().setRequester("ann"))
                .build();
        assertThat(contractor.solicit(asked.get()).getQuotesList())
                .anyMatch(quote -> quote.getBid().getSubcontractorsList().contains("site3"));

        Channel toHolder = ClientInterceptors.intercept(
                asSite(2, 3),
                Wires.rewriting(message -> ((RequestForBids) message)
                        .toBuilder().addContractors("site2").build()));
        assertThat(outcome(() -> MarketGrpc.newBlockingStub(
                                warrants.signing(site -> toHolder).channel(new SiteId("site2")))
                        .solicit(forAnn)))
                .contains("no SELECT on column \"hidden\"");
    }

    @Test
    void aSilentSubcontractorLosesItsTaskToACopy() throws Exception {
        admin.run("CREATE TABLE resold AT site3 AS SELECT 5 AS k", "ALTER TABLE resold COPY FRAGMENT 1 TO site1");
        String query = "SELECT sum(k) FROM resold";
        try (Client thrifty =
                Client.of(federation.url(1, "client") + "&budget=1000@1h&protocol=bid&selection=pareto")) {
            Eventually.holds(() -> assertThat(thrifty.rows("EXPLAIN ANALYZE " + query))
                    .anyMatch(task -> task.contains("site2") && task.contains("site3")));
            federation.holds.listen((route, request) -> {
                if (request instanceof Contract && route.from() == 2) {
                    federation.holds.hold(any -> any.touches(3));
                }
            });

            assertThat(thrifty.fired(query))
                    .singleElement()
                    .asString()
                    .startsWith("site3: ")
                    .endsWith("silent for 3s: auctioned again");
            assertThat(thrifty.rows(query)).containsExactly("5");
        }
    }

    @Test
    void onlyTheNamedConsumerGetsATasksRows() throws Exception {
        Channel thief = asSite(2, 3);
        CompletableFuture<String> theft = new CompletableFuture<>();
        federation.wires.forge(1, message -> {
            if (message instanceof Contract award && !theft.isDone()) {
                award.getItemsList().stream()
                        .map(Contract.Item::getTask)
                        .filter(task -> task.getHolder().equals("site3") && task.getRoutesCount() == 1)
                        .filter(task -> !award.getWinnersOrThrow(
                                        task.getRoutes(0).getConsumer())
                                .equals("site2"))
                        .forEach(task -> theft.completeAsync(() -> outcome(() -> ExchangeGrpc.newBlockingStub(thief)
                                .withDeadlineAfter(Duration.ofSeconds(2))
                                .pull(Link.newBuilder()
                                        .setQuery(award.getOrigin().getQuery())
                                        .setExchange(task.getExchange())
                                        .setProducer(task.getId())
                                        .setConsumer(task.getRoutes(0).getConsumer())
                                        .build())
                                .next())));
            }
            return message;
        });
        String slow = "SELECT count(*) FROM spread, generate_series(1, 300000) AS s(n) WHERE (k + n) % 2 = 0";
        Eventually.holds(() -> {
            assertThatCode(() -> assertThat(admin.rows(slow)).containsExactly("15000000"))
                    .doesNotThrowAnyException();
            assertThat(theft).isDone();
        });
        assertThat(theft.get()).startsWith("42501").contains("are not for");
    }

    @Test
    void anInvitedSiteJoinsRenewsItsCertificateAndCanBeExpelled() throws Exception {
        SiteId name = new SiteId("guest");
        SiteFolder folder = new SiteFolder(scratch.resolve("guest"));
        HostAndPort issuer = HostAndPort.fromString(federation.address(1));
        Invitation invitation = Invitation.parse(
                "invitation",
                federation
                        .folder(1)
                        .invitations()
                        .make(
                                name,
                                Federation.HOST,
                                new SiteId("site1"),
                                issuer,
                                Set.of(new SiteId("site1")),
                                authority)
                        .toToml());
        invitation.accept(issuer, invitation.files(), folder.path());
        assertThatThrownBy(() -> invitation.accept(issuer, invitation.files(), scratch.resolve("twin")))
                .hasMessageContaining("has been used");
        String address = Federation.HOST + ":" + (Federation.freePorts(1) + 1);
        folder.create(SiteConfig.of("guest", address, federation.address(1))
                .secured(invitation.files(), invitation.keepers()));

        // One that is a day old and has an hour left is due.
        authority.issueToSite(name, Federation.HOST, Duration.ofHours(1), scratch.resolve("old"));
        for (String file : List.of("guest.pem", "guest.key")) {
            Files.copy(
                    scratch.resolve("old").resolve(file),
                    folder.path().resolve(file),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        try (Site guest = Site.start(folder);
                Client client = Client.of("jdbc:agora://" + address + federation.certificateOf("client"))) {
            Eventually.holds(() -> assertThat(shownAt(address).getNotAfter())
                    .isAfter(Instant.now().plus(Duration.ofDays(80))));
            assertThat(client.rows("SELECT sum(k) FROM spread")).containsExactly("5050");
            assertThat(client.failure("EXPEL SITE site2")).contains("does not keep the roster");

            String lookup = "SELECT k FROM lent WHERE k = 1";
            admin.run("CREATE TABLE lent (k INTEGER PRIMARY KEY) AT guest", "INSERT INTO lent VALUES (1)");
            try (Client ordering = federation.connect(1)) {
                assertThat(ordering.rows(lookup)).containsExactly("1");
                admin.run("EXPEL SITE guest");
                assertThat(ordering.failure(lookup))
                        .as("on a call that was already open")
                        .contains("expelled");
            }
            assertThat(client.failure("SELECT sum(k) FROM spread")).contains("expelled");
            assertThat(admin.rows("SELECT site FROM agora.expulsions")).containsExactly("guest");
            assertThat(admin.rows("SELECT sum(k) FROM spread")).containsExactly("5050");
            admin.run("READMIT SITE guest");
            Eventually.holds(() -> assertThatCode(() -> client.rows("SELECT sum(k) FROM spread"))
                    .doesNotThrowAnyException());
        }
    }

    @Test
    void aPartnersAuthorityVouchesOnlyForItsOwnSites() throws Exception {
        CertificateAuthority partner = CertificateAuthority.create(InstantSource.system());
        Path theirs = scratch.resolve("partner");
        Tls listed = partner.issueToSite(new SiteId("osaka"), Federation.HOST, SITE_LIFE, theirs);
        Tls unlisted = partner.issueToSite(new SiteId("site1"), Federation.HOST, SITE_LIFE, theirs);
        partner.issueToUser("client", federation.path().resolve("partner"));
        assertThat(describe(dial(3, listed, theirs))).isNotEqualTo("answered");
        Files.copy(theirs.resolve("authority.pem"), federation.folder(3).path().resolve("partner.pem"));
        federation.configure(3, text -> text + "[[tls.partner]]\nauthority = 'partner.pem'\nsites = ['osaka']\n");
        Eventually.holds(() -> assertThat(describe(dial(3, listed, theirs))).isEqualTo("answered"));
        assertThat(describe(dial(3, unlisted, theirs))).startsWith("28000");
        assertThat(Client.failureOf(() -> Client.of(federation.url(3) + federation.certificateOf("partner/client"))))
                .startsWith("28000");
    }

    private static Contract.Builder readingHidden(Contract.Builder award) {
        award.getItemsBuilderList()
                .forEach(item -> item.getTaskBuilder().getPlanBuilder().getNodesBuilderList().stream()
                        .filter(Plan.Node.Builder::hasScan)
                        .forEach(node -> node.getScanBuilder().setColumnIds(0, 2)));
        return award;
    }

    private static Client login(int site, String user, String password) throws SQLException {
        return new Client(DriverManager.getConnection(
                federation.url(site) + "?tls_authority=" + federation.path().resolve("authority.pem"), user, password));
    }

    private X509Certificate shownAt(String address) throws IOException {
        AtomicReference<Attributes> connection = new AtomicReference<>();
        ManagedChannel channel = Grpc.newChannelBuilder(
                        address,
                        TlsChannelCredentials.newBuilder()
                                .trustManager(federation
                                        .path()
                                        .resolve("authority.pem")
                                        .toFile())
                                .build())
                .addTransportFilter(new ClientTransportFilter() {
                    @Override
                    public Attributes transportReady(Attributes attributes) {
                        connection.set(attributes);
                        return attributes;
                    }
                })
                .build();
        channels.add(channel);
        describe(channel);
        return (X509Certificate)
                connection.get().get(Grpc.TRANSPORT_ATTR_SSL_SESSION).getPeerCertificates()[0];
    }

    private Channel asSite(int caller, int callee) throws IOException {
        return dial(
                callee, Tls.named("site" + caller), federation.folder(caller).path());
    }

    private Channel dial(int site, Tls files, Path folder) throws IOException {
        TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder()
                .trustManager(federation.path().resolve("authority.pem").toFile());
        if (files != null) {
            tls.keyManager(
                    folder.resolve(files.certificate()).toFile(),
                    folder.resolve(files.key()).toFile());
        }
        ManagedChannel channel =
                Grpc.newChannelBuilder(federation.address(site), tls.build()).build();
        channels.add(channel);
        return channel;
    }

    private static String describe(Channel channel) {
        return outcome(() -> CataloguingGrpc.newBlockingStub(channel).describe(ListingRequest.getDefaultInstance()));
    }

    private static String outcome(Runnable call) {
        try {
            call.run();
            return "answered";
        } catch (StatusRuntimeException e) {
            AgoraException failure = Failures.fromStatus(e, new SiteId("callee"));
            return failure.sqlState() + ": " + failure.getMessage();
        }
    }
}
