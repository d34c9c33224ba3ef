package org.agoradb.optimizer.explain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.ValueText;
import org.agoradb.optimizer.rewrite.Rewriting;

/** Describes plans and tasks. */
public final class PlanText {
    private static final int LONGEST_LIST = 12;

    private PlanText() {}

    /** Stride by stride. Tasks that differ only in their fragments share one tree. */
    public static List<String> of(StridedPlan plan) {
        List<String> lines = new ArrayList<>();
        for (List<Task> stride : plan.strides()) {
            lines.add("Stride " + stride.get(0).stride());
            Map<List<String>, List<Task>> alike = stride.stream()
                    .collect(Collectors.groupingBy(PlanText::tree, LinkedHashMap::new, Collectors.toList()));
            alike.forEach((tree, tasks) -> {
                tasks.forEach(task -> lines.add("  Task " + task.id() + " "
                        + task.holder().map(site -> "at " + site).orElse("anywhere") + ": " + of(task)));
                lines.addAll(tree);
            });
        }
        return lines;
    }

    /** One line: a task's heaviest work and what it reads. */
    public static String of(Task task) {
        Stream<String> fragments = task.scans().stream().map(scan -> scan.name().name() + scan.fragments());
        Stream<String> exchanges = task.inputs().stream().map(input -> "exchange " + input.exchange());
        return (task.work() + " "
                        + Stream.concat(fragments, exchanges).distinct().collect(joining(", ")))
                .strip();
    }

    private static List<String> tree(Task task) {
        Task.Output output = task.output();
        String how = output.key().isPresent()
                ? "Repartition by "
                        + task.plan().columns().get(output.key().getAsInt()).name()
                : output.routes().size() > 1 ? "Broadcast" : "Gather";
        List<String> lines = new ArrayList<>(
                List.of("    " + (output.routes().isEmpty() ? "Result" : how + " into exchange " + output.exchange())));
        add(task.plan(), "      ", lines);
        return lines;
    }

    private static void add(Operator operator, String indent, List<String> lines) {
        boolean computesNothing =
                operator instanceof Project project && project.values().stream().allMatch(Column.class::isInstance);
        if (!computesNothing) {
            lines.add(indent + line(operator));
        }
        String deeper = computesNothing ? indent : indent + "  ";
        operator.inputs().forEach(input -> add(input, deeper, lines));
        Rewriting.subqueries(operator, subquery -> {
            lines.add(deeper + "Subquery");
            add(subquery.plan(), deeper + "  ", lines);
            return subquery;
        });
    }

    private static String line(Operator operator) {
        if (operator instanceof Scan scan) {
            return scan.lookup().map(lookup -> "Index lookup in ").orElse("Scan ") + scan.name() + " ("
                    + list(scan.columns()) + ")"
                    + scan.asOf()
                            .map(time -> " as of " + ValueText.format(time))
                            .orElse("");
        } else if (operator instanceof Receive receive) {
            return "Receive exchange " + receive.exchange() + " (" + list(receive.columns()) + "), about "
                    + Math.round(receive.rows()) + " rows";
        } else if (operator instanceof Constants constants) {
            return "Values, " + constants.rows().size() + " rows";
        } else if (operator instanceof Project project) {
            return "Compute "
                    + IntStream.range(0, project.values().size())
                            .filter(i -> !(project.values().get(i) instanceof Column))
                            .mapToObj(i -> text(project.values().get(i)) + " AS "
                                    + project.columns().get(i).name())
                            .collect(joining(", "));
        } else if (operator instanceof Operator.Emission emission) {
            return "Rows of " + invoked("", emission.operands());
        } else if (operator instanceof Join join) {
            return "Join " + words(join.kind()) + " on " + text(join.condition());
        } else if (operator instanceof Aggregate aggregate) {
            String sets = aggregate.groupingSets().stream()
                    .map(set -> "(" + list(set) + ")")
                    .collect(joining(", "));
            return ("Aggregate " + measures(aggregate.measures())).strip()
                    + clause(" by ", sets.isEmpty() ? list(aggregate.keys()) : sets);
        } else if (operator instanceof Window window) {
            return "Window " + measures(window.measures()) + clause(" partition by ", list(window.partition()))
                    + clause(" order by ", order(window.order()));
        } else if (operator instanceof Sort sort) {
            return (sort.limit().isPresent() ? "Top " + sort.limit().getAsLong() : "Sort")
                    + clause(" by ", order(sort.keys()))
                    + (sort.offset() > 0 ? " after " + sort.offset() : "");
        } else if (operator instanceof SetOperation set) {
            return "Combine by " + words(set.kind());
        }
        return (operator.getClass().getSimpleName() + " " + list(operator.expressions())).strip();
    }

    private static String measures(List<Measure> measures) {
        return measures.stream()
                .map(measure -> measure.function().invokes()
                        ? invoked(measure.distinct() ? "DISTINCT " : "", measure.arguments())
                        : name(measure.function()) + "(" + (measure.distinct() ? "DISTINCT " : "")
                                + list(measure.arguments()) + ")")
                .collect(joining(", "));
    }

    private static String order(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.column().name() + (key.descending() ? " DESC" : ""))
                .collect(joining(", "));
    }

    private static String clause(String keyword, String text) {
        return text.isEmpty() ? "" : keyword + text;
    }

    private static String list(List<? extends Expression> expressions) {
        String shown =
                expressions.stream().limit(LONGEST_LIST).map(PlanText::text).collect(joining(", "));
        return expressions.size() > LONGEST_LIST
                ? shown + " and " + (expressions.size() - LONGEST_LIST) + " more"
                : shown;
    }

    private static String text(Expression expression) {
        if (expression instanceof Column column) {
            return column.name();
        } else if (expression instanceof Literal literal) {
            Object value = literal.value();
            return value == null
                    ? "NULL"
                    : value instanceof Number || value instanceof Boolean
                            ? ValueText.format(value)
                            : "'" + ValueText.format(value).replace("'", "''") + "'";
        } else if (expression instanceof Subquery subquery) {
            return words(subquery.kind()) + " subquery" + clause(" for ", list(subquery.operands()));
        }
        Call call = (Call) expression;
        if (call.is(ScalarFunction.CAST) || call.is(ScalarFunction.ASSIGN)) {
            return operand(call.operand(0)) + "::" + call.type();
        } else if (call.is(ScalarFunction.INVOKE)) {
            return invoked("", call.operands());
        }
        return call.function().symbol().isEmpty()
                ? name(call.function()) + "(" + list(call.operands()) + ")"
                : call.operands().stream()
                        .map(PlanText::operand)
                        .collect(joining(" " + call.function().symbol() + " "));
    }

    private static String invoked(String opening, List<Expression> operands) {
        return Routine.leading(operands).name() + "(" + opening + list(Routine.arguments(operands)) + ")";
    }

    private static String operand(Expression expression) {
        return expression instanceof Call call && !call.function().symbol().isEmpty()
                ? "(" + text(call) + ")"
                : text(expression);
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String words(Enum<?> constant) {
        return name(constant).replace('_', ' ');
    }
}
