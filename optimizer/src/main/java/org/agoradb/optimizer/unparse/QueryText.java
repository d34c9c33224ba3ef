package org.agoradb.optimizer.unparse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.agoradb.core.id.Words;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.rewrite.Lists;

/** Writes one view's plan as a query. Every item of {@code FROM} gets an alias of its own, so no name hides another. */
final class QueryText {
    private final Function<Scan, Relation> relations;
    private int aliases;

    private QueryText(Function<Scan, Relation> relations) {
        this.relations = relations;
    }

    /** {@code relations} gives what a scan reads, as it is defined now. */
    static String of(Operator plan, Function<Scan, Relation> relations) {
        return new QueryText(relations).block(plan, Map.of()).select(plan.columns());
    }

    /** {@code outer} names the columns of enclosing queries, and of earlier items for a lateral one. */
    private Block block(Operator operator, Map<Column, String> outer) {
        if (operator instanceof Scan scan) {
            return scan(scan);
        } else if (operator instanceof Constants constants) {
            return constants(constants);
        } else if (operator instanceof Series series) {
            return series(series, outer);
        } else if (operator instanceof Operator.Emission emission) {
            return item(text(outer).invoked(emission.operands()), emission.columns());
        } else if (operator instanceof Reference reference) {
            return item("w" + reference.name(), reference.columns());
        } else if (operator instanceof Filter filter) {
            Block block = within(Block.Stage.FILTERED, filter.input(), outer);
            block.conditions.add(text(outer, block).of(filter.condition()));
            block.stage = Block.Stage.FILTERED;
            return block;
        } else if (operator instanceof Project project) {
            return project(project, outer);
        } else if (operator instanceof Join join) {
            return join(join, outer);
        } else if (operator instanceof Aggregate aggregate) {
            return aggregate(aggregate, outer);
        } else if (operator instanceof Window window) {
            Block block = within(Block.Stage.FILTERED, window.input(), outer);
            ExpressionText text = text(outer, block);
            window.measures()
                    .forEach(measure -> block.columns.put(measure.column(), text.of(measure) + text.over(window)));
            block.stage = Block.Stage.COMPUTED;
            return block;
        } else if (operator instanceof Segmentation windows) {
            return segmentation(windows, outer);
        } else if (operator instanceof Sort sort) {
            Block block = within(Block.Stage.GROUPED, sort.input(), outer);
            block.ordering = Spelled.clause(" ORDER BY ", text(outer, block).order(sort.keys()))
                    + (sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "")
                    + (sort.offset() > 0 ? " OFFSET " + sort.offset() : "");
            return block;
        } else if (operator instanceof SetOperation set) {
            return item(
                    "(" + combined(Spelled.words(set.kind()), set.inputs(), set.sources(), outer) + ")", set.columns());
        } else if (operator instanceof With with) {
            String definition = block(with.definition(), outer).select(with.sources());
            Block block = block(with.body(), outer);
            block.definitions.add(0, "w" + with.name() + " AS (" + definition + ")");
            return block;
        }
        Recursion recursion = (Recursion) operator;
        String rounds =
                combined(recursion.distinct() ? "UNION" : "UNION ALL", recursion.inputs(), recursion.sources(), outer);
        return item(
                "(WITH RECURSIVE w%1$d AS (%2$s) SELECT * FROM w%1$d)".formatted(recursion.name(), rounds),
                recursion.columns());
    }

    private Block scan(Scan scan) {
        Relation relation = relations.apply(scan);
        String alias = "t" + ++aliases;
        Map<Column, String> columns = new HashMap<>();
        for (int i = 0; i < scan.columns().size(); i++) {
            columns.put(
                    scan.columns().get(i),
                    alias + "."
                            + Words.quoted(columnName(relation, scan.columnIds().get(i))));
        }
        String time = scan.asOf()
                .map(instant -> " FOR SYSTEM_TIME AS OF " + Spelled.constant(instant, SqlType.TIMESTAMPTZ))
                .orElse("");
        return new Block(relation.name().quoted() + time + " AS " + alias, columns);
    }

    private static String columnName(Relation relation, int id) {
        if (relation instanceof TableDefinition table) {
            return table.column(id).name();
        }
        return relation instanceof ViewDefinition view
                ? view.plan().columns().get(id - 1).name()
                : ((SystemTable) relation).columnNames().get(id - 1);
    }

    private Block constants(Constants constants) {
        if (constants.equals(Constants.UNIT)) {
            return new Block("", new HashMap<>());
        }
        List<String> rows = Lists.map(constants.rows(), row -> {
            List<String> values = IntStream.range(0, row.size())
                    .mapToObj(i -> Spelled.constant(
                            row.get(i), constants.columns().get(i).type()))
                    .toList();
            return "(" + (values.isEmpty() ? "1" : String.join(", ", values)) + ")";
        });
        return item("(VALUES " + String.join(", ", rows) + ")", constants.columns());
    }

    /** A series takes its type from its bounds, which the plan has widened. */
    private Block series(Series series, Map<Column, String> outer) {
        List<Expression> arguments = new ArrayList<>(series.arguments());
        for (int bound = 0; bound < 2; bound++) {
            arguments.set(
                    bound,
                    Coercion.convert(arguments.get(bound), series.column().type()));
        }
        return item("generate_series(" + text(outer).list(arguments) + ")", series.columns());
    }

