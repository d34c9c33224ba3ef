package org.agoradb.core.plan;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.TableDefinition;

/**
 * What a plan over a table with parameters needs before it can be read. Its rows for some values of a parameter come only
 * of the table's rows for those values, so a join may read no others than it has keys for.
 *
 * @param given by a parameter's column id, the constants to which the plan's own conditions hold it
 * @param open by column id, the plan's columns that carry each other parameter
 */
public record Wants(Scan scan, Map<Integer, List<Expression>> given, Map<Integer, List<Column>> open) {
    /** A column that carries a parameter, perhaps widened, and the value that it must equal. */
    public record Key(Expression carrier, Expression value) {}

    /** Empty unless the plan only filters, projects or groups one such table, and keeps its open parameters. */
    public static Optional<Wants> of(Operator plan, Function<Scan, TableDefinition> tables) {
        if (plan instanceof Scan scan) {
            List<Integer> parameters = parameters(scan, tables);
            return parameters.isEmpty() || !scan.columnIds().containsAll(parameters)
                    ? Optional.empty()
                    : Optional.of(new Wants(
                            scan,
                            Map.of(),
                            Maps.toMap(
                                    parameters,
                                    id -> List.of(
                                            scan.columns().get(scan.columnIds().indexOf(id))))));
        } else if (plan instanceof Filter filter) {
            return of(filter.input(), tables).map(wants -> wants.under(filter.condition()));
        } else if (plan instanceof Project project) {
            return of(project.input(), tables).flatMap(wants -> wants.carried(project.values(), project.columns()));
        } else if (plan instanceof Aggregate aggregate
                && aggregate.groupingSets().isEmpty()) {
            return of(aggregate.input(), tables).flatMap(wants -> wants.carried(aggregate.keys(), aggregate.keys()));
        }
        return Optional.empty();
    }

    /** A scan of no fragment needs none. */
    public static List<Integer> parameters(Scan scan, Function<Scan, TableDefinition> tables) {
        return scan.fragments().isEmpty()
                ? List.of()
                : tables.apply(scan).foreign().map(Foreign::parameters).orElse(List.of());
    }

    /** The error for a table that is read with no value for one of these parameters. */
    public static AgoraException unmet(TableDefinition table, Collection<Integer> parameters) {
        String column = table.column(Collections.min(parameters)).name();
        return Problem.NO_ARGUMENT
                .with(table.name().name(), column)
                .hint("Add WHERE " + Words.quoted(column) + " = '...', or join that column to another table's.");
    }

    /** For each open parameter, the value of these columns that a condition equates it with; empty unless all have one. */
    public Optional<Map<Integer, Key>> keys(List<Expression> conditions, Collection<Column> outer) {
        Map<Integer, Key> keys = new TreeMap<>();
        open.forEach((id, columns) -> columns.stream()
                .flatMap(column -> conditions.stream()
                        .filter(condition -> condition.is(ScalarFunction.EQUAL))
                        .flatMap(equal -> Stream.of(
                                new Key(
                                        equal.operands().get(0),
                                        equal.operands().get(1)),
                                new Key(
                                        equal.operands().get(1),
                                        equal.operands().get(0))))
                        .filter(key -> standsFor(key.carrier, column)
                                && key.value.isPure()
                                && !Reads.of(key.value).isEmpty()
                                && outer.containsAll(Reads.of(key.value))))
                .findFirst()
                .ifPresent(key -> keys.put(id, key)));
        return keys.size() == open.size() ? Optional.of(keys) : Optional.empty();
    }

    private Wants under(Expression condition) {
        Map<Integer, List<Expression>> known = new HashMap<>(given);
        open.forEach((id, columns) -> columns.stream()
                .flatMap(column -> constants(condition, column).stream())
                .findFirst()
                .ifPresent(values -> known.put(id, values)));
        return new Wants(scan, known, Map.copyOf(Maps.filterKeys(open, id -> !known.containsKey(id))));
    }

    /** The only values that a column can have where a condition holds. */
    private static Optional<List<Expression>> constants(Expression condition, Column column) {
        List<Expression> operands = condition.operands();
        if (condition.is(ScalarFunction.AND) || condition.is(ScalarFunction.OR)) {
            List<List<Expression>> each = operands.stream()
                    .flatMap(part -> constants(part, column).stream())
                    .toList();
            return condition.is(ScalarFunction.AND)
                    ? each.stream().min(Comparator.comparingInt(List::size))
                    : Optional.of(each.stream().flatMap(List::stream).toList())
                            .filter(all -> each.size() == operands.size());
        } else if (!(condition.is(ScalarFunction.EQUAL) || condition.is(ScalarFunction.IN))
                || operands.stream().noneMatch(operand -> standsFor(operand, column))) {
            return Optional.empty();
        }
        List<Expression> values = condition.is(ScalarFunction.IN) || standsFor(operands.get(0), column)
                ? operands.subList(1, operands.size())
                : operands.subList(0, 1);
        return Optional.of(values)
                .filter(all -> all.stream()
                        .allMatch(value -> value.isPure() && Reads.of(value).isEmpty()));
    }

    /** An integer is made a decimal to be compared with one, and is still the same number. */
    private static boolean standsFor(Expression operand, Column column) {
        return operand.equals(column)
                || (operand.is(ScalarFunction.CAST)
                        && operand.operands().equals(List.of(column))
                        && column.type().isInteger()
                        && operand.type().isDecimal());
    }

    private Optional<Wants> carried(List<? extends Expression> values, List<Column> columns) {
        Map<Integer, List<Column>> kept = Map.copyOf(Maps.transformValues(
                open,
                carriers -> IntStream.range(0, values.size())
                        .filter(i -> carriers.stream().anyMatch(carrier -> standsFor(values.get(i), carrier)))
                        .mapToObj(columns::get)
                        .toList()));
        return kept.containsValue(List.of()) ? Optional.empty() : Optional.of(new Wants(scan, given, kept));
    }
}
