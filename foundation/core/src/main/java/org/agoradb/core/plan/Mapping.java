package org.agoradb.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Replaces the direct parts of an operator or expression. Each kind of part is left alone unless overridden. */
public interface Mapping {
    static Mapping ofInputs(UnaryOperator<Operator> change) {
        return new Mapping() {
            @Override
            public Operator input(Operator input) {
                return change.apply(input);
            }
        };
    }

    static Mapping ofExpressions(UnaryOperator<Expression> change) {
        return new Mapping() {
            @Override
            public Expression expression(Expression expression) {
                return change.apply(expression);
            }
        };
    }

    /** An operator's input, or a subquery's plan. */
    default Operator input(Operator input) {
        return input;
    }

    default Expression expression(Expression expression) {
        return expression;
    }

    /** A column that is defined or named outside an expression. */
    default Column column(Column column) {
        return column;
    }

    default List<Expression> expressions(List<Expression> expressions) {
        List<Expression> mapped = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            mapped.add(expression(expression));
        }
        return mapped;
    }

    default List<Column> columns(List<Column> columns) {
        return columns.stream().map(this::column).toList();
    }
}
