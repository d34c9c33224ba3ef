package org.agoradb.optimizer.change;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.Ranking;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Statement;

/** Plans {@code ON CONFLICT} as a join of the proposed rows with the table's, on a key. */
final class Conflicts {
    private final Binding binding;
    private final Target target;
    private final Statement.OnConflict clause;

    Conflicts(Binding binding, Target target, Statement.OnConflict clause) {
        this.binding = binding;
        this.target = target;
        this.clause = clause;
    }

    Operator resolve(Operator proposed, Scope scope) {
        List<IndexDefinition> keys = keys();
        if (clause.update().isPresent()) {
            return updating(proposed, keys.get(0), clause.update().get(), scope);
        }
        Operator rows = proposed;
        for (IndexDefinition key : keys) {
            rows = joined(Join.Kind.ANTI, rows, proposed, target.read(), key);
        }
        for (IndexDefinition key : keys) {
            List<Column> columns = of(key, proposed.columns());
            rows = new Ranking(binding.ids())
                    .firstOfEach(
                            rows,
                            columns,
                            List.of(),
                            Conditions.or(
                                    Lists.map(columns, column -> Conditions.test(ScalarFunction.IS_NULL, column))));
        }
        return target.affected(rows, List.of(), proposed.columns(), true, scope, Scope.Sources.NONE);
    }

    private List<IndexDefinition> keys() {
        List<IndexDefinition> unique = target.table().indexes().stream()
                .filter(IndexDefinition::isUnique)
                .toList();
        if (clause.columns().isEmpty() && clause.constraint().isEmpty()) {
            if (clause.update().isPresent()) {
                throw Problem.SYNTAX.with("ON CONFLICT DO UPDATE requires the key's columns or its constraint's name");
            }
            return unique;
        }
        Set<Integer> columns = Set.copyOf(Lists.map(target.named(clause.columns()), ColumnDefinition::id));
        return List.of(unique.stream()
                .filter(key -> clause.constraint()
                        .map(key.name()::equals)
                        .orElse(Set.copyOf(key.columns()).equals(columns)))
                .findFirst()
                .orElseThrow(() -> Problem.BAD_COLUMN_REFERENCE.with(
                        "there is no unique constraint matching the ON CONFLICT specification")));
    }

    private Operator updating(Operator proposed, IndexDefinition key, Statement.Update update, Scope scope) {
        Target.Existing existing = target.read();
        ExpressionBinder expressions = new ExpressionBinder(
                binding, scope.inner(existing.sources().and(Scope.Sources.of("excluded", proposed.columns()))));
        Expression isNew =
                Conditions.test(ScalarFunction.IS_NULL, existing.address().get(1));
        List<Expression> wanted = update
                .where()
                .map(where -> Conditions.or(
                        List.of(isNew, target.readable(expressions.in("WHERE").condition(where), existing.values()))))
                .stream()
                .toList();
        List<Expression> updated = target.assigned(existing.values(), update.assignments(), expressions);
        List<Call> values = IntStream.range(0, updated.size())
                .mapToObj(i -> new Call(
                        ScalarFunction.CASE,
                        updated.get(i).type(),
                        isNew,
                        proposed.columns().get(i),
                        updated.get(i)))
                .toList();
        return target.affected(
                Conditions.filter(joined(Join.Kind.LEFT, proposed, proposed, existing, key), wanted),
                existing.address(),
                values,
                true,
                scope,
                Scope.Sources.NONE);
    }

    /** Keys that are known already are also listed for the table, so that it looks them up. */
    private Operator joined(
            Join.Kind kind, Operator rows, Operator proposed, Target.Existing existing, IndexDefinition key) {
        List<Expression> conditions = new ArrayList<>();
        for (int position : Lists.map(key.columns(), target.table()::position)) {
            Expression stored = target.readable(existing.values().get(position), existing.values());
            conditions.add(
                    Conditions.test(ScalarFunction.EQUAL, proposed.columns().get(position), stored));
            if (proposed instanceof Constants known) {
                conditions.add(new Call(
                        ScalarFunction.IN,
                        SqlType.BOOLEAN,
                        Lists.join(
                                List.of(stored),
                                Lists.map(known.rows(), row -> new Literal(stored.type(), row.get(position))))));
            }
        }
        return new Join(kind, rows, existing.scan(), Conditions.and(conditions));
    }

    private List<Column> of(IndexDefinition key, List<Column> row) {
        return Lists.map(key.columns(), id -> row.get(target.table().position(id)));
    }
}
