package org.agoradb.security;

import com.google.common.collect.Sets;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.access.Rights;
import org.agoradb.core.command.Administration;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.RosterEntry;
import org.agoradb.proto.RosterRequest;
import org.agoradb.proto.RosterSpec;
import org.agoradb.proto.RosteringGrpc;
import org.agoradb.transactions.Answers;

/** Spreads the roster. A change is made at one keeper, and other sites get it only by reading it from a keeper. */
public final class Keepers extends RosteringGrpc.RosteringImplBase {
    /** How often {@link #poll} should be called. */
    public static final Duration POLL = Duration.ofSeconds(5);

    private static final Duration DEADLINE = Duration.ofSeconds(3);

    private final SiteId self;
    private final Roster roster;
    private final Supplier<Safeguards> safeguards;
    private final Peers peers;
    private final Supplier<List<SiteId>> sitesUp;

    public Keepers(
            SiteId self, Roster roster, Supplier<Safeguards> safeguards, Peers peers, Supplier<List<SiteId>> sitesUp) {
        this.self = self;
        this.roster = roster;
        this.safeguards = safeguards;
        this.peers = peers;
        this.sitesUp = sitesUp;
    }

    /** Returns once the sites that are up have heard of the change, or failed to. */
    public void apply(Administration statement, Rights rights) {
        if (statement instanceof Administration.Expel expel
                && expel.expel()
                && expel.site().equals(self)) {
            throw Problem.BAD_ARGUMENT.with("a site cannot expel itself");
        }
        change(roll -> Amendments.of(statement, rights, roll));
    }

    /** Makes or drops some schemas, and then clears their grants, so that none passes to a later schema of its name. */
    public <T> T clearingAfter(List<String> schemas, Supplier<T> definition) {
        List<RosterEntry> cleared = schemas.stream()
                .filter(schema -> !roster.roll()
                        .schemaGrants()
                        .getOrDefault(schema, List.of())
                        .isEmpty())
                .map(Amendments::cleared)
                .toList();
        if (cleared.isEmpty()) {
            return definition.get();
        }
        requireKeeper();
        T result = definition.get();
        change(roll -> cleared);
        return result;
    }

    /** Reads the roster of one other keeper, drawn at random. */
    public CompletableFuture<?> poll() {
        Safeguards rules = safeguards.get();
        List<SiteId> up = sitesUp.get().stream()
                .filter(site -> !site.equals(self) && rules.isKeeper(site))
                .toList();
        List<SiteId> keepers = up.isEmpty() ? List.copyOf(Sets.difference(rules.keepers(), Set.of(self))) : up;
        return keepers.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : readFrom(keepers.get(ThreadLocalRandom.current().nextInt(keepers.size())));
    }

    @Override
    public void read(RosterRequest request, StreamObserver<RosterSpec> answer) {
        Roll roll = roster.asFarAsKnown();
        Unary.reply(
                answer,
                () -> CompletableFuture.completedFuture(
                        request.getFingerprint() == roll.fingerprint()
                                ? RosterSpec.getDefaultInstance()
                                : roll.spec()));
    }

    @Override
    public void reread(RosterRequest request, StreamObserver<RosterRequest> answer) {
        Optional<SiteId> keeper = Caller.site().filter(safeguards.get()::isKeeper);
        Unary.reply(
                answer,
                () -> keeper.map(this::readFrom)
                        .orElseGet(() -> CompletableFuture.completedFuture(false))
                        .thenApply(read -> request));
    }

    private void requireKeeper() {
        if (!safeguards.get().isKeeper(self)) {
            throw Problem.DENIED
                    .with("site " + self + " does not keep the roster")
                    .hint("Connect to " + safeguards.get().namedKeepers() + ".");
        }
    }

    private void change(Function<Roll, Collection<RosterEntry>> amendments) {
        requireKeeper();
        Answers.await(poll());
        roster.amend(amendments);
        Answers.await(Answers.all(sitesUp.get().stream()
                .filter(site -> !site.equals(self))
                .map(site -> Answers.<RosterRequest>from(
                                site, answer -> stub(site).reread(RosterRequest.getDefaultInstance(), answer))
                        .handle((read, silent) -> silent == null))
                .toList()));
    }

    /** Gives whether the keeper answered. */
    private CompletableFuture<Boolean> readFrom(SiteId keeper) {
        RosterRequest request = RosterRequest.newBuilder()
                .setFingerprint(roster.asFarAsKnown().fingerprint())
                .build();
        return Answers.<RosterSpec>from(keeper, answer -> stub(keeper).read(request, answer))
                .thenAccept(spec -> roster.enter(spec.getEntriesList()))
                .handle((read, silent) -> silent == null);
    }

    private RosteringGrpc.RosteringStub stub(SiteId site) {
        return RosteringGrpc.newStub(peers.channel(site)).withDeadlineAfter(DEADLINE);
    }
}
