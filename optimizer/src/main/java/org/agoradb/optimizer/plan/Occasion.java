package org.agoradb.optimizer.plan;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.optimizer.rewrite.Folding;

/** One run of a prepared statement: the parameters and the time that its plans have left open. */
public record Occasion(List<Literal> parameters, Instant now) {
    static boolean isOpen(Expression expression) {
        return expression.contains(part -> part.is(ScalarFunction.PARAMETER) || part.is(ScalarFunction.NOW));
    }

    static boolean isOpen(Operator plan) {
        return plan.all(Operator.class).stream()
                .flatMap(operator -> operator.expressions().stream())
                .anyMatch(Occasion::isOpen);
    }

    /** Fills in an operator's own expressions. It fails if a parameter is no value of the type that it must take. */
    Operator fill(Operator operator) {
        return operator.map(Mapping.ofExpressions(expression ->
                isOpen(expression) ? new Folding(Optional.of(now)).simplify(substituted(expression)) : expression));
    }

    private Expression substituted(Expression expression) {
        if (expression.is(ScalarFunction.PARAMETER)) {
            Literal index = (Literal) expression.operands().get(0);
            return parameters.get(((Long) requireNonNull(index.value())).intValue());
        }
        Expression mapped = expression.map(Mapping.ofExpressions(this::substituted));
        boolean converts = (expression.is(ScalarFunction.CAST) || expression.is(ScalarFunction.ASSIGN))
                && expression.operands().get(0).is(ScalarFunction.PARAMETER);
        return converts ? Folding.valueOf(Folding.TIMELESS.simplify(mapped), "a parameter") : mapped;
    }
}
