package org.agoradb.coordinator.quality;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Placement;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.ValueText;

/**
 * The fragments that a query reads, and those of them that its answer leaves out.
 *
 * @param needed each with its table's name
 * @param missing each with the reason
 * @param unions as in {@link Query}: the parts of a union count as the fragments of one table
 */
public record Coverage(
        Map<FragmentId, QualifiedName> needed, Map<FragmentId, String> missing, Map<TableId, TableId> unions) {
    /** So that two of three fragments meet a bound of 0.6667. */
    private static final double TOLERANCE = 1e-4;

    /** Of a query that leaves nothing out, without the trouble of listing what it reads. */
    public static final Coverage WHOLE = new Coverage(Map.of(), Map.of(), Map.of());

    public static Coverage of(StridedPlan plan) {
        return of(plan, Map.of());
    }

    public static Coverage of(StridedPlan plan, Map<TableId, TableId> unions) {
        Map<FragmentId, QualifiedName> needed = new LinkedHashMap<>();
        plan.tasks()
                .forEach(task -> task.scans()
                        .forEach(scan -> scan.fragmentIds().forEach(fragment -> needed.put(fragment, scan.name()))));
        return new Coverage(needed, Map.of(), unions);
    }

    /** The share of its fragments that is read, for the table that is covered worst. */
    public double share() {
        return shares().values().stream().mapToDouble(Double::doubleValue).min().orElse(1);
    }

    /** Empty if none lacks a fragment. */
    public Optional<TableId> worstTable() {
        return shares().entrySet().stream().min(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** The table that a fragment counts towards. */
    public TableId table(FragmentId fragment) {
        return unions.getOrDefault(fragment.table(), fragment.table());
    }

    private Map<TableId, Double> shares() {
        Multiset<TableId> all = HashMultiset.create();
        Multiset<TableId> lost = HashMultiset.create();
        needed.keySet().forEach(fragment -> all.add(table(fragment)));
        missing.keySet().forEach(fragment -> lost.add(table(fragment)));
        return Maps.toMap(lost.elementSet(), table -> 1 - (double) lost.count(table) / all.count(table));
    }

    public boolean meets(double least) {
        return missing.isEmpty() || (least < 1 && share() >= least - TOLERANCE);
    }

    /** A fragment that is missing already keeps its reason. */
    public Coverage without(Collection<FragmentId> fragments, String reason) {
        Map<FragmentId, String> more = new LinkedHashMap<>(missing);
        fragments.stream().filter(needed::containsKey).forEach(fragment -> more.putIfAbsent(fragment, reason));
        return new Coverage(needed, more, unions);
    }

    public Coverage with(FragmentId fragment) {
        Map<FragmentId, String> fewer = new LinkedHashMap<>(missing);
        fewer.remove(fragment);
        return new Coverage(needed, fewer, unions);
    }

    public String name(FragmentId fragment) {
        return "fragment " + fragment.number() + " of " + needed.get(fragment);
    }

    /** One for each table that is incomplete. */
    public List<AgoraException> warnings(Definitions definitions) {
        Map<TableId, List<FragmentId>> byTable = missing.keySet().stream()
                .sorted(Comparator.comparingInt(FragmentId::number))
                .collect(Collectors.groupingBy(this::table, LinkedHashMap::new, Collectors.toList()));
        List<AgoraException> warnings = new ArrayList<>();
        byTable.forEach((table, lost) -> {
            List<FragmentId> all = needed.keySet().stream()
                    .filter(fragment -> table(fragment).equals(table))
                    .toList();
            boolean union = unions.containsKey(table);
            String names = all.stream()
                    .map(needed::get)
                    .distinct()
                    .map(String::valueOf)
                    .collect(Collectors.joining(", "));
            warnings.add(Problem.INCOMPLETE.with(
                    lost.size(),
                    all.size(),
                    union ? "the union of " + names : names,
                    lost.stream()
                            .map(fragment -> (union ? name(fragment) : "fragment " + fragment.number())
                                    + definitions
                                            .table(fragment.table())
                                            .map(known -> range(known, fragment.number()))
                                            .orElse("")
                                    + " (" + missing.get(fragment) + ")")
                            .collect(Collectors.joining(", "))));
        });
        return warnings;
    }

    private static String range(TableDefinition table, int number) {
        Placement placement = table.placement();
        Optional<Fragment> fragment = placement.fragment(number);
        if (placement.scheme() != Placement.Scheme.RANGE || fragment.isEmpty()) {
            return "";
        }
        Object lower = fragment.get().lower();
        Object upper = fragment.get().upper();
        return " with " + table.column(placement.keyColumn()).name()
                + (lower == null ? " NULL or" : " from " + ValueText.format(lower))
                + (upper == null ? " up" : (lower == null ? " below " : " to below ") + ValueText.format(upper));
    }
}
