package org.agoradb.optimizer.rewrite;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Micros;
import org.jspecify.annotations.Nullable;

/**
 * Reads a materialized view in place of a part of a plan that has the same rows, and needs only values that the view
 * holds or that follow from them. Every other table is then read as of the view's snapshot, so that the answer is
 * dated but consistent.
 */
public final class SubstituteViews {

    /** A materialized view, with its query over today's tables. */
    public record Candidate(TableDefinition view, Operator query) {}

    private final Signatures signatures = new Signatures();
    private final Candidate candidate;
    private final Ids ids;
    private final Signatures.@Nullable Signature held;

    private SubstituteViews(Candidate candidate, Ids ids) {
        this.candidate = candidate;
        this.ids = ids;
        this.held = signatures.of(unordered(candidate.query)).orElse(null);
    }

    /** Empty if the view is of no use. Both plans must have been pruned of the columns that they do not need. */
    public static Optional<Operator> apply(Operator plan, Candidate candidate, Ids ids) {
        TableId view = candidate.view.id();
        Operator substituted = new SubstituteViews(candidate, ids).substituted(plan);
        if (reads(plan, view) || !reads(substituted, view)) {
            return Optional.empty();
        }
        Instant asOf = Micros.toInstant(
                candidate.view.materialization().orElseThrow().asOf().micros());
        return Optional.of(Rewriting.bottomUp(
                substituted,
                operator -> operator instanceof Scan scan && !scan.table().equals(view)
                        ? scan.asOf(scan.asOf().filter(asOf::isAfter).orElse(asOf))
                        : operator));
    }

    private static boolean reads(Operator plan, TableId table) {
        return plan.all(Scan.class).stream().anyMatch(scan -> scan.table().equals(table));
    }

    /** A table keeps no order. */
    private static Operator unordered(Operator query) {
        if (query instanceof Sort sort && !sort.dropsRows()) {
            return unordered(sort.input());
        }
        return query instanceof Project ? query.map(Mapping.ofInputs(SubstituteViews::unordered)) : query;
    }

    private Operator substituted(Operator operator) {
        return fromView(operator)
                .orElseGet(() -> Rewriting.subqueries(
                                operator, subquery -> subquery.map(Mapping.ofInputs(this::substituted)))
                        .map(Mapping.ofInputs(this::substituted)));
    }

    private Optional<Operator> fromView(Operator operator) {
        Project project = operator instanceof Project own ? own : Project.keeping(operator, operator.columns());
        return fromView(project, project.input(), List.of())
                .or(() -> project.input() instanceof Filter filter
                        ? fromView(project, filter.input(), List.of(filter.condition()))
                        : Optional.empty());
    }

    /** The projection of those of the {@code rows} that meet the conditions. */
    private Optional<Operator> fromView(Project project, Operator rows, List<Expression> conditions) {
        Signatures.Signature input =
                signatures.of(project).flatMap(plain -> signatures.of(rows)).orElse(null);
        if (held == null || input == null || input.rows() != held.rows()) {
            return Optional.empty();
        }
        TableDefinition view = candidate.view;
        List<Column> columns = Lists.map(view.columns(), column -> ids.column(column.name(), column.type()));
        Map<Integer, Column> stored = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            stored.put(
                    requireNonNull(held.values().get(candidate.query.columns().get(i))), columns.get(i));
        }
        List<Expression> values = Lists.map(project.values(), value -> derived(value, input, stored));
        List<Expression> kept = Lists.map(conditions, condition -> derived(condition, input, stored));
        if (!columns.containsAll(Reads.of(Lists.join(values, kept)))) {
            return Optional.empty();
        }
        Scan scan = new Scan(
                view.id(),
                view.version(),
                view.name(),
                Lists.map(view.placement().fragments(), Fragment::number),
                columns,
                Lists.map(view.columns(), ColumnDefinition::id),
                Optional.empty(),
                Optional.empty());
        return Optional.of(new Project(Conditions.filter(scan, kept), project.columns(), values));
    }

    /** The value with every part that the view holds replaced by the view's column. */
    private Expression derived(Expression value, Signatures.Signature input, Map<Integer, Column> stored) {
        Column column = stored.get(signatures.of(value, input));
        return column != null && column.type().equals(value.type())
                ? column
                : value instanceof Call
                        ? value.map(Mapping.ofExpressions(operand -> derived(operand, input, stored)))
                        : value;
    }
}
