package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNullElseGet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Routine;
import org.jspecify.annotations.Nullable;

/** The open groups of one {@code GROUP BY}. */
final class Groups {
    /** Each is one of a kind, whatever its values. */
    static final class Group {
        private final List<@Nullable Object> key;
        private final List<@Nullable Object> values;
        private final List<@Nullable Object> states;

        /** For each value that a {@code DISTINCT} measure has taken, the measure's number and the value, by their key. */
        private @Nullable Map<List<@Nullable Object>, List<@Nullable Object>> seen;

        private Group(List<@Nullable Object> key, List<@Nullable Object> values, List<@Nullable Object> states) {
            this.key = key;
            this.values = values;
            this.states = states;
        }

        private boolean isNew(Tuple value) {
            seen = requireNonNullElseGet(seen, HashMap::new);
            return seen.putIfAbsent(value.key(), value.read()) == null;
        }
    }

    private static final long TOTALS = 0;
    private static final long SEEN = 1;

    private final Cells keys;
    private final Folds folds;
    private final Map<Integer, Tuple> distinct = new HashMap<>();
    private final Consumer<Group> opened;
    private final Map<List<@Nullable Object>, Group> groups = new LinkedHashMap<>();

    /** {@code opened} hears of each new group, while its keys are in their cells. */
    Groups(Aggregate aggregate, Terms terms, Consumer<Group> opened) {
        if (!aggregate.groupingSets().isEmpty()) {
            throw Problem.NOT_CONTINUOUS.with("ROLLUP, CUBE or GROUPING SETS");
        }
        this.keys = terms.cells(aggregate.keys());
        this.folds = new Folds(aggregate.measures(), terms);
        this.opened = opened;
        for (int i = 0; i < folds.size(); i++) {
            Measure measure = aggregate.measures().get(i);
            if (measure.distinct()) {
                List<Expression> arguments =
                        measure.function().invokes() ? Routine.arguments(measure.arguments()) : measure.arguments();
                distinct.put(
                        i,
                        terms.tuple(Stream.concat(Stream.of(Literal.of(i)), arguments.stream())
                                .toList()));
            }
        }
    }

    /** Takes the present row in. */
    void add() {
        Group group = present();
        for (int i = 0; i < folds.size(); i++) {
            Tuple value = distinct.isEmpty() ? null : distinct.get(i);
            if (value == null || (folds.counts(i) && group.isNew(value))) {
                folds.step(group.states, i);
            }
        }
    }

    /** The group of the keys that are in their cells. */
    @CanIgnoreReturnValue
    Group present() {
        List<@Nullable Object> key = keys.key();
        Group group = groups.get(key);
        if (group == null) {
            group = new Group(key, keys.read(), folds.start());
            groups.put(key, group);
            opened.accept(group);
        }
        return group;
    }

    List<Group> all() {
        return List.copyOf(groups.values());
    }

    /** Forgets a group, and leaves its row in the cells. */
    void close(Group group) {
        groups.remove(group.key);
        keys.load(group.values);
        folds.finish(group.states);
    }

    void save(Tuple route, Stateful.Saver saver) {
        for (Group group : groups.values()) {
            keys.load(group.values);
            saver.add(route, TOTALS, group.values, group.states);
            if (group.seen != null) {
                group.seen.values().forEach(value -> saver.add(route, SEEN, group.values, value));
            }
        }
    }

    void restore(long kind, List<@Nullable Object> row) {
        keys.load(row);
        List<@Nullable Object> rest = row.subList(keys.size(), row.size());
        if (kind == TOTALS) {
            Collections.copy(present().states, rest);
        } else {
            boolean unused = present()
                    .isNew(new Tuple(
                            rest.stream().<Term>map(value -> () -> value).toList()));
        }
    }
}
