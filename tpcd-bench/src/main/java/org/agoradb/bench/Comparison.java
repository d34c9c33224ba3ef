package org.agoradb.bench;

import static java.util.stream.Collectors.joining;
import static org.agoradb.bench.Sheet.fixed;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.agoradb.bench.Trial.Verdict;

/** The engines' times side by side. Ratios are taken only over queries that both sides answered. */
record Comparison(Series agora, Series reference, List<Series> peers) {
    private static final int OUTLIER_FACTOR = 6;
    private static final int OUTLIER_MARGIN_MILLIS = 50;

    /** A peer may fail to answer, but nobody may answer wrongly. */
    boolean holds() {
        return agora.all(Verdict.RIGHT) && engines().allMatch(series -> series.none(Verdict.WRONG));
    }

    Sheet sheet() {
        List<String> header = new ArrayList<>(List.of("query", "rows"));
        engines().forEach(series -> header.addAll(List.of(series.engine().name() + "_ms", "spread")));
        header.addAll(List.of("agora/duckdb", "answers"));
        Sheet sheet = new Sheet("Median times, with the fastest and slowest run", header);
        for (Trial trial : agora.trials()) {
            sheet.add(row(trial.query().name(), series -> List.of(series.of(trial.query()))));
        }
        sheet.add(row("total", Series::trials));
        engines().forEach(series -> noteTrouble(series, sheet));
        peers.forEach(peer -> noteRatio(peer, sheet));
        noteOutliers(sheet);
        return sheet;
    }

    private Stream<Series> engines() {
        return Stream.concat(Stream.of(agora, reference), peers.stream());
    }

    private List<String> row(String name, Function<Series, List<Trial>> trials) {
        List<String> cells = new ArrayList<>(List.of(name));
        cells.add(
                fixed(sum(trials.apply(agora), trial -> trial.expected().rows().size()), 0));
        engines().forEach(series -> cells.addAll(times(trials.apply(series))));
        List<Trial> shared = shared(trials.apply(agora), reference);
        cells.add(shared.isEmpty() ? "" : fixed(ratio(shared, reference), 2));
        String wrong = engines()
                .filter(series -> trials.apply(series).stream().anyMatch(trial -> trial.verdict() == Verdict.WRONG))
                .map(series -> series.engine().name())
                .collect(joining(", "));
        cells.add(
                !wrong.isEmpty()
                        ? "WRONG: " + wrong
                        : shared.size() < trials.apply(agora).size() ? "FAILED" : "right");
        return cells;
    }

    private static List<String> times(List<Trial> trials) {
        List<Trial> answered = trials.stream().filter(Trial::isAnswered).toList();
        if (answered.isEmpty()) {
            return List.of(trials.get(0).verdict().name().toLowerCase(Locale.ROOT), "");
        }
        String median = fixed(sum(answered, Trial::median), 1);
        return answered.size() < trials.size()
                ? List.of(">" + median, answered.size() + " of " + trials.size())
                : List.of(median, fixed(sum(trials, Trial::fastest), 1) + "-" + fixed(sum(trials, Trial::slowest), 1));
    }

    private static void noteTrouble(Series series, Sheet sheet) {
        for (Trial trial : series.trials()) {
            trial.trouble()
                    .ifPresent(trouble -> sheet.note("The total of %s leaves out %s, which %s"
                            .formatted(series.engine().name(), trial.query().name(), trouble)));
        }
    }

    private void noteRatio(Series peer, Sheet sheet) {
        List<Trial> shared = shared(peer.trials(), agora);
        if (!shared.isEmpty()) {
            sheet.note("%s takes %s times as long as agora, over the %d queries that both answered"
                    .formatted(peer.engine().name(), fixed(ratio(shared, agora), 2), shared.size()));
        }
    }

    private void noteOutliers(Sheet sheet) {
        String outliers = shared(agora.trials(), reference).stream()
                .filter(trial -> trial.median()
                        > OUTLIER_FACTOR * reference.of(trial.query()).median() + OUTLIER_MARGIN_MILLIS)
                .map(trial -> trial.query().name())
                .collect(joining(", "));
        sheet.note("Above %d times duckdb plus %d ms: %s"
                .formatted(OUTLIER_FACTOR, OUTLIER_MARGIN_MILLIS, outliers.isEmpty() ? "none" : outliers));
    }

    private static List<Trial> shared(List<Trial> trials, Series other) {
        return trials.stream()
                .filter(trial -> trial.isAnswered() && other.of(trial.query()).isAnswered())
                .toList();
    }

    private static double ratio(List<Trial> shared, Series other) {
        return sum(shared, Trial::median)
                / sum(shared, trial -> other.of(trial.query()).median());
    }

    private static double sum(List<Trial> trials, ToDoubleFunction<Trial> figure) {
        return trials.stream().mapToDouble(figure).sum();
    }
}
