package org.agoradb.transactions;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Ending;
import org.agoradb.storage.Stamp;

/**
 * Moves money between accounts in three fragments, and the fragments between three simulated sites, and holds the
 * history to Agora's promises.
 */
final class Simulation {
    private static final long OPENING_BALANCE = 100;
    private static final int ACCOUNTS_A_FRAGMENT = 3;
    private static final int CLIENT_STEPS = 120;
    private static final int MOVES = 12;
    private static final long HOSTILE_MILLIS = 15_000;

    private static final class Transfer {
        final long number;
        final List<FragmentId> fragments;
        long acknowledgedAt = Long.MAX_VALUE;
        boolean refused;

        Transfer(long number, List<FragmentId> fragments) {
            this.number = number;
            this.fragments = fragments;
        }
    }

    /** Where a fragment was last heard to be. */
    private record Place(FragmentId fragment, SimulatedSite site, long epoch) {}

    private record Read(long began, Place place, Timestamp snapshot, List<MemoryRows.Row> seen) {}

    private final World world;
    private final SimulatedSite.Bug bug;
    private final Map<SiteId, SimulatedSite> federation = new TreeMap<>();
    private final List<SimulatedSite> sites = new ArrayList<>();
    private final List<Place> directory = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();

    Simulation(long seed, SimulatedSite.Bug bug) {
        this.world = new World(seed);
        this.bug = bug;
        for (int number = 1; number <= 3; number++) {
            found(new SimulatedSite(number, world, federation, bug), new FragmentId(Ownership.ACCOUNTS.id(), number));
        }
        sites.forEach(SimulatedSite::start);
        for (int step = 0; step < CLIENT_STEPS; step++) {
            world.after(
                    world.random.nextLong(HOSTILE_MILLIS),
                    step % 30 == 0 ? () -> any(sites).crash() : this::act);
        }
        for (int move = 0; move < MOVES; move++) {
            world.after(world.random.nextLong(HOSTILE_MILLIS), this::move);
        }
        world.runUntil(HOSTILE_MILLIS);
        world.hostile = false;
        world.runUntil(HOSTILE_MILLIS + 10_000);
        refreshDirectory();
    }

    private void found(SimulatedSite site, FragmentId fragment) {
        List<List<Object>> accounts = LongStream.range(0, ACCOUNTS_A_FRAGMENT)
                .mapToObj(account -> List.<Object>of(account, OPENING_BALANCE, 0L))
                .toList();
        site.rows.write(
                new Stamp(1),
                Timestamp.END,
                Map.of(),
                List.of(new Edit(fragment, 1, 1, Edit.ANY_ROW, List.of(), accounts)),
                new Ending.Commit(new Timestamp(1)));
        site.ownership.owned.put(fragment, 1L);
        federation.put(site.id, site);
        sites.add(site);
        directory.add(new Place(fragment, site, 1));
    }

    List<String> trace() {
        return world.trace;
    }

    long acknowledged() {
        return transfers.stream()
                .filter(transfer -> transfer.acknowledgedAt < Long.MAX_VALUE)
                .count();
    }

    long handedOver() {
        return directory.stream().mapToLong(place -> place.epoch() - 1).sum();
    }

    private <T> T any(List<T> choices) {
        return choices.get(world.random.nextInt(choices.size()));
    }

    private void refreshDirectory() {
        for (SimulatedSite site : sites) {
            directory.replaceAll(place -> {
                long epoch = site.ownership.owned.getOrDefault(place.fragment(), 0L);
                return epoch > place.epoch() ? new Place(place.fragment(), site, epoch) : place;
            });
        }
    }

    private void move() {
        refreshDirectory();
        SimulatedSite.Life driver = any(sites).life;
        Place place = any(directory);
        SimulatedSite to = any(sites);
        if (driver == null || to == place.site()) {
            return;
        }
        Ownership.Move move = new Ownership.Move(place.fragment(), place.epoch(), place.site().id, to.id);
        List<MemoryRows.Past> early = place.site().rows.history(place.fragment(), Timestamp.END.previous());
        Transaction transaction = new Transaction(driver.id(), driver.clock, driver.decisions, driver, edit -> {});
        Function<Timestamp, CompletableFuture<?>> catchUp = fence -> driver.call(
                to.id,
                receiver -> receiver.call(
                                move.from(),
                                owner -> owner.readable(move.fragment(), fence).thenApply(ready -> {
                                    place.site().ownership.require(move.fragment(), move.epoch());
                                    return place.site().rows.history(move.fragment(), fence);
                                }))
                        .thenAccept(history -> to.ownership.receive(
                                move, fence, bug == SimulatedSite.Bug.LAST_ROUND_SKIPPED ? early : history)));
        world.detach(HandOver.run(transaction, move, catchUp)
                .whenComplete((done, failure) -> driver.whileAlive(() -> world.detach(transaction.abort()))
                        .run()));
    }

