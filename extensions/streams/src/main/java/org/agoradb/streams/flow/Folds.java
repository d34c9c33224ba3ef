package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.agoradb.core.error.Problem;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Some measures that take the same rows. Their states go together, as one list. */
final class Folds {
    /** Stands for NULL where that is a value like any other. No text can hold this character. */
    private static final String NULL = "\0";

    private final List<Fold> folds;
    private final List<Term> filters;
    private final Cells results;

    private record Simple(
            Term lift,
            BinaryOperator<Object> merging,
            Function<Object, @Nullable Object> finishing,
            @Nullable Object ofNone)
            implements Fold {
        Simple(Term lift, BinaryOperator<Object> merging) {
            this(lift, merging, state -> state, null);
        }

        @Override
        public @Nullable Object step(@Nullable Object state) {
            Object value = lift.get();
            return value == null ? state : state == null ? value : merging.apply(state, value);
        }

        @Override
        public Object merge(Object earlier, Object later) {
            return merging.apply(earlier, later);
        }

        @Override
        public @Nullable Object finish(@Nullable Object state) {
            return state == null ? ofNone : finishing.apply(state);
        }
    }

    Folds(List<Measure> measures, Terms terms) {
        folds = measures.stream().map(measure -> fold(measure, terms)).toList();
        filters = measures.stream().map(measure -> terms.of(measure.filter())).toList();
        results = terms.cells(measures.stream().map(Measure::column).toList());
    }

    int size() {
        return folds.size();
    }

    List<@Nullable Object> start() {
        return new ArrayList<>(Collections.nCopies(folds.size(), null));
    }

    /** Takes the present row in. */
    void step(List<@Nullable Object> states) {
        for (int i = 0; i < folds.size(); i++) {
            step(states, i);
        }
    }

    void step(List<@Nullable Object> states, int measure) {
        if (counts(measure)) {
            states.set(measure, folds.get(measure).step(states.get(measure)));
        }
    }

    /** Whether a measure's filter lets the present row through. */
    boolean counts(int measure) {
        return filters.get(measure).holds();
    }

    List<@Nullable Object> merge(List<@Nullable Object> earlier, List<@Nullable Object> later) {
        List<@Nullable Object> both = new ArrayList<>(folds.size());
        for (int i = 0; i < folds.size(); i++) {
            Object one = earlier.get(i);
            Object other = later.get(i);
            both.add(one == null ? other : other == null ? one : folds.get(i).merge(one, other));
        }
        return both;
    }

    /** Sets the measures' columns. */
    void finish(List<@Nullable Object> states) {
        List<@Nullable Object> values = new ArrayList<>(folds.size());
        for (int i = 0; i < folds.size(); i++) {
            values.add(folds.get(i).finish(states.get(i)));
        }
        results.load(values);
    }

    private static Fold fold(Measure measure, Terms terms) {
        String name = Ascii.toLowerCase(measure.function().name());
        if (!measure.order().isEmpty()) {
            throw Problem.NOT_CONTINUOUS.with(
                    measure.function().invokes() || measure.function() == SetFunction.STRING_AGG
                            ? "ORDER BY within an aggregate"
                            : name + "()");
        } else if (measure.function() == SetFunction.INVOKE) {
            return terms.guests()
                    .aggregate(
                            Routine.leading(measure.arguments()), terms.tuple(Routine.arguments(measure.arguments())));
        }
        List<Term> in = measure.arguments().stream().map(terms::of).toList();
        Term value = in.isEmpty() ? () -> true : in.get(0);
        Term present = () -> requireNonNullElse(value.get(), NULL);
        Function<Object, @Nullable Object> shown = state -> state.equals(NULL) ? null : state;
        return switch (measure.function()) {
            case COUNT ->
                new Simple(
                        () -> in.size() > 1 || value.get() != null ? (Object) 1L : null,
                        (one, other) -> (Long) one + (Long) other,
                        state -> state,
                        0L);
            case SUM -> sum(value, measure.column().type());
            case MIN, BOOL_AND -> new Simple(value, (one, other) -> Values.compare(one, other) <= 0 ? one : other);
            case MAX, BOOL_OR -> new Simple(value, (one, other) -> Values.compare(one, other) >= 0 ? one : other);
            case BIT_AND -> new Simple(value, (one, other) -> (Long) one & (Long) other);
            case BIT_OR -> new Simple(value, (one, other) -> (Long) one | (Long) other);
            case BIT_XOR -> new Simple(value, (one, other) -> (Long) one ^ (Long) other);
            case FIRST_VALUE -> new Simple(present, (one, other) -> one, shown, null);
            case LAST_VALUE -> new Simple(present, (one, other) -> other, shown, null);
            case STRING_AGG -> concatenation(value, measure.arguments().get(1));
            case VAR_POP,
                    VAR_SAMP,
                    STDDEV_POP,
                    STDDEV_SAMP,
                    CORR,
                    COVAR_POP,
                    COVAR_SAMP,
                    REGR_AVGX,
                    REGR_AVGY,
                    REGR_COUNT,
                    REGR_INTERCEPT,
                    REGR_R2,
                    REGR_SLOPE,
                    REGR_SXX,
                    REGR_SXY,
                    REGR_SYY ->
                new Simple(
                        () -> value.get() instanceof Double y
                                        && in.get(in.size() - 1).get() instanceof Double x
                                ? Moments.of(y, x).packed()
                                : null,
                        (one, other) -> Moments.in(one).plus(Moments.in(other)).packed(),
                        state -> Moments.in(state).value(measure.function()),
                        measure.function() == SetFunction.REGR_COUNT ? (Object) 0L : null);
            default -> throw Problem.NOT_CONTINUOUS.with(name + "()");
        };
    }

    private static Fold sum(Term value, SqlType type) {
        Function<Object, @Nullable Object> fitted = state -> Casts.cast(state, type);
        if (type.isDecimal()) {
            return new Simple(
                    () -> value.get() instanceof Number number ? Values.exact(number) : null,
                    (one, other) -> ((BigDecimal) one).add((BigDecimal) other),
                    fitted,
                    null);
        } else if (type.isInteger()) {
            return new Simple(value, (one, other) -> Math.addExact((Long) one, (Long) other));
        }
        SqlType wide = type.isFloat() ? SqlType.DOUBLE : type;
        return new Simple(
                value,
                (one, other) -> requireNonNull(Evaluator.apply(ScalarFunction.ADD, wide, Arrays.asList(one, other))),
                fitted,
                null);
    }

    /** Bytes are joined without being copied. */
    private static Fold concatenation(Term value, Expression separator) {
        if (!(separator instanceof Literal literal)) {
            throw Problem.NOT_CONTINUOUS.with("string_agg() with a separator that varies");
        }
        ByteString between = ByteString.copyFromUtf8((String) requireNonNullElse(literal.value(), ""));
        return new Simple(
                () -> value.get() instanceof String text ? ByteString.copyFromUtf8(text) : null,
                (one, other) -> ((ByteString) one).concat(between).concat((ByteString) other),
                state -> ((ByteString) state).toStringUtf8(),
                null);
    }
}
