package org.agoradb.optimizer.fragment;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;

/**
 * An operator's rows, divided among slots.
 *
 * @param whole the plan of all the rows as if at one site, for their columns and estimates
 * @param parts the plan of each slot's share; a slot with no rows is absent
 * @param keys columns whose value, by the layout, tells a row's slot
 */
record Piece(Operator whole, Map<Slot, Operator> parts, Layout layout, Set<Column> keys) {
    static Piece anywhere(Operator whole, Operator plan) {
        return new Piece(whole, Map.of(Slot.ANYWHERE, plan), Layout.UNKNOWN, Set.of());
    }

    static Piece of(Scan scan, Placement placement, Function<Fragment, Slot> slots) {
        Map<Slot, List<Integer>> held = new LinkedHashMap<>();
        scan.fragments()
                .forEach(number -> held.computeIfAbsent(
                                slots.apply(placement.fragment(number).orElseThrow()), slot -> new ArrayList<>())
                        .add(number));
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        held.forEach((slot, fragments) -> parts.put(slot, scan.withFragments(fragments)));
        int key = scan.columnIds().indexOf(placement.keyColumn());
        return new Piece(
                scan,
                parts,
                Layout.of(placement, slots),
                key < 0 ? Set.of() : Set.of(scan.columns().get(key)));
    }

    /** A set operation in each slot, of the inputs that have rows there. */
    static Piece combined(
            SetOperation.Kind kind, List<Piece> inputs, List<List<Column>> sources, List<Column> columns) {
        Map<Slot, Operator> parts = new LinkedHashMap<>();
        inputs.stream()
                .flatMap(input -> input.parts.keySet().stream())
                .distinct()
                .forEach(slot -> {
                    List<Integer> present = IntStream.range(0, inputs.size())
                            .filter(i -> inputs.get(i).parts.containsKey(slot))
                            .boxed()
                            .toList();
                    parts.put(
                            slot,
                            new SetOperation(
                                    kind,
                                    Lists.map(present, i -> inputs.get(i).part(slot)),
                                    Lists.map(present, sources::get),
                                    columns));
                });
        return new Piece(
                new SetOperation(kind, Lists.map(inputs, Piece::whole), sources, columns),
                parts,
                Layout.UNKNOWN,
                Set.of());
    }

    /** The operators of one kind, in all its parts. */
    <T extends Operator> List<T> all(Class<T> kind) {
        List<T> found = new ArrayList<>();
        parts.values().forEach(part -> found.addAll(part.all(kind)));
        return found;
    }

    boolean isUndivided() {
        return parts.size() == 1;
    }

    boolean isAnywhere() {
        return isUndivided() && parts.containsKey(Slot.ANYWHERE);
    }

    /** The plan of an undivided piece. */
    Operator plan() {
        return parts.values().iterator().next();
    }

    Operator part(Slot slot) {
        return parts.getOrDefault(slot, Rewriting.nothing(whole.columns()));
    }

    /** Whether rows that agree on these columns are in the same part. */
    boolean keepsTogether(List<Column> columns) {
        return isUndivided() || !Collections.disjoint(keys, columns);
    }

    /** Runs an operator of one input on each part, in place of that input. */
    Piece through(Operator step) {
        Map<Slot, Operator> next = new LinkedHashMap<>();
        parts.forEach((slot, part) -> next.put(slot, step.map(Mapping.ofInputs(input -> part))));
        Set<Column> kept = new HashSet<>(keys);
        if (step instanceof Project project) {
            IntStream.range(0, project.values().size())
                    .filter(i -> keys.contains(project.values().get(i)))
                    .forEach(i -> kept.add(project.columns().get(i)));
        } else if (step instanceof Aggregate aggregate) {
            aggregate.groupingSets().forEach(kept::retainAll);
        }
        kept.retainAll(step.columns());
        return new Piece(step.map(Mapping.ofInputs(input -> whole)), next, layout, kept);
    }
}
