package org.agoradb.transactions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Ending;
import org.agoradb.storage.Stamp;

/** Moves money between accounts at three simulated sites, and holds the history to Agora's promises. */
final class Simulation {
    private static final long OPENING_BALANCE = 100;
    private static final int ACCOUNTS_A_SITE = 3;
    private static final int CLIENT_STEPS = 120;
    private static final long HOSTILE_MILLIS = 15_000;

    private static final class Transfer {
        final long number;
        final List<SimulatedSite> sites;
        long acknowledgedAt = Long.MAX_VALUE;
        boolean refused;

        Transfer(long number, List<SimulatedSite> sites) {
            this.number = number;
            this.sites = sites;
        }
    }

    private record Read(long began, SimulatedSite site, Timestamp snapshot, List<MemoryRows.Version> seen) {}

    private final World world;
    private final Map<SiteId, SimulatedSite> federation = new TreeMap<>();
    private final List<SimulatedSite> sites = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();

    Simulation(long seed, SimulatedSite.Bug bug) {
        world = new World(seed);
        for (int number = 1; number <= 3; number++) {
            SimulatedSite site = new SimulatedSite(number, world, federation, bug);
            List<List<Object>> accounts = LongStream.range(0, ACCOUNTS_A_SITE)
                    .mapToObj(account -> List.<Object>of(account, OPENING_BALANCE, 0L))
                    .toList();
            site.rows.write(
                    new Stamp(1),
                    Timestamp.END,
                    Map.of(),
                    List.of(new Edit(site.fragment, 1, 1, Edit.ANY_ROW, List.of(), accounts)),
                    new Ending.Commit(new Timestamp(1)));
            federation.put(site.id, site);
            sites.add(site);
        }
        sites.forEach(SimulatedSite::start);
        for (int step = 0; step < CLIENT_STEPS; step++) {
            world.after(
                    world.random.nextLong(HOSTILE_MILLIS),
                    step % 30 == 0 ? () -> anySite().crash() : () -> act(List.of(anySite(), anySite())));
        }
        world.runUntil(HOSTILE_MILLIS);
        world.hostile = false;
        world.runUntil(HOSTILE_MILLIS + 10_000);
    }

    List<String> trace() {
        return world.trace;
    }

    long acknowledged() {
        return transfers.stream()
                .filter(transfer -> transfer.acknowledgedAt < Long.MAX_VALUE)
                .count();
    }

    private SimulatedSite anySite() {
        return sites.get(world.random.nextInt(sites.size()));
    }

    /** Reads two sites, as two statements of one transaction, and often moves money between them. */
    private void act(List<SimulatedSite> pair) {
        SimulatedSite.Life home = anySite().life;
        if (home == null) {
            return;
        }
        long began = world.millis();
        List<SiteId> asked = sites.stream()
                .filter(site -> world.random.nextBoolean())
                .map(site -> site.id)
                .toList();
        Viewpoint viewpoint = new Viewpoint(home.clock, home, () -> asked, fragment -> false);
        world.detach(read(home, viewpoint, pair.get(0), began)
                .thenCompose(first -> read(home, viewpoint, pair.get(1), began).thenAccept(second -> {
                    if (world.random.nextInt(3) > 0) {
                        transfer(home, first, second);
                    }
                })));
    }

    private CompletableFuture<Read> read(SimulatedSite.Life home, Viewpoint viewpoint, SimulatedSite site, long began) {
        Set<FragmentId> fragments = Set.of(site.fragment);
        return home.readClock(site.id, Set.of(), Timestamp.ORIGIN)
                .thenCompose(clock -> viewpoint.forReading(Map.of(site.id, fragments), clock))
                .thenCompose(at -> home.call(
                        site.id,
                        there -> there.participant
                                .readable(List.of(Reading.whole(site.fragment)), at)
                                .thenApply(ready -> new Read(began, site, at, site.rows.at(at)))))
                .thenApply(read -> {
                    reads.add(read);
                    return read;
                });
    }

    private void transfer(SimulatedSite.Life home, Read from, Read to) {
        MemoryRows.Version payer =
                from.seen().get(world.random.nextInt(from.seen().size()));
        MemoryRows.Version payee = to.seen().get(world.random.nextInt(to.seen().size()));
        if (payer == payee) {
            return;
        }
        Transfer transfer = new Transfer(transfers.size() + 1, List.of(from.site(), to.site()));
        transfers.add(transfer);
        Transaction transaction = new Transaction(home.id(), home.clock, home.decisions, home);
        world.detach(transaction.send(from.site().id, change(from, payer, -1, transfer)));
        world.detach(transaction
                .commit(Map.of(to.site().id, change(to, payee, 1, transfer)))
                .whenComplete((done, failure) -> home.whileAlive(() -> {
                            if (failure == null) {
                                transfer.acknowledgedAt = world.millis();
                            } else {
                                transfer.refused = !AgoraException.of(failure).is(Problem.OUTCOME_UNKNOWN);
                                world.detach(transaction.abort());
                            }
                            world.trace.add(world.millis() + " transfer " + transfer.number + " " + (failure == null));
                        })
                        .run()));
    }

    private static Work change(Read read, MemoryRows.Version account, long amount, Transfer transfer) {
        List<Object> after = List.of(account.values.get(0), (Long) account.values.get(1) + amount, transfer.number);
        return Work.editing(
                read.snapshot(),
                List.of(new Edit(read.site().fragment, 1, 1, Edit.ANY_ROW, List.of(account.id), List.of(after))));
    }

    List<String> violations() {
        List<String> violations = new ArrayList<>(world.bugs);
        Map<Object, List<Timestamp>> commits = new HashMap<>();
        long total = 0;
        for (SimulatedSite site : sites) {
            site.rows
                    .committed()
                    .forEach(
                            (version, at) -> commits.computeIfAbsent(version.values.get(2), unused -> new ArrayList<>())
                                    .add(at));
            total += site.rows.at(Timestamp.END.previous()).stream()
                    .mapToLong(version -> (Long) version.values.get(1))
                    .sum();
            if (!site.rows.prepared().isEmpty()) {
                violations.add("in doubt for ever at " + site.id);
            }
        }
        if (total != OPENING_BALANCE * ACCOUNTS_A_SITE * sites.size()) {
            violations.add("atomicity: the total is " + total);
        }
        transfers.forEach(transfer -> check(transfer, commits.getOrDefault(transfer.number, List.of()), violations));
        reads.stream()
                .filter(read -> !read.seen().equals(read.site().rows.at(read.snapshot())))
                .forEach(read ->
                        violations.add("consistency: a snapshot changed after it was read at " + read.site().id));
        return violations;
    }

    private void check(Transfer transfer, List<Timestamp> commits, List<String> violations) {
        boolean whole = commits.size() == 2 && commits.get(0).equals(commits.get(1));
        boolean acknowledged = transfer.acknowledgedAt < Long.MAX_VALUE;
        if (commits.isEmpty() ? acknowledged : (!whole || transfer.refused)) {
            violations.add("atomicity: transfer " + transfer.number + " committed at " + commits);
        } else if (acknowledged) {
            reads.stream()
                    .filter(read -> read.began() > transfer.acknowledgedAt && transfer.sites.contains(read.site()))
                    .filter(read -> commits.get(0).isAfter(read.snapshot()))
                    .forEach(read -> violations.add("freshness: a read missed transfer " + transfer.number));
        }
    }
}
