package org.agoradb.bench.scale;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.yellowpages.Condition;
import org.agoradb.yellowpages.Posting;
import org.agoradb.yellowpages.Rule;

/** What queries and ordinary sites cost in a simulated federation of one size. */
final class Growth {
    private static final int SETTLING_SECONDS = 20;
    private static final int IDLE_SECONDS = 10;
    private static final int HOMES = 20;
    private static final int QUERIES_AT_HOME = 3;
    private static final int ROUNDS = 5;
    private static final int MOST_SECONDS_TO_NOTICE = 60;

    /** {@code bounded} if it must not grow with the federation. */
    record Measure(String name, double value, boolean bounded) {}

    private final Simulation simulation;
    private final List<Measure> measures = new ArrayList<>();
    private final Map<SimulatedSite, List<String>> queries = new LinkedHashMap<>();
    private boolean answered = true;

    Growth(Simulation simulation) {
        this.simulation = simulation;
    }

    List<Measure> measure() {
        simulation.pass(SETTLING_SECONDS);
        List<SimulatedSite> ordinary = simulation.ordinary();
        watch(() -> simulation.pass(IDLE_SECONDS));
        note("idle site", ordinary, IDLE_SECONDS);
        measures.add(new Measure(
                "server: messages a second",
                mean(simulation.servers(), site -> site.host.background.messages) / IDLE_SECONDS,
                false));

        List<SimulatedSite> homes = new ArrayList<>(ordinary);
        Collections.shuffle(homes, simulation.random);
        homes.stream()
                .limit(HOMES)
                .forEach(home -> queries.put(
                        home,
                        Stream.generate(simulation::randomQuery)
                                .limit(QUERIES_AT_HOME)
                                .toList()));
        watch(() -> {
            note("first query", rounds(1), 1);
            note("later query", rounds(ROUNDS - 1), ROUNDS - 1);
        });
        note("querying site", queries.keySet(), ROUNDS * QUERIES_AT_HOME);

        outages(homes);
        return measures;
    }

    /** Whether every query finished, with the servers up and with them down. */
    boolean wasAnswered() {
        return answered;
    }

    private void outages(List<SimulatedSite> shuffled) {
        SimulatedSite victim = shuffled.get(shuffled.size() - 1);
        SimulatedSite caller = shuffled.get(0);
        Rule itself = Rule.of(new Condition.Is("site", victim.id.name()));
        List<SimulatedSite> concerned = simulation.sites.stream()
                .filter(site -> !site.equals(victim) && site.pages.directory().knows(victim.id))
                .filter(site -> site.pages.searches().advertisements(List.of(itself)).stream()
                        .anyMatch(Posting::kept))
                .collect(Collectors.toCollection(ArrayList::new));
        concerned.add(caller);
        victim.host.state = SimulatedNetwork.State.SILENT;
        int seconds = 0;
        while (seconds < MOST_SECONDS_TO_NOTICE
                && concerned.stream().anyMatch(site -> site.pages.directory().isUp(victim.id))) {
            var unused = caller.pages.directory().address(victim.id);
            simulation.pass(1);
            seconds++;
        }
        measures.add(new Measure("silent site: seconds until its subscribers and a caller know", seconds, false));
        victim.host.state = SimulatedNetwork.State.UP;
        simulation.pass(IDLE_SECONDS);

        simulation.servers().forEach(server -> server.host.state = SimulatedNetwork.State.REFUSING);
        measures.add(new Measure(
                "query with every server down: messages",
                (double) rounds(1).messages / queries.size() / QUERIES_AT_HOME,
                false));
    }

    /** Each home runs one query a second. */
    private SimulatedNetwork.Tally rounds(int count) {
        SimulatedNetwork.Tally tally = new SimulatedNetwork.Tally();
        for (int turn = 0; turn < count * QUERIES_AT_HOME; turn++) {
            int next = turn % QUERIES_AT_HOME;
            simulation.network.counting(
                    tally, () -> queries.forEach((home, own) -> answered &= finishes(home, own.get(next))));
            simulation.pass(1);
        }
        return tally;
    }

    private static boolean finishes(SimulatedSite home, String sql) {
        try {
            return home.run(sql).state() == Receipt.State.FINISHED;
        } catch (AgoraException e) {
            if (e.is(Problem.INTERNAL)) {
                throw e;
            }
            return false;
        }
    }

    private void watch(Runnable phase) {
        simulation.sites.forEach(site -> site.host.background = new SimulatedNetwork.Tally());
        phase.run();
    }

    private void note(String what, SimulatedNetwork.Tally tally, int rounds) {
        double count = (double) rounds * queries.size() * QUERIES_AT_HOME;
        measures.add(new Measure(what + ": messages", tally.messages / count, true));
        measures.add(new Measure(what + ": bytes", tally.bytes / count, true));
    }

    private void note(String who, Collection<SimulatedSite> sites, int seconds) {
        measures.add(new Measure(
                who + ": sites known",
                mean(sites, site -> site.pages.directory().members().size()),
                true));
        measures.add(new Measure(who + ": bytes kept", mean(sites, SimulatedSite::bytesKept), true));
        measures.add(new Measure(
                who + ": most bytes kept by any",
                (double)
                        sites.stream().mapToLong(SimulatedSite::bytesKept).max().orElse(0),
                false));
        measures.add(new Measure(
                who + ": background messages a second",
                mean(sites, site -> site.host.background.messages) / seconds,
                true));
        measures.add(new Measure(
                who + ": background bytes a second", mean(sites, site -> site.host.background.bytes) / seconds, true));
    }

    private static double mean(Collection<SimulatedSite> sites, ToLongFunction<SimulatedSite> figure) {
        return sites.stream().mapToLong(figure).average().orElse(0);
    }
}
