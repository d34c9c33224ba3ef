package org.agoradb.core.plan;

import java.util.List;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** A typed computation over one row. Every conversion in it is an explicit cast. */
public sealed interface Expression permits Column, Expression.Literal, Expression.Call, Expression.Subquery {
    SqlType type();

    /** The expressions directly beneath it. */
    default List<Expression> operands() {
        return List.of();
    }

    /** A copy with its direct parts replaced. */
    Expression map(Mapping mapping);

    default boolean is(ScalarFunction function) {
        return this instanceof Call call && call.function() == function;
    }

    /** Whether it, or any expression beneath it outside a subquery's plan, passes the test. */
    default boolean contains(Predicate<Expression> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expression operand : operands()) {
            if (operand.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it may be copied, moved or dropped freely: it holds no subquery and no volatile function. */
    default boolean isPure() {
        return !contains(part -> part instanceof Subquery
                || (part instanceof Call call && call.function().isVolatile()));
    }

    record Literal(SqlType type, @Nullable Object value) implements Expression {
        public static final Literal TRUE = new Literal(SqlType.BOOLEAN, true);
        public static final Literal FALSE = new Literal(SqlType.BOOLEAN, false);

        public static Literal of(long value) {
            return new Literal(Values.typeOf(value), value);
        }

        public static Literal of(String text) {
            return new Literal(SqlType.TEXT, text);
        }

        public static Literal nullOf(SqlType type) {
            return new Literal(type, null);
        }

        @Override
        public Expression map(Mapping mapping) {
            return this;
        }
    }

    record Call(ScalarFunction function, SqlType type, List<Expression> operands) implements Expression {
        public Call(ScalarFunction function, SqlType type, Expression... operands) {
            this(function, type, List.of(operands));
        }

        /** A value of any type that, once it is asked for, is this error. */
        public static Call failing(AgoraException error, SqlType type) {
            return new Call(ScalarFunction.FAIL, type, Literal.of(error.sqlState()), Literal.of(error.getMessage()));
        }

        public Expression operand(int position) {
            return operands.get(position);
        }

        @Override
        public Expression map(Mapping mapping) {
            return new Call(function, type, mapping.expressions(operands));
        }
    }

    /**
     * A query inside an expression.
     *
     * @param results the plan's columns that give the value, or that the operands are compared with
     * @param comparison for {@code ANY}, how the operands are compared; {@code ALL} is a negated {@code ANY}
     */
    record Subquery(
            Kind kind, Operator plan, List<Column> results, List<Expression> operands, ScalarFunction comparison)
            implements Expression {
        public enum Kind {
            SCALAR,
            EXISTS,
            ANY
        }

        public static Subquery scalar(Operator plan, Column result) {
            return new Subquery(Kind.SCALAR, plan, List.of(result), List.of(), ScalarFunction.EQUAL);
        }

        public static Subquery exists(Operator plan) {
            return new Subquery(Kind.EXISTS, plan, List.of(), List.of(), ScalarFunction.EQUAL);
        }

        @Override
        public SqlType type() {
            return kind == Kind.SCALAR ? results.get(0).type() : SqlType.BOOLEAN;
        }

        @Override
        public Expression map(Mapping mapping) {
            return new Subquery(
                    kind, mapping.input(plan), mapping.columns(results), mapping.expressions(operands), comparison);
        }
    }
}
