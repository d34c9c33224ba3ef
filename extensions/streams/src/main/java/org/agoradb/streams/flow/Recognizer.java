package org.agoradb.streams.flow;

import com.google.common.math.LongMath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Match;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.RowPattern;
import org.agoradb.core.plan.SetFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code MATCH_RECOGNIZE}. It follows all the ways in which a pattern could yet match side by side, in order of preference, and drops any that a preferred one makes needless.
 */
final class Recognizer implements Sequencer.Reader {
    private static final int MOST_TRIALS = 10_000;
    private static final long BEFORE = 1;
    private static final long ROW = 2;

    /** A row, with the one before it. Rows are numbered within their partition. */
    private record Event(
            long number,
            long time,
            List<@Nullable Object> values,
            @Nullable List<@Nullable Object> before) {}

    /** One way of matching the rows from {@code first} to {@code last}, which is to go on at a step. */
    private record Trial(int step, Event first, Event last, List<@Nullable Object> states) {}

    private final class Partition {
        final List<@Nullable Object> values = key.read();

        /** From the first that could yet be in a match. */
        final Deque<Event> events = new ArrayDeque<>();

        List<Trial> trials = List.of();

        /** The best whole match so far. The trials that are left would be better. */
        @Nullable
        Trial found;

        @Nullable
        List<@Nullable Object> latest;

        long count;
    }

    private final RowPattern pattern;
    private final Cells row;
    private final Cells key;
    private final Term time;
    private final Folds folds;
    private final List<Term> conditions;

    /** The measures that the conditions read. Trials that agree in these will fare alike. */
    private final int[] decisive;

    private final boolean looksBack;
    private final Runnable next;
    private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();
    private final Alarms<Partition> deadlines = new Alarms<>();

    Recognizer(Match match, Terms terms, Runnable next) {
        pattern = match.pattern();
        row = terms.cells(match.input().columns());
        key = terms.cells(match.partition());
        time = terms.cell(match.order().get(0).column());
        folds = new Folds(
                pattern.measures().stream()
                        .map(measure -> measure.function() == SetFunction.LAG
                                ? new Measure(
                                        measure.column(),
                                        SetFunction.LAST_VALUE,
                                        measure.arguments().get(0))
                                : measure)
                        .toList(),
                terms);
        conditions = pattern.conditions().stream().map(terms::of).toList();
        decisive = IntStream.range(0, folds.size()).filter(this::isDecisive).toArray();
        looksBack = pattern.measures().stream().anyMatch(measure -> measure.function() == SetFunction.LAG);
        this.next = terms.assigning(match.results(), match.values(), next);
    }

    /** What a variable's own condition reads of its last row is of the present one, whatever came before. */
    private boolean isDecisive(int index) {
        Measure measure = pattern.measures().get(index);
        boolean ofLast = measure.function() == SetFunction.LAST_VALUE || measure.function() == SetFunction.LAG;
        return IntStream.range(0, conditions.size())
                .anyMatch(
                        variable -> Reads.of(pattern.conditions().get(variable)).contains(measure.column())
                                && !(ofLast && takes(index, variable)));
    }

    private boolean takes(int measure, int variable) {
        return pattern.measured().get(measure) == variable || pattern.measured().get(measure) == RowPattern.ANY;
    }

    @Override
    public boolean takesTiesApart() {
        return true;
    }

    @Override
    public void take(long at, List<List<@Nullable Object>> rows) {
        advance(at, false);
        rows.forEach(this::add);
    }

    private void add(List<@Nullable Object> values) {
        row.load(values);
        Partition partition = present();
        Event event = new Event(partition.count++, time.micros(), values, partition.latest);
        partition.latest = looksBack ? values : null;
        partition.events.add(event);
        pattern.withinMicros().ifPresent(within -> deadlines.set(event.time + within, partition));
        step(partition, event);
        settle(partition);
    }

    private Partition present() {
        return partitions.computeIfAbsent(key.key(), unused -> new Partition());
    }

    private void step(Partition partition, Event event) {
        List<Trial> open = new ArrayList<>(partition.trials);
        open.removeIf(trial -> isOver(trial, event.time));
        if (partition.found == null) {
            Trial unused = spread(new Trial(0, event, event, folds.start()), open, new HashSet<>());
        }
        partition.trials = new ArrayList<>();
        Set<List<@Nullable Object>> seen = new HashSet<>();
        for (Trial trial : open) {
            RowPattern.Step step = pattern.steps().get(trial.step);
            List<@Nullable Object> states = taken(trial.states, step.variable(), event);
            folds.finish(states);
            Trial whole = conditions.get(step.variable()).holds()
                    ? spread(new Trial(step.next(), trial.first, event, states), partition.trials, seen)
                    : null;
            if (whole != null) {
                partition.found = whole;
                break;
            }
        }
        if (partition.trials.size() > MOST_TRIALS) {
            throw Problem.PAST_LIMIT
                    .with("a pattern may have at most " + MOST_TRIALS + " partial matches open in one partition")
                    .hint("Narrow its conditions, or bound it with WITHIN.");
        }
    }

