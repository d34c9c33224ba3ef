package org.agoradb.bench;

import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Any number of clients shares out the same passes over the queries, so that none is measured on a lighter mix. */
final class Throughput {
    private final int passes;
    private boolean right = true;

    Throughput(int passes) {
        this.passes = passes;
    }

    Sheet measure(List<Series> engines, List<Integer> counts, PrintStream progress)
            throws SQLException, InterruptedException {
        List<String> header = new ArrayList<>(List.of("clients"));
        engines.forEach(series -> header.add(series.engine().name()));
        Sheet sheet = new Sheet("Queries a second", header);
        for (int clients : counts) {
            progress.println("Measuring throughput with clients: " + clients);
            List<String> cells = new ArrayList<>(List.of(String.valueOf(clients)));
            for (Series series : engines) {
                // A rate over only some of the queries would not compare with the others.
                cells.add(series.all(Trial.Verdict.RIGHT) ? rate(series, clients) : "-");
            }
            sheet.add(cells);
        }
        return sheet;
    }

    boolean wasRight() {
        return right;
    }

    private String rate(Series series, int clients) throws SQLException, InterruptedException {
        Queue<Trial> work = new ConcurrentLinkedQueue<>();
        Collections.nCopies(passes, series.trials()).forEach(work::addAll);
        AtomicBoolean agreed = new AtomicBoolean(true);
        double rate = Clients.throughput(series.engine(), clients, connection -> {
            long answered = 0;
            for (Trial trial = work.poll(); trial != null; trial = work.poll()) {
                if (!Answer.of(connection, trial.sql(), Duration.ZERO).agreesWith(trial.expected())) {
                    agreed.set(false);
                }
                answered++;
            }
            return answered;
        });
        right &= agreed.get();
        return agreed.get() ? Sheet.fixed(rate, 2) : "WRONG";
    }
}
