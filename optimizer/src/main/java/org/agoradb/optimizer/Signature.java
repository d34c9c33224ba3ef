package org.agoradb.optimizer;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/**
 * What a statement takes and gives, as far as can be told without running it.
 *
 * @param parameters {@code UNKNOWN} for one whose place takes any type
 * @param columns empty for a statement that is neither a query nor a write with {@code RETURNING}
 */
public record Signature(List<SqlType> parameters, List<Column> columns) {
    static Signature of(Statement statement, int count, Context context) {
        if (!(statement instanceof Selection
                || statement instanceof Statement.Watch
                || statement instanceof Statement.Write)) {
            return new Signature(Collections.nCopies(count, SqlType.UNKNOWN), List.of());
        }
        List<@Nullable Object> nulls = Collections.nCopies(count, null);
        try {
            return of(statement, count, new Compilation(context, nulls, Binding.Purpose.DESCRIBE));
        } catch (AgoraException e) {
            // Some places need a parameter's value. With NULLs it either has a plan, or fails where the mistake is.
            return of(statement, count, new Compilation(context, nulls));
        }
    }

    private static Signature of(Statement statement, int count, Compilation compilation) {
        Command command = compilation.command(statement);
        Command whole = command instanceof Command.Numbered numbered
                ? numbered.startingAt().apply(0)
                : command;
        Map<Integer, SqlType> types = new HashMap<>(compilation.binding().constantParameters());
        if ((whole instanceof Change change ? change.source() : whole) instanceof Query query) {
            query.pushed().tasks().forEach(task -> note(task.plan(), types));
        } else if (whole instanceof Command.Watch watch) {
            note(watch.plan(), types);
        }
        return new Signature(
                IntStream.range(0, count)
                        .mapToObj(index -> types.getOrDefault(index, SqlType.UNKNOWN))
                        .toList(),
                whole instanceof Change change
                        ? change.returning()
                        : whole instanceof Command.Watch watch ? watch.columns() : ((Query) whole).columns());
    }

    private static void note(Operator plan, Map<Integer, SqlType> types) {
        plan.all(Operator.class).stream()
                .flatMap(operator -> operator.expressions().stream())
                .forEach(expression -> note(expression, types));
    }

    private static void note(Expression expression, Map<Integer, SqlType> types) {
        boolean converts = expression.is(ScalarFunction.CAST) || expression.is(ScalarFunction.ASSIGN);
        if (converts && !expression.type().is(SqlType.Kind.UNKNOWN)) {
            index(expression.operands().get(0)).ifPresent(index -> types.putIfAbsent(index, expression.type()));
        }
        expression.operands().forEach(operand -> note(operand, types));
    }

    private static Optional<Integer> index(Expression untyped) {
        if (untyped.is(ScalarFunction.CAST) && untyped.type().is(SqlType.Kind.UNKNOWN)) {
            return index(untyped.operands().get(0));
        }
        return untyped.is(ScalarFunction.PARAMETER)
                        && untyped.operands().get(0) instanceof Literal literal
                        && literal.value() instanceof Long number
                ? Optional.of(number.intValue())
                : Optional.empty();
    }
}
