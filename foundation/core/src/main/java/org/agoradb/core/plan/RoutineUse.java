package org.agoradb.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Emission;
import org.agoradb.core.plan.Operator.Window;

/** One place in a plan that calls a user's function. */
public record RoutineUse(Operator operator, Routine routine) {

    public static List<RoutineUse> in(Operator plan) {
        List<RoutineUse> uses = new ArrayList<>();
        plan.forEach(operator -> {
            Consumer<List<Expression>> found =
                    operands -> uses.add(new RoutineUse(operator, Routine.leading(operands)));
            if (operator instanceof Emission emission) {
                found.accept(emission.operands());
            }
            measures(operator).stream()
                    .filter(measure -> measure.function().invokes())
                    .map(Measure::arguments)
                    .forEach(found);
            operator.expressions().forEach(expression -> find(expression, found));
        });
        return uses;
    }

    /** Whether an expression calls one, outside its subqueries. */
    public static boolean isIn(Expression expression) {
        return expression.contains(part -> part.is(ScalarFunction.INVOKE));
    }

    /** The operator with another routine, or the same, in each of its own calls. */
    public static Operator replaced(Operator operator, UnaryOperator<Routine> change) {
        UnaryOperator<List<Expression>> renewed =
                operands -> change.apply(Routine.leading(operands)).before(Routine.arguments(operands));
        Operator mapped = operator.map(Mapping.ofExpressions(expression -> replaced(expression, renewed)));
        List<Measure> measures = measures(mapped).stream()
                .map(measure -> measure.function().invokes()
                        ? new Measure(
                                measure.column(),
                                measure.function(),
                                renewed.apply(measure.arguments()),
                                measure.distinct(),
                                measure.filter(),
                                measure.order())
                        : measure)
                .toList();
        if (mapped instanceof Aggregate aggregate) {
            return new Aggregate(aggregate.input(), aggregate.keys(), aggregate.groupingSets(), measures);
        } else if (mapped instanceof Window window) {
            return new Window(window.input(), window.partition(), window.order(), window.frame(), measures);
        }
        return mapped instanceof Emission emission
                ? new Emission(emission.columns(), renewed.apply(emission.operands()))
                : mapped;
    }

    private static Expression replaced(Expression expression, UnaryOperator<List<Expression>> renewed) {
        Expression mapped = expression.map(Mapping.ofExpressions(operand -> replaced(operand, renewed)));
        return mapped.is(ScalarFunction.INVOKE)
                ? new Call(ScalarFunction.INVOKE, mapped.type(), renewed.apply(mapped.operands()))
                : mapped;
    }

    private static void find(Expression expression, Consumer<List<Expression>> found) {
        if (expression.is(ScalarFunction.INVOKE)) {
            found.accept(expression.operands());
        }
        expression.operands().forEach(operand -> find(operand, found));
    }

    private static List<Measure> measures(Operator operator) {
        if (operator instanceof Aggregate aggregate) {
            return aggregate.measures();
        }
        return operator instanceof Window window ? window.measures() : List.of();
    }
}
