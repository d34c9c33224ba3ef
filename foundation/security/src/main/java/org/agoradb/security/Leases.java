package org.agoradb.security;

import com.google.common.collect.Maps;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.LeasingGrpc;
import org.agoradb.proto.TableVersions;
import org.agoradb.transactions.Answers;

/**
 * Keeps a copy from serving for long under grants that its owner may have changed. Where there are no users and no trust
 * class, there is nothing to go out of date, and a copy needs no lease.
 */
public final class Leases extends LeasingGrpc.LeasingImplBase {
    /** How often {@link #renew} should be called. */
    public static final Duration TICK = Duration.ofMillis(500);

    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final int RENEWALS_IN_A_TERM = 10;

    private record Lessor(TableId table, SiteId owner) {}

    /** {@code from} is in {@link System#nanoTime}. */
    private record Term(long from, Duration length) {
        boolean isPast(int fraction) {
            return System.nanoTime() - from >= length.toNanos() / fraction;
        }
    }

    private final SiteId self;
    private final Holdings holdings;
    private final Roster roster;
    private final Supplier<Safeguards> safeguards;
    private final Peers peers;
    private final Map<Lessor, Term> terms = new ConcurrentHashMap<>();
    private final Set<SiteId> asking = ConcurrentHashMap.newKeySet();

    public Leases(SiteId self, Holdings holdings, Roster roster, Supplier<Safeguards> safeguards, Peers peers) {
        this.self = self;
        this.holdings = holdings;
        this.roster = roster;
        this.safeguards = safeguards;
        this.peers = peers;
    }

    /** Why this site may not serve some of a table's fragments, if it may not. */
    Optional<String> lapse(TableDefinition table, Collection<Integer> fragments) {
        for (Lessor lessor : lessors(table, fragments::contains)) {
            if (!terms.containsKey(lessor)) {
                Answers.await(ask(lessor.owner(), List.of(lessor)));
            }
            Term term = terms.get(lessor);
            if (term == null || term.isPast(1)) {
                return Optional.of("its copy has not heard the grants on " + table.name() + " from " + lessor.owner()
                        + " within their lease. If that site is gone for good, PROMOTE COPY would let it serve");
            }
        }
        return Optional.empty();
    }

    /** Asks the owners whose leases are due. It does not wait. */
    public void renew() {
        Set<Lessor> needed = holdings.tables().stream()
                .flatMap(table -> lessors(table, fragment -> true).stream())
                .collect(Collectors.toSet());
        terms.keySet().retainAll(needed);
        needed.stream()
                .filter(lessor -> Optional.ofNullable(terms.get(lessor))
                        .map(term -> term.isPast(RENEWALS_IN_A_TERM))
                        .orElse(true))
                .collect(Collectors.groupingBy(Lessor::owner))
                .forEach((owner, due) -> {
                    if (asking.add(owner)) {
                        var unused = ask(owner, due).thenRun(() -> asking.remove(owner));
                    }
                });
    }

    @Override
    public void confirm(TableVersions asked, StreamObserver<TableVersions> answer) {
        Optional<SiteId> copy = Caller.site();
        Unary.reply(
                answer,
                () -> CompletableFuture.completedFuture(TableVersions.newBuilder()
                        .setLeaseMillis(safeguards.get().lease().toMillis())
                        .putAllVersions(Maps.filterEntries(
                                asked.getVersionsMap(),
                                entry -> holdings
                                        .table(TableId.parse(entry.getKey()))
                                        .filter(table -> table.version() <= entry.getValue())
                                        .stream()
                                        .flatMap(table -> table.placement().fragments().stream())
                                        .anyMatch(fragment -> fragment.owner().equals(self)
                                                && copy.flatMap(fragment::copyAt)
                                                        .isPresent())))
                        .build()));
    }

    private List<Lessor> lessors(TableDefinition table, Predicate<Integer> fragments) {
        return roster.asFarAsKnown().isOpen() && table.access().trust().isEmpty()
                ? List.of()
                : table.placement().fragments().stream()
                        .filter(fragment -> fragments.test(fragment.number())
                                && fragment.copyAt(self).isPresent())
                        .map(fragment -> new Lessor(table.id(), fragment.owner()))
                        .toList();
    }

    /** It never fails. A lease that is not renewed runs out. */
    private CompletableFuture<?> ask(SiteId owner, List<Lessor> lessors) {
        long now = System.nanoTime();
        TableVersions.Builder request = TableVersions.newBuilder();
        lessors.forEach(lessor -> holdings.table(lessor.table())
                .ifPresent(table -> request.putVersions(table.id().toString(), table.version())));
        return Answers.<TableVersions>from(
                        owner,
                        answer -> LeasingGrpc.newStub(peers.channel(owner))
                                .withDeadlineAfter(DEADLINE)
                                .confirm(request.build(), answer))
                .thenAccept(confirmed -> lessors.stream()
                        .filter(lessor ->
                                confirmed.containsVersions(lessor.table().toString()))
                        .forEach(lessor ->
                                terms.put(lessor, new Term(now, Duration.ofMillis(confirmed.getLeaseMillis())))))
                .exceptionally(silent -> {
                    // Lest every bid wait for it. An owner that only has yet to commit the copy is asked again.
                    lessors.forEach(lessor -> terms.putIfAbsent(lessor, new Term(now, Duration.ZERO)));
                    return null;
                });
    }
}
