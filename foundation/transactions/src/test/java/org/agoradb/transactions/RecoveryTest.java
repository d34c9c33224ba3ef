package org.agoradb.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.HybridClock;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Peers;
import org.agoradb.storage.Edit;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Storage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A participant on real storage, whose home is played by the test, one message at a time. */
class RecoveryTest {
    private static final SiteId HOME = new SiteId("home");
    private static final SiteId OWNER = new SiteId("owner");
    private static final TableDefinition TABLE = new TableDefinition(
            TableId.random(),
            1,
            new QualifiedName("public", "t"),
            List.of(new ColumnDefinition(1, "n", SqlType.BIGINT, false)),
            List.of(),
            List.of(),
            Placement.at(OWNER),
            2);
    private static final FragmentId FRAGMENT = new FragmentId(TABLE.id(), 1);
    private static final TransactionId ID = new TransactionId(HOME, 1);

    private record Site(Storage storage, Transactions transactions, Server server) {}

    @TempDir
    Path folder;

    private final String network = UUID.randomUUID().toString();
    private final Map<SiteId, Site> sites = new HashMap<>();
    private final Queue<ManagedChannel> channels = new ConcurrentLinkedQueue<>();
    private final Peers peers = site -> {
        ManagedChannel channel = InProcessChannelBuilder.forName(network + site).build();
        channels.add(channel);
        return channel;
    };

    @BeforeEach
    void startOwner() throws IOException {
        start(OWNER).storage().fragments().provide(FRAGMENT, TABLE, Map.of());
    }

    @AfterEach
    void stopAll() {
        List.copyOf(sites.keySet()).forEach(this::stop);
        channels.forEach(ManagedChannel::shutdownNow);
    }

    @Test
    void aDecisionInTheHomesLogCommitsAfterBothRestart() throws IOException {
        Timestamp vote = perform(0, Step.Then.PREPARE, Timestamp.ORIGIN);
        Timestamp decided = new Timestamp(vote.micros() + TimeUnit.MINUTES.toMicros(5));
        start(HOME)
                .storage()
                .records("decisions")
                .put("1", Messages.record(new Decisions.Commit(decided, Set.of(OWNER))));
        stop(HOME);
        restartOwner();

        assertThatThrownBy(this::freshClock).hasMessageContaining("in doubt until site home is back");
        start(HOME);

        assertThat(freshClock()).isGreaterThan(decided);
        assertThat(state().rows()).isEqualTo(1);
        assertThat(state().lastCommit()).isEqualTo(decided);
    }

    @Test
    void aPreparedTransactionThatItsHomeHasNoRecordOfAborts() throws IOException {
        perform(0, Step.Then.PREPARE, Timestamp.ORIGIN);
        restartOwner();
        start(HOME);

        freshClock();

        assertThat(state().rows()).isZero();
        assertThat(oversight().list()).isEmpty();
    }

    @Test
    void onlyTheRowsInDoubtWait() {
        perform(0, Step.Then.PREPARE, Timestamp.ORIGIN);
        Transactions owner = sites.get(OWNER).transactions();
        List<Reading> otherRows = List.of(new Reading(FRAGMENT, stamp -> false));
        Snapshot snapshot = Snapshot.of(owner.freshClock(otherRows));
        Runnable impatient = () -> {
            throw Problem.CANCELLED.with("having to wait");
        };

        assertThat(owner.awaitReadable(otherRows, snapshot, impatient)).isEmpty();
        assertThatThrownBy(() -> owner.awaitReadable(List.of(Reading.whole(FRAGMENT)), snapshot, impatient))
                .hasMessageContaining("having to wait");
    }

    @Test
    void aParticipantThatLostEarlierStepsRefusesToPrepare() throws IOException {
        perform(0, Step.Then.WAIT, Timestamp.ORIGIN);
        restartOwner();

        assertThatThrownBy(() -> perform(1, Step.Then.PREPARE, Timestamp.ORIGIN))
                .hasMessageContaining("was rolled back");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOperatorSettlesATransactionWhoseHomeIsGone(boolean commit) {
        Timestamp vote = perform(0, Step.Then.PREPARE, Timestamp.ORIGIN);
        assertThat(oversight().list()).containsExactly(new Oversight.Unsettled(ID, OWNER, Optional.of(vote)));

        oversight().settle("home/1", commit, List.of(HOME, OWNER));

        assertThat(state().rows()).isEqualTo(commit ? 1 : 0);
        assertThatThrownBy(() -> oversight().settle("home/1", commit, List.of(HOME, OWNER)))
                .hasMessageContaining("does not exist");
    }

    @Test
    void anOperatorMayNotOverruleAHomeThatIsUpNorCommitWhatIsNotPrepared() throws IOException {
        perform(0, Step.Then.WAIT, Timestamp.ORIGIN);
        assertThatThrownBy(() -> oversight().settle("home/1", true, List.of(HOME, OWNER)))
                .hasMessageContaining("has not prepared");

        start(HOME);
        assertThatThrownBy(() -> oversight().settle("home/1", false, List.of(HOME, OWNER)))
                .hasMessageContaining("its home is up");
    }

    @Test
    void aCallThatAStoppingSiteCancelsIsNotTakenForTheUsersCancelling() {
        CompletableFuture<Object> answer =
                Answers.from(OWNER, call -> call.onError(Status.CANCELLED.asRuntimeException()));

        assertThatThrownBy(() -> Answers.await(answer)).hasMessage("site owner cannot be reached: it stopped");
    }

    @Test
    void aWildClockIsRefusedAndDoesNotSpread() {
        Timestamp nextWeek = new Timestamp(Micros.of(Instant.now().plus(Duration.ofDays(7))));

        assertThatThrownBy(() -> perform(0, Step.Then.COMMIT, nextWeek)).hasMessageContaining("one site's clock reads");
        assertThat(freshClock()).isLessThan(nextWeek);
    }

    private Timestamp perform(int sequence, Step.Then then, Timestamp clock) {
        Work work = Work.editing(
                Timestamp.END, List.of(new Edit(FRAGMENT, 1, 1, Edit.ANY_ROW, List.of(), List.of(List.of(1L)))));
        return Answers.await(new GrpcTransport(peers).perform(OWNER, new Step(ID, sequence, clock, work, then)));
    }

    private Timestamp freshClock() {
        return sites.get(OWNER).transactions().freshClock(List.of(Reading.whole(FRAGMENT)));
    }

    private Oversight oversight() {
        return sites.get(OWNER).transactions().oversight();
    }

    private FragmentState state() {
        return sites.get(OWNER).storage().fragments().state(FRAGMENT).orElseThrow();
    }

    private void restartOwner() throws IOException {
        stop(OWNER);
        start(OWNER);
    }

    private Site start(SiteId id) throws IOException {
        Storage storage = Storage.open(folder.resolve(id.name()));
        HybridClock clock = new HybridClock(InstantSource.system(), storage.clockCeiling());
        Transactions transactions =
                new Transactions(id, storage, new OneTable(TABLE), clock, peers, () -> List.of(HOME, OWNER));
        InProcessServerBuilder server = InProcessServerBuilder.forName(network + id);
        transactions.services().forEach(server::addService);
        sites.put(id, new Site(storage, transactions, server.build().start()));
        return sites.get(id);
    }

    private void stop(SiteId id) {
        Site site = sites.remove(id);
        site.server().shutdownNow();
        site.transactions().close();
        site.storage().close();
    }
}
