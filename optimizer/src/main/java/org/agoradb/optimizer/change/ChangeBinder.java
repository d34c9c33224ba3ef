package org.agoradb.optimizer.change;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.FromBinder;
import org.agoradb.optimizer.bind.QueryBinder;
import org.agoradb.optimizer.bind.Ranking;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** Makes the command for one {@code INSERT}, {@code UPDATE} or {@code DELETE}. */
public final class ChangeBinder {
    private final Binding binding;
    private final Planner planner;
    private final Statement.Write write;
    private final Target target;

    public ChangeBinder(Binding binding, Planner planner, Statement.Write write) {
        this.binding = binding;
        this.planner = planner;
        this.write = write;
        target = new Target(binding, write);
        boolean appends = target.table().events().isPresent()
                && write.action() instanceof Statement.Insert insert
                && insert.onConflict().isEmpty()
                && write.returning().isEmpty();
        if (!appends) {
            target.table()
                    .requireNative(target.table().events().isPresent() ? "written but by a plain INSERT" : "written");
        }
        if (target.table().materialization().isPresent()) {
            throw Problem.WRONG_OBJECT_TYPE
                    .with(target.table().name().name(), "a table")
                    .hint("A materialized view changes only by REFRESH MATERIALIZED VIEW.");
        }
    }

    /** The {@code DELETE} of all a table's rows. */
    public static Change deleteAll(Binding binding, Planner planner, Expr.Name table) {
        Statement.Write write = new Statement.Write(
                List.of(), table, table.last(), new Statement.Delete(List.of(), Optional.empty()), List.of());
        return (Change) new ChangeBinder(binding, planner, write).bind(List.of());
    }

    /** {@code batch} holds the parameters for each time that an insert's {@code VALUES} are repeated; empty for once. */
    public Command bind(List<? extends List<? extends @Nullable Object>> batch) {
        if (write.action() instanceof Statement.Insert insert) {
            // Binding the first row alone finds whatever is wrong with the statement itself.
            if (batch.size() > 1
                    && bind(batch.subList(0, 1)) instanceof Change first
                    && ReadyRows.are(batch, insert, target)) {
                return new Change(
                        first.table(), false, true, new RowSource.Known(Lists.map(batch, EncodedRow::of)), List.of());
            }
            Supplier<NewRows> rows = () -> new NewRows(binding, target, insert, batch);
            NewRows trial = rows.get();
            Operator plan = scoped(scope -> inserted(insert, trial.plan(scope, 0), scope));
            if (!trial.takesNumbers()) {
                return change(
                        plan,
                        insert.onConflict()
                                .flatMap(Statement.OnConflict::update)
                                .isPresent(),
                        true);
            }
            return new Command.Numbered(
                    target.table(),
                    count(scoped(scope -> rows.get().plan(scope, 0))),
                    first -> change(
                            scoped(scope -> inserted(insert, rows.get().plan(scope, first), scope)),
                            insert.onConflict()
                                    .flatMap(Statement.OnConflict::update)
                                    .isPresent(),
                            true));
        }
        Draft draft = draft();
        return draft.completion().apply(planner.source(draft.rows()));
    }

    /** A change whose rows have yet to be planned. */
    public record Draft(Operator rows, Function<RowSource, Change> completion) {}

    /** Of an update or a delete. */
    public Draft draft() {
        if (write.action() instanceof Statement.Update update) {
            return draft(
                    scoped(scope -> changed(scope, update.from(), update.where(), Optional.of(update.assignments()))),
                    true,
                    true);
        }
        Statement.Delete delete = (Statement.Delete) write.action();
        target.require(Privilege.DELETE, List.of());
        return draft(scoped(scope -> changed(scope, delete.using(), delete.where(), Optional.empty())), true, false);
    }

    private Operator scoped(Function<Scope, Operator> body) {
        return new QueryBinder(binding).with(write.with(), Scope.root(), body);
    }

    private Change change(Operator plan, boolean deletes, boolean inserts) {
        return draft(plan, deletes, inserts).completion().apply(planner.source(plan));
    }

    private Draft draft(Operator plan, boolean deletes, boolean inserts) {
        TableDefinition table = target.table();
        if (inserts) {
            planner.requireStorable(plan, table);
        }
        int returned = (deletes ? 2 : 0) + (inserts ? table.columns().size() : 0);
        List<Column> returning =
                List.copyOf(plan.columns().subList(returned, plan.columns().size()));
        return new Draft(plan, source -> new Change(table, deletes, inserts, source, returning));
    }

    private RowSource count(Operator rows) {
        Column count = binding.ids().column("count", SqlType.BIGINT);
        return planner.source(planner.constants(rows)
                .<Operator>map(known -> new Constants(
                        List.of(count), List.of(List.of((long) known.rows().size()))))
                .orElseGet(() -> new Aggregate(rows, List.of(), List.of(new Measure(count, SetFunction.COUNT)))));
    }

    private Operator inserted(Statement.Insert insert, Operator rows, Scope scope) {
        if (insert.onConflict().isEmpty()) {
            return target.affected(rows, List.of(), rows.columns(), true, scope, Scope.Sources.NONE);
        }
        Statement.OnConflict clause = insert.onConflict().get();
        Operator checked = target.checked(rows);
        Operator proposed =
                planner.constants(checked).<Operator>map(known -> known).orElse(checked);
        return clause.place().blame(() -> new Conflicts(binding, target, clause).resolve(proposed, scope));
    }

    private Operator changed(
            Scope outer, List<From> others, Optional<Expr> where, Optional<List<Statement.Assignment>> assignments) {
        Target.Existing existing = target.read();
        FromBinder.Input joined = new FromBinder(binding, outer).product(FromBinder.Input.NONE, others);
        ExpressionBinder expressions =
                new ExpressionBinder(binding, outer.inner(existing.sources().and(joined.sources())));
        Operator candidates = others.isEmpty()
                ? existing.scan()
                : new Join(Join.Kind.INNER, existing.scan(), joined.plan(), Literal.TRUE);
        Operator rows = Conditions.filter(
                candidates,
                where
                        .map(expressions.in("WHERE")::condition)
                        .map(condition -> target.readable(condition, existing.values()))
                        .stream()
                        .toList());
        if (!others.isEmpty()) {
            // A row that matches several times changes once.
            rows = new Ranking(binding.ids()).firstOfEach(rows, existing.address(), List.of(), Literal.FALSE);
        }
        List<? extends Expression> values = assignments.isPresent()
                ? target.assigned(existing.values(), assignments.get(), expressions)
                : existing.values();
        return target.affected(rows, existing.address(), values, assignments.isPresent(), outer, joined.sources());
    }
}