    private boolean isOver(Trial trial, long at) {
        return pattern.withinMicros().isPresent()
                && at >= trial.first.time + pattern.withinMicros().getAsLong();
    }

    private List<@Nullable Object> taken(List<@Nullable Object> before, int variable, Event event) {
        List<@Nullable Object> states = new ArrayList<>(before);
        for (int i = 0; i < states.size(); i++) {
            List<@Nullable Object> values =
                    pattern.measures().get(i).function() == SetFunction.LAG ? event.before : event.values;
            if (values != null && takes(i, variable)) {
                row.load(values);
                folds.step(states, i);
            }
        }
        return states;
    }

    /** Adds the steps at which a trial could take its next row, the preferred first, up to the pattern's end if it gets there. */
    private @Nullable Trial spread(Trial trial, List<Trial> trials, Set<List<@Nullable Object>> seen) {
        for (Deque<Integer> ahead = new ArrayDeque<>(List.of(trial.step)); !ahead.isEmpty(); ) {
            int at = ahead.pop();
            if (at == pattern.steps().size()) {
                return trial;
            }
            List<@Nullable Object> fate =
                    new ArrayList<>(List.of(at, pattern.withinMicros().isPresent() ? trial.first.time : 0L));
            IntStream.of(decisive).forEach(measure -> fate.add(trial.states.get(measure)));
            RowPattern.Step step = pattern.steps().get(at);
            if (!seen.add(fate)) {
                continue;
            }
            if (step.takes()) {
                trials.add(new Trial(at, trial.first, trial.last, trial.states));
            } else {
                ahead.push(step.other());
                ahead.push(step.next());
            }
        }
        return null;
    }

    /** Gives each match that nothing can better any more, and tries the rows after it again. */
    private void settle(Partition partition) {
        Deque<Event> again = new ArrayDeque<>();
        while (true) {
            Trial found = partition.found;
            if (found != null && partition.trials.isEmpty()) {
                key.load(partition.values);
                folds.finish(found.states);
                next.run();
                partition.found = null;
                dropBefore(partition, (pattern.overlapping() ? found.first : found.last).number + 1);
                while (!partition.events.isEmpty()) {
                    again.push(partition.events.removeLast());
                }
            } else if (!again.isEmpty()) {
                partition.events.add(again.pop());
                step(partition, partition.events.getLast());
            } else {
                break;
            }
        }
        dropBefore(partition, partition.trials.isEmpty() ? partition.count : partition.trials.get(0).first.number);
        if (partition.events.isEmpty() && !looksBack) {
            key.load(partition.values);
            partitions.remove(key.key(), partition);
        }
    }

    private static void dropBefore(Partition partition, long number) {
        while (!partition.events.isEmpty() && partition.events.getFirst().number < number) {
            partition.events.pop();
        }
    }

    /** A time-out gives the matches that were waiting to grow. Those that are not whole go on waiting. */
    @Override
    public void advance(long least, boolean flush) {
        deadlines.ring(LongMath.saturatedAdd(least, 1), partition -> abandon(partition, trial -> isOver(trial, least)));
        if (flush) {
            List.copyOf(partitions.values()).forEach(partition -> abandon(partition, trial -> partition.found != null));
        }
    }

    private void abandon(Partition partition, Predicate<Trial> hopeless) {
        while (partition.trials.stream().anyMatch(hopeless)) {
            partition.trials =
                    partition.trials.stream().filter(hopeless.negate()).toList();
            settle(partition);
        }
    }

    @Override
    public void save(Saver saver) {
        for (Partition partition : partitions.values()) {
            key.load(partition.values);
            List<@Nullable Object> before =
                    partition.events.isEmpty() ? partition.latest : partition.events.getFirst().before;
            if (before != null) {
                saver.add(key, BEFORE, before, List.of());
            }
            partition.events.forEach(event -> saver.add(key, ROW, event.values, List.of()));
        }
    }

    /** The trials are found again from the rows, which gave no match before and give none now. */
    @Override
    public void restore(long kind, List<@Nullable Object> saved) {
        if (kind == ROW) {
            add(saved);
        } else {
            row.load(saved);
            present().latest = saved;
        }
    }
}
