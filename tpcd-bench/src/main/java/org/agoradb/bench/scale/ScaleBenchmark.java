package org.agoradb.bench.scale;

import static org.agoradb.bench.Sheet.fixed;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.agoradb.bench.Sheet;
import org.agoradb.storage.Storage;
import org.agoradb.yellowpages.PagesConfig;

/** Simulates federations of several sizes, and times the matching of subscription rules. */
public record ScaleBenchmark(List<Integer> sizes, int rules, long seed) {
    public static final int FEWEST_SITES = 5;

    /** Growth is counted from here, since a small federation works in another way. */
    private static final int BASE = 100;

    private static final int BATCH = 100;

    /** Prints the report, and says whether every query finished and every match agreed with the scan. */
    public boolean run(Path folder, PrintStream progress, PrintStream out) {
        boolean matched = match(progress, out);
        Map<Integer, List<Growth.Measure>> bySize = new TreeMap<>();
        boolean answered = true;
        try (Storage storage = Storage.open(folder)) {
            for (int size : new TreeSet<>(sizes)) {
                progress.println("Simulating " + size + " sites");
                Growth growth = new Growth(new Simulation(size, seed, site -> PagesConfig.USUAL, storage));
                bySize.put(size, growth.measure());
                answered &= growth.wasAnswered();
            }
        }
        Sheet sheet = growth(bySize);
        sheet.note(
                answered ? "Every query finished, with the servers up and down" : "FAILED: some query did not finish");
        sheet.print(out);
        return matched && answered;
    }

    private static Sheet growth(Map<Integer, List<Growth.Measure>> bySize) {
        List<Integer> large =
                bySize.keySet().stream().filter(size -> size >= BASE).toList();
        List<String> header = new ArrayList<>(List.of("sites"));
        bySize.keySet().forEach(size -> header.add(size.toString()));
        if (large.size() > 1) {
            header.add(large.get(large.size() - 1) + "/" + large.get(0));
        }
        Sheet sheet = new Sheet("Means in simulation, by the size of the federation", header);
        List<Growth.Measure> rows = bySize.values().iterator().next();
        double most = 0;
        for (int row = 0; row < rows.size(); row++) {
            List<String> cells = new ArrayList<>(List.of(rows.get(row).name()));
            Map<Integer, Double> values = new TreeMap<>();
            for (Map.Entry<Integer, List<Growth.Measure>> size : bySize.entrySet()) {
                double value = size.getValue().get(row).value();
                values.put(size.getKey(), value);
                cells.add(fixed(value, value < 100 ? 1 : 0));
            }
            if (large.size() > 1) {
                double ratio =
                        values.getOrDefault(large.get(large.size() - 1), 0.0) / values.getOrDefault(large.get(0), 0.0);
                most = rows.get(row).bounded() ? Math.max(most, ratio) : most;
                cells.add(fixed(ratio, 2));
            }
            sheet.add(cells);
        }
        if (large.size() > 1) {
            sheet.note("The means for queries and ordinary sites grow " + fixed(most, 2) + "-fold at most");
        }
        return sheet;
    }

    private boolean match(PrintStream progress, PrintStream out) {
        progress.println("Matching against " + rules + " rules");
        Matching matching = new Matching(rules, seed);
        Sheet sheet = new Sheet(
                "New advertisements against " + rules + " rules",
                List.of("advertisements", "runs", "median_ms", "slowest_ms", "scan_ms", "selections", "answers"));
        boolean right = true;
        for (int advertisements : List.of(1, BATCH)) {
            int runs = advertisements == 1 ? 200 : 10;
            Matching.Timing timing = matching.time(advertisements, runs);
            sheet.add(List.of(
                    String.valueOf(advertisements),
                    String.valueOf(runs),
                    fixed(timing.median(), 2),
                    fixed(timing.slowest(), 2),
                    fixed(timing.scanMedian(), 1),
                    fixed(timing.selections(), 0),
                    timing.right() ? "right" : "WRONG"));
            right &= timing.right();
        }
        sheet.print(out);
        return right;
    }
}
