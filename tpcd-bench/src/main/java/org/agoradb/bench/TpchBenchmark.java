package org.agoradb.bench;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.bench.Trial.Verdict;

/** Checks and times the queries on a loaded federation, beside the reference and any loaded peers. */
public final class TpchBenchmark implements AutoCloseable {
    private static final Duration NO_TIMEOUT = Duration.ZERO;

    /**
     * What to measure, and for how long.
     *
     * @param warmUps passes over the queries that are checked but not timed
     * @param clients the numbers of clients at which to measure throughput
     */
    public record Method(List<TpchQuery> queries, int warmUps, int runs, Duration peerTimeout, List<Integer> clients) {}

    private final Method method;
    private final PrintStream progress;
    private final Reference reference = new Reference();
    private final Map<TpchQuery, Answer> expected = new LinkedHashMap<>();

    /** Fills the reference with the same rows that {@code data} loads into the others. */
    public TpchBenchmark(TpchData data, Method method, PrintStream progress) throws SQLException {
        this.method = method;
        this.progress = progress;
        progress.println("Loading the same rows into duckdb");
        for (Table table : data.tables(1)) {
            reference.add(table);
        }
        try (Connection duckdb = reference.engine().connect()) {
            for (TpchQuery query : method.queries) {
                expected.put(query, Answer.of(duckdb, query.sql(), NO_TIMEOUT));
            }
        }
    }

    /** Prints the report, and says whether Agora gave every answer and nobody a wrong one. */
    public boolean run(Engine agora, List<Engine> peers, Optional<Distance> distance, PrintStream out)
            throws SQLException, InterruptedException {
        Series duckdb = measure(reference.engine(), NO_TIMEOUT);
        List<Series> others = new ArrayList<>();
        for (Engine peer : peers) {
            others.add(measure(peer, method.peerTimeout));
        }
        if (distance.isPresent()) {
            // Only warms the sites up, which is quicker without the delay.
            measure(agora, NO_TIMEOUT);
            distance.get().impose(progress);
        }
        Series own = measure(agora, NO_TIMEOUT);
        Comparison comparison = new Comparison(own, duckdb, others);
        comparison.sheet().print(out);
        Split.read(own, method.runs).print(out);
        boolean right = comparison.holds();
        if (!method.clients.isEmpty()) {
            Throughput throughput = new Throughput(method.runs);
            List<Series> engines =
                    Stream.concat(Stream.of(own, duckdb), others.stream()).toList();
            throughput.measure(engines, method.clients, progress).print(out);
            right &= throughput.wasRight();
        }
        if (distance.isPresent()) {
            RoundTrips trips = new RoundTrips(own, distance.get().roundTrip());
            // The baseline comes last: on colder sites it would be slower, and hide some of the delay.
            distance.get().lift(progress);
            Series loopback = measure(agora, NO_TIMEOUT);
            trips.beside(loopback).print(out);
            right &= loopback.all(Verdict.RIGHT);
        }
        return right;
    }

    /** One engine at a time, so that what it does in the background is never charged to another's next query. */
    private Series measure(Engine engine, Duration timeout) throws SQLException {
        progress.println("Timing " + engine.name());
        List<Trial> trials = expected.entrySet().stream()
                .map(entry -> new Trial(entry.getKey(), entry.getValue()))
                .toList();
        try (Connection connection = engine.connect()) {
            for (int pass = -method.warmUps; pass < method.runs; pass++) {
                if (pass == 0) {
                    trials.forEach(Trial::forgetTimes);
                }
                trials.forEach(trial -> trial.run(connection, timeout));
            }
        }
        return new Series(engine, trials);
    }

    @Override
    public void close() throws SQLException {
        reference.close();
    }
}
