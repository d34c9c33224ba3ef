package org.agoradb.optimizer.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Match;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.schema.Definitions;
import org.agoradb.core.schema.TableDefinition;

/**
 * A {@code COUNTED} or {@code BREAK} window that a time-out cuts short ends at its last event, a time that other keys
 * may have passed long before. Whatever groups or orders several keys' windows would then give a group twice.
 */
final class CutWindows {
    private CutWindows() {}

    static void requireKeptApart(Operator plan, Definitions definitions) {
        for (Operator reader : plan.all(Operator.class)) {
            keys(reader).ifPresent(keys -> check(reader.inputs().get(0), Set.copyOf(keys), definitions));
        }
    }

    /** The columns by which an operator keeps rows apart, if it holds any. */
    private static Optional<List<Column>> keys(Operator operator) {
        if (operator instanceof Aggregate aggregate) {
            return Optional.of(aggregate.keys());
        } else if (operator instanceof Window window) {
            return Optional.of(window.partition());
        } else if (operator instanceof Segmentation windows) {
            return Optional.of(windows.partition());
        } else if (operator instanceof Match match) {
            return Optional.of(match.partition());
        }
        return operator instanceof Sort ? Optional.of(List.of()) : Optional.empty();
    }

    private static void check(Operator rows, Set<Expression> keys, Definitions definitions) {
        if (rows instanceof Segmentation windows
                && windows.kind() != Segmentation.Kind.SESSION
                && !keys.containsAll(windows.partition())
                && mayTimeOut(windows, definitions)) {
            throw Problem.NOT_CONTINUOUS
                    .with("grouping or ordering " + windows.kind()
                            + " windows across their partitions, on a stream with a TIMEOUT,")
                    .hint("Group by the partition too, and roll the results up from their table.");
        }
        for (int i = 0; i < rows.inputs().size(); i++) {
            Set<Expression> beneath = keys;
            if (rows instanceof Project project) {
                beneath = sources(keys, project.columns(), project.values());
            } else if (rows instanceof SetOperation union) {
                beneath = sources(keys, union.columns(), union.sources().get(i));
            }
            check(rows.inputs().get(i), beneath, definitions);
        }
    }

    private static Set<Expression> sources(
            Set<Expression> keys, List<Column> columns, List<? extends Expression> values) {
        return IntStream.range(0, columns.size())
                .filter(i -> keys.contains(columns.get(i)))
                .mapToObj(values::get)
                .collect(Collectors.toSet());
    }

    private static boolean mayTimeOut(Operator rows, Definitions definitions) {
        return rows.all(Scan.class).stream()
                .flatMap(scan -> definitions.table(scan.table()).flatMap(TableDefinition::events).stream())
                .anyMatch(events -> events.timeout().isPresent());
    }
}