    /** Reads two fragments, as two statements of one transaction, and often moves money between them. */
    private void act() {
        SimulatedSite.Life home = any(sites).life;
        if (home == null) {
            return;
        }
        if (world.random.nextBoolean()) {
            refreshDirectory();
        }
        long began = world.millis();
        List<SiteId> asked = sites.stream()
                .filter(site -> world.random.nextBoolean())
                .map(site -> site.id)
                .toList();
        List<Place> atFirst = List.copyOf(directory);
        Viewpoint viewpoint = new Viewpoint(
                home.clock, home, () -> asked, fragment -> !atFirst.contains(directory.get(fragment.number() - 1)));
        world.detach(read(home, viewpoint, began)
                .thenCompose(first -> read(home, viewpoint, began).thenAccept(second -> {
                    // If the snapshot moved up, what was read first must hold at the later time too.
                    reads.add(new Read(began, first.place(), second.snapshot(), first.seen()));
                    if (world.random.nextInt(3) > 0) {
                        transfer(home, first, second);
                    }
                })));
    }

    private CompletableFuture<Read> read(SimulatedSite.Life home, Viewpoint viewpoint, long began) {
        Place place = any(directory);
        SimulatedSite site = place.site();
        return home.call(site.id, there -> there.bid(place.fragment()))
                .thenCompose(clock -> viewpoint.forReading(Map.of(site.id, Set.of(place.fragment())), clock))
                .thenCompose(at -> home.call(
                        site.id,
                        there -> there.readable(place.fragment(), at)
                                .thenApply(ready -> new Read(began, place, at, site.rows.at(place.fragment(), at)))))
                .thenApply(read -> {
                    reads.add(read);
                    return read;
                });
    }

    private void transfer(SimulatedSite.Life home, Read from, Read to) {
        MemoryRows.Row payer = any(from.seen());
        MemoryRows.Row payee = any(to.seen());
        if (payer.equals(payee)) {
            return;
        }
        Transfer transfer = new Transfer(
                transfers.size() + 1,
                List.of(from.place().fragment(), to.place().fragment()));
        transfers.add(transfer);
        Transaction transaction = new Transaction(home.id(), home.clock, home.decisions, home, edit -> {});
        world.detach(transaction.send(from.place().site().id, change(from, payer, -1, transfer)));
        world.detach(transaction
                .commit(Map.of(to.place().site().id, change(to, payee, 1, transfer)))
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

    private static Work change(Read read, MemoryRows.Row account, long amount, Transfer transfer) {
        List<Object> after =
                List.of(account.values().get(0), (Long) account.values().get(1) + amount, transfer.number);
        Edit edit = new Edit(
                read.place().fragment(), 1, read.place().epoch(), Edit.ANY_ROW, List.of(account.id()), List.of(after));
        return Work.editing(read.snapshot(), List.of(edit));
    }

    List<String> violations() {
        List<String> violations = new ArrayList<>(world.bugs);
        sites.stream()
                .filter(site -> !site.rows.prepared().isEmpty())
                .forEach(site -> violations.add("in doubt for ever at " + site.id));
        ListMultimap<Object, Timestamp> commits = ArrayListMultimap.create();
        long total = 0;
        for (Place place : directory) {
            if (sites.stream()
                            .filter(site -> site.ownership.owned.containsKey(place.fragment()))
                            .count()
                    != 1) {
                violations.add("ownership: fragment " + place.fragment().number() + " has not exactly one owner");
            }
            for (MemoryRows.Past past : place.site().rows.history(place.fragment(), Timestamp.END.previous())) {
                commits.put(past.row().values().get(2), past.born());
                total += past.died().equals(Timestamp.END)
                        ? (Long) past.row().values().get(1)
                        : 0;
            }
            reads.stream()
                    .filter(read -> read.place().fragment().equals(place.fragment()))
                    .filter(read -> !read.seen().equals(place.site().rows.at(place.fragment(), read.snapshot())))
                    .forEach(read -> violations.add("consistency: a snapshot changed after it was read at "
                            + read.place().site().id));
        }
        if (total != OPENING_BALANCE * ACCOUNTS_A_FRAGMENT * directory.size()) {
            violations.add("atomicity: the total is " + total);
        }
        transfers.forEach(transfer -> check(transfer, commits.get(transfer.number), violations));
        return violations;
    }

    private void check(Transfer transfer, List<Timestamp> commits, List<String> violations) {
        boolean whole = commits.size() == 2 && commits.get(0).equals(commits.get(1));
        boolean acknowledged = transfer.acknowledgedAt < Long.MAX_VALUE;
        if (commits.isEmpty() ? acknowledged : (!whole || transfer.refused)) {
            violations.add("atomicity: transfer " + transfer.number + " committed at " + commits);
        } else if (acknowledged) {
            reads.stream()
                    .filter(read -> read.began() > transfer.acknowledgedAt
                            && transfer.fragments.contains(read.place().fragment()))
                    .filter(read -> commits.get(0).isAfter(read.snapshot()))
                    .forEach(read -> violations.add("freshness: a read missed transfer " + transfer.number));
        }
    }
}
