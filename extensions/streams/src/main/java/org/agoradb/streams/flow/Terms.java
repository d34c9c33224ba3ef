package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Compiles one station's expressions. */
final class Terms {
    private final Map<Column, Term.Cell> cells = new HashMap<>();
    private final Guests guests;
    private final Function<Expression.Subquery, Term> subqueries;

    Terms(Guests guests, Function<Expression.Subquery, Term> subqueries) {
        this.guests = guests;
        this.subqueries = subqueries;
    }

    Guests guests() {
        return guests;
    }

    Term.Cell cell(Column column) {
        return cells.computeIfAbsent(column, unused -> new Term.Cell());
    }

    Cells cells(List<Column> columns) {
        return new Cells(columns.stream().map(this::cell).toList());
    }

    Tuple tuple(List<? extends Expression> expressions) {
        return new Tuple(all(expressions));
    }

    private List<Term> all(List<? extends Expression> expressions) {
        return expressions.stream().map(this::of).toList();
    }

    /** Sets each column to its value, and goes on. */
    Runnable assigning(List<Column> columns, List<Expression> values, Runnable next) {
        int[] computed = IntStream.range(0, columns.size())
                .filter(i -> !columns.get(i).equals(values.get(i)))
                .toArray();
        Term.Cell[] targets =
                IntStream.of(computed).mapToObj(i -> cell(columns.get(i))).toArray(Term.Cell[]::new);
        Term[] terms = IntStream.of(computed).mapToObj(i -> of(values.get(i))).toArray(Term[]::new);
        return computed.length == 0
                ? next
                : () -> {
                    for (int i = 0; i < terms.length; i++) {
                        targets[i].value = terms[i].get();
                    }
                    next.run();
                };
    }

    Runnable filtering(Expression condition, Runnable next) {
        Term test = of(condition);
        return () -> {
            if (test.holds()) {
                next.run();
            }
        };
    }

    /** Orders rows that have these columns. */
    static Comparator<List<@Nullable Object>> ordering(List<SortKey> keys, List<Column> columns) {
        int[] positions =
                keys.stream().mapToInt(key -> columns.indexOf(key.column())).toArray();
        return (one, other) -> {
            int order = 0;
            for (int i = 0; i < positions.length && order == 0; i++) {
                order = compare(keys.get(i), one.get(positions[i]), other.get(positions[i]));
            }
            return order;
        };
    }

    private static int compare(SortKey key, @Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one == null, other == null) * (key.nullsFirst() ? -1 : 1);
        }
        return key.descending() ? Values.compare(other, one) : Values.compare(one, other);
    }

    Term of(Expression expression) {
        if (expression instanceof Column column) {
            return cell(column);
        } else if (expression instanceof Literal literal) {
            return literal::value;
        } else if (expression instanceof Expression.Subquery subquery) {
            return subqueries.apply(subquery);
        }
        Call call = (Call) expression;
        if (call.is(ScalarFunction.INVOKE)) {
            return guests.scalar(Routine.leading(call.operands()), tuple(Routine.arguments(call.operands())));
        }
        List<Term> in = all(call.operands());
        return switch (call.function()) {
            case AND -> connective(in, false);
            case OR -> connective(in, true);
            case CASE -> choice(in, Term::holds);
            case CASE_OF ->
                () -> {
                    Object subject = in.get(0).get();
                    return choice(
                                    in.subList(1, in.size()),
                                    when -> Boolean.TRUE.equals(compare(ScalarFunction.EQUAL, subject, when.get())))
                            .get();
                };
            case COALESCE -> () -> first(in);
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                () -> compare(call.function(), in.get(0).get(), in.get(1).get());
            case DATE_BIN ->
                isConstant(call.operand(0)) && isConstant(call.operand(2))
                        ? binned(applied(call, in), in.get(0), in.get(1))
                        : applied(call, in);
            default -> applied(call, in);
        };
    }

    static @Nullable Boolean compare(ScalarFunction comparison, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        int order = Values.compare(left, right);
        return switch (comparison) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            default -> order >= 0;
        };
    }

    static boolean isConstant(Expression expression) {
        return expression instanceof Literal literal && literal.value() != null;
    }

    private static Term applied(Call call, List<Term> in) {
        Function<List<@Nullable Object>, @Nullable Object> function = Scalars.of(call);
        Tuple operands = new Tuple(in);
        return call.type().isPointInTime() ? remembering(function, operands) : () -> function.apply(operands.read());
    }

    /** One event after another asks for the same window's end. */
    private static Term remembering(Function<List<@Nullable Object>, @Nullable Object> function, Tuple operands) {
        return new Term() {
            private @Nullable List<@Nullable Object> asked;
            private @Nullable Object answer;

            @Override
            public @Nullable Object get() {
                List<@Nullable Object> values = operands.read();
                if (!values.equals(asked)) {
                    answer = function.apply(values);
                    asked = values;
                }
                return answer;
            }
        };
    }

    /** One event after another falls in the same window. */
    private static Term binned(Term bin, Term stride, Term time) {
        return new Term() {
            private @Nullable Object start;
            private long from;
            private long to;

            @Override
            public @Nullable Object get() {
                Object moment = time.get();
                if (moment == null) {
                    return null;
                }
                long micros = Micros.of(Values.timestamp(moment));
                if (micros < from || micros >= to) {
                    start = requireNonNull(bin.get());
                    from = Micros.of(Values.timestamp(start));
                    to = LongMath.saturatedAdd(
                            from,
                            ((Interval) requireNonNull(stride.get()))
                                    .nominalMicros()
                                    .longValue());
                }
                return start;
            }
        };
    }

    /** {@code decisive} is the value of one operand that settles it. */
    private static Term connective(List<Term> operands, boolean decisive) {
        return () -> {
            Boolean result = !decisive;
            for (Term operand : operands) {
                Object value = operand.get();
                if (value == null) {
                    result = null;
                } else if (value.equals(decisive)) {
                    return decisive;
                }
            }
            return result;
        };
    }

    private static Term choice(List<Term> pairsThenOtherwise, Predicate<Term> chosen) {
        return () -> {
            for (int i = 0; i + 1 < pairsThenOtherwise.size(); i += 2) {
                if (chosen.test(pairsThenOtherwise.get(i))) {
                    return pairsThenOtherwise.get(i + 1).get();
                }
            }
            return pairsThenOtherwise.get(pairsThenOtherwise.size() - 1).get();
        };
    }

    private static @Nullable Object first(List<Term> operands) {
        for (Term operand : operands) {
            Object value = operand.get();
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}
