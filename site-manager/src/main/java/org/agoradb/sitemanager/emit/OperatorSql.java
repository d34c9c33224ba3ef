package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.jspecify.annotations.Nullable;

/** Writes operators as nested {@code SELECT}s. */
final class OperatorSql {
    private final Function<Scan, String> scans;
    private final @Nullable Operator narrowed;
    private final ExpressionSql expressions = new ExpressionSql(this);
    private final MeasureSql measures = new MeasureSql(expressions);
    private int aliases;

    private boolean narrow;

    /** From {@code narrowed} down, decimals are computed in 64 bits where their operands are. */
    OperatorSql(Function<Scan, String> scans, @Nullable Operator narrowed) {
        this.scans = scans;
        this.narrowed = narrowed;
    }

    boolean isNarrow() {
        return narrow;
    }

    @SuppressWarnings("ReferenceEquality")
    Select select(Operator operator) {
        boolean outer = narrow;
        narrow |= operator == narrowed;
        Select select = written(operator);
        narrow = outer;
        return select;
    }

    private Select written(Operator operator) {
        if (operator instanceof Scan scan) {
            return named("(" + scans.apply(scan) + ")", scan.columns());
        } else if (operator instanceof Receive receive) {
            return named(InputSql.name(receive), receive.columns());
        } else if (operator instanceof Constants constants) {
            return constants(constants);
        } else if (operator instanceof Series series) {
            return series(series);
        } else if (operator instanceof Operator.Emission emission) {
            return named("(" + new RoutineSql(expressions).rows(emission) + ")", emission.columns());
        } else if (operator instanceof Filter filter) {
            Select input = select(filter.input());
            return new Select(
                    Select.from("", filter.columns()).values(),
                    input.relation(),
                    expressions.sql(filter.condition()),
                    "");
        } else if (operator instanceof Project project) {
            return project(project);
        } else if (operator instanceof Join join) {
            return join(join);
        } else if (operator instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (operator instanceof Window window) {
            Select input = select(window.input()).open();
            Map<Column, String> values = new LinkedHashMap<>(input.values());
            window.measures().forEach(measure -> values.put(measure.column(), measures.over(measure, window)));
            return input.giving(values).nested();
        } else if (operator instanceof Sort sort) {
            String limit = sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "";
            return select(sort.input())
                    .open()
                    .endingIn(MeasureSql.orderBy(sort.keys())
                            + limit
                            + (sort.offset() > 0 ? " OFFSET " + sort.offset() : ""));
        } else if (operator instanceof SetOperation set) {
            return named(
                    "("
                            + combined(
                                    set.inputs(),
                                    set.sources(),
                                    set.kind().name().replace('_', ' ')) + ")",
                    set.columns());
        } else if (operator instanceof With with) {
            String definition = select(with.definition()).listing(with.sources());
            return Select.from(
                    "(WITH w" + with.name() + " AS MATERIALIZED (" + definition + ") " + select(with.body()) + ")",
                    with.columns());
        } else if (operator instanceof Recursion recursion) {
            String name = "w" + recursion.name();
            String rounds =
                    combined(recursion.inputs(), recursion.sources(), recursion.distinct() ? "UNION" : "UNION ALL");
            return named(
                    "(WITH RECURSIVE " + name + " AS (" + rounds + ") SELECT * FROM " + name + ")",
                    recursion.columns());
        }
        Reference reference = (Reference) operator;
        return named("w" + reference.name(), reference.columns());
    }

    private Select named(String relation, List<Column> columns) {
        aliases++;
        return Select.from(
                relation + " AS t" + aliases + (columns.isEmpty() ? "" : "(" + Select.names(columns) + ")"), columns);
    }

    private Select constants(Constants constants) {
        List<Column> columns = constants.columns();
        if (columns.isEmpty()) {
            return named("range(" + constants.rows().size() + ")", columns);
        } else if (constants.rows().isEmpty()) {
            return named(
                    columns.stream()
                            .map(column -> DuckSql.cast("NULL", column.type()))
                            .collect(joining(", ", "(SELECT ", " WHERE false)")),
                    columns);
        }
        String rows = constants.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> DuckSql.literal(columns.get(i).type(), row.get(i)))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        return named("(VALUES " + rows + ")", columns);
    }

    private Select series(Series series) {
        Column column = series.column();
        Select numbers = named("generate_series(" + expressions.list(series.arguments()) + ")", List.of(column));
        return numbers.giving(Map.of(column, DuckSql.cast(Select.name(column), column.type())))
                .nested();
    }

    /** Shares its input's statement where it can, so that the input's order is the order of the result. */
    private Select project(Project project) {
        Select input = select(project.input());
        Map<Column, String> values = new LinkedHashMap<>();
        for (int i = 0; i < project.columns().size(); i++) {
            values.put(
                    project.columns().get(i), expressions.sql(project.values().get(i)));
        }
        return (input.computesNothing() ? input : input.nested()).giving(values);
    }

    private Select join(Join join) {
        Select right = select(join.right());

        return Select.from(
                "(" + select(join.left()).relation() + " " + join.kind() + " JOIN "
                        + (join.isLateral() ? "LATERAL (" + right + ")" : right.relation()) + " ON "
                        + expressions.sql(join.condition()) + ")",
                join.columns());
    }

    private Select aggregate(Aggregate aggregate) {
        Map<Column, String> values =
                new LinkedHashMap<>(Select.from("", aggregate.keys()).values());
        aggregate.measures().forEach(measure -> values.put(measure.column(), measures.aggregate(measure)));
        String groups = aggregate.groupingSets().isEmpty()
                ? (aggregate.keys().isEmpty() ? "()" : Select.names(aggregate.keys()))
                : aggregate.groupingSets().stream()
                        .map(set -> "(" + Select.names(set) + ")")
                        .collect(joining(", ", "GROUPING SETS (", ")"));
        return select(aggregate.input())
                .open()
                .giving(values)
                .endingIn(" GROUP BY " + groups)
                .nested();
    }

    private String combined(List<Operator> inputs, List<List<Column>> columns, String connective) {
        return IntStream.range(0, inputs.size())
                .mapToObj(i -> "(" + select(inputs.get(i)).listing(columns.get(i)) + ")")
                .collect(joining(" " + connective + " "));
    }
}