    private Block project(Project project, Map<Column, String> outer) {
        boolean computes = !project.values().stream().allMatch(Column.class::isInstance);
        // In a subquery, an aggregate would belong to that subquery.
        boolean nests = project.values().stream().anyMatch(value -> value.contains(Subquery.class::isInstance));
        boolean repeats = Set.copyOf(project.values()).size() < project.values().size();
        Block block = computes || repeats
                ? within(nests ? Block.Stage.FILTERED : Block.Stage.GROUPED, project.input(), outer)
                : block(project.input(), outer);
        block.columns = paired(project.columns(), text(outer, block).each(project.values()));
        if (computes || !project.input().columns().containsAll(project.values())) {
            block.stage = Block.Stage.COMPUTED;
        }
        return block;
    }

    private Block join(Join join, Map<Column, String> outer) {
        Block left = within(Block.Stage.JOINED, join.left(), outer);
        Block right = block(join.right(), merged(outer, left.columns));
        if (!Collections.disjoint(Reads.outside(join.right()), join.left().columns())) {
            right = item(
                    "LATERAL (" + right.select(join.right().columns()) + ")",
                    join.right().columns());
        } else if (!right.isWithin(Block.Stage.ITEM)) {
            right = nested(right, join.right());
        }
        left.columns = merged(left.columns, right.columns);
        left.from += " " + join.kind() + " JOIN " + right.from + " ON "
                + text(outer, left).of(join.condition());
        left.stage = Block.Stage.JOINED;
        return left;
    }

    private Block aggregate(Aggregate aggregate, Map<Column, String> outer) {
        Block block = within(Block.Stage.FILTERED, aggregate.input(), outer);
        ExpressionText text = text(outer, block);
        if (!aggregate.groupingSets().isEmpty()) {
            List<String> sets = Lists.map(aggregate.groupingSets(), set -> "(" + text.list(set) + ")");
            block.grouping = " GROUP BY GROUPING SETS (" + String.join(", ", sets) + ")";
        } else {
            block.grouping = aggregate.columns().isEmpty()
                    ? " GROUP BY ()"
                    : Spelled.clause(" GROUP BY ", text.each(aggregate.keys()));
        }
        block.columns = paired(
                aggregate.columns(),
                Lists.join(text.each(aggregate.keys()), Lists.map(aggregate.measures(), text::of)));
        block.stage = Block.Stage.GROUPED;
        return block;
    }

    /** Its arguments are bare names, so its input gets names that no added column has. */
    private Block segmentation(Segmentation windows, Map<Column, String> outer) {
        List<Column> columns = windows.input().columns();
        List<String> names =
                IntStream.rangeClosed(1, columns.size()).mapToObj(i -> "c" + i).toList();
        ExpressionText text = text(paired(columns, names));
        String rows = block(windows.input(), outer).select(columns);
        String by = text.of(windows.by());
        return item(
                "TABLE(%s((SELECT * FROM (%s) AS t%d (%s))%s, DESCRIPTOR(%s), %s))"
                        .formatted(
                                windows.kind(),
                                rows,
                                ++aliases,
                                String.join(", ", names),
                                Spelled.clause(" PARTITION BY ", text.each(windows.partition())),
                                text.of(windows.time()),
                                windows.kind() == Segmentation.Kind.BREAK ? "DESCRIPTOR(" + by + ")" : by),
                windows.columns());
    }

    private String combined(
            String connective, List<Operator> inputs, List<List<Column>> sources, Map<Column, String> outer) {
        return IntStream.range(0, inputs.size())
                .mapToObj(i -> "(" + block(inputs.get(i), outer).select(sources.get(i)) + ")")
                .collect(joining(" " + connective + " "));
    }

    /** The operator as a block that has got no further than a stage. */
    private Block within(Block.Stage last, Operator operator, Map<Column, String> outer) {
        Block block = block(operator, outer);
        return block.isWithin(last) ? block : nested(block, operator);
    }

    private Block nested(Block block, Operator operator) {
        return item("(" + block.select(operator.columns()) + ")", operator.columns());
    }

    private Block item(String source, List<Column> columns) {
        String alias = "t" + ++aliases;
        Set<String> names = new LinkedHashSet<>();
        for (Column column : columns) {
            String name = Words.quoted(column.name());
            for (int number = names.size() + 1; !names.add(name); number++) {
                name = "c" + number;
            }
        }
        return new Block(
                source + " AS " + alias + (names.isEmpty() ? "" : " (" + String.join(", ", names) + ")"),
                paired(columns, Lists.map(List.copyOf(names), name -> alias + "." + name)));
    }

    private ExpressionText text(Map<Column, String> outer, Block block) {
        return text(merged(outer, block.columns));
    }

    private ExpressionText text(Map<Column, String> scope) {
        return new ExpressionText(
                column -> requireNonNull(scope.get(column)),
                subquery -> block(subquery.plan(), scope).select(subquery.results()));
    }

    private static Map<Column, String> merged(Map<Column, String> first, Map<Column, String> second) {
        Map<Column, String> both = new HashMap<>(first);
        both.putAll(second);
        return both;
    }

    private static Map<Column, String> paired(List<Column> columns, List<String> texts) {
        Map<Column, String> pairs = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            pairs.put(columns.get(i), texts.get(i));
        }
        return pairs;
    }
}
