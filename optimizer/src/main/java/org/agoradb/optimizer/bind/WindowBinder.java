package org.agoradb.optimizer.bind;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.FromBinder.Input;
import org.agoradb.optimizer.bind.Scope.Sources;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;
import org.agoradb.optimizer.syntax.Limit;
import org.jspecify.annotations.Nullable;

/** Binds a window function in {@code FROM}, which gives its input's rows with the bounds of their windows. */
final class WindowBinder {
    private static final int MOST_DAYS = 36_600;
    private static final BigInteger LONGEST_SPAN = new Interval(0, MOST_DAYS, 0).nominalMicros();

    private final Binding binding;
    private final From.Windowed call;
    private final Input input;
    private final ExpressionBinder constants;

    WindowBinder(Binding binding, From.Windowed call, Input input) {
        this.binding = binding;
        this.call = call;
        this.input = input;
        constants = new ExpressionBinder(binding, Scope.root()).in(call.kind().name());
    }

    Input bind() {
        Column time = column(call.time());
        if (!time.type().is(SqlType.Kind.TIMESTAMP) && !time.type().is(SqlType.Kind.TIMESTAMPTZ)) {
            throw call.time()
                    .place()
                    .mark(Problem.TYPE_MISMATCH.with(
                            call.kind() + " needs a timestamp, and \"" + time.name() + "\" is of type " + time.type()));
        }
        SqlType moment = time.type().is(SqlType.Kind.TIMESTAMP) ? SqlType.TIMESTAMP : SqlType.TIMESTAMPTZ;
        List<Column> added = new ArrayList<>(List.of(
                binding.ids().column("window_start", moment), binding.ids().column("window_end", moment)));
        if (call.kind() == From.WindowKind.COUNTED || call.kind() == From.WindowKind.BREAK) {
            added.add(binding.ids().column("window_id", SqlType.BIGINT));
        }
        Operator plan = switch (call.kind()) {
            case TUMBLE -> fixed(time, 1, added);
            case HOP -> fixed(time, 2, added);
            case SESSION ->
                segmented(
                        Segmentation.Kind.SESSION,
                        time,
                        interval(span(arguments(1, 1).get(0))),
                        added);
            case COUNTED ->
                segmented(Segmentation.Kind.COUNTED, time, count(arguments(1, 1).get(0)), added);
            case BREAK ->
                segmented(
                        Segmentation.Kind.BREAK,
                        time,
                        column((Expr.Name) call.arguments().get(0)),
                        added);
        };
        return new Input(
                plan,
                Sources.of(
                        input.sources().qualified().get(0).alias(),
                        Lists.join(input.plan().columns(), added)));
    }

    /** The arguments are the slide if it hops, the size, and perhaps how far the windows are shifted. */
    private Operator fixed(Column time, int spans, List<Column> added) {
        List<Expr> arguments = arguments(spans, spans + 1);
        if (!call.partition().isEmpty()) {
            throw Problem.NOT_SUPPORTED
                    .with("PARTITION BY in " + call.kind())
                    .hint("Its windows are the same for every key. Name the key in GROUP BY.");
        }
        long slide = span(arguments.get(0));
        long size = span(arguments.get(spans - 1));
        if (size % slide != 0) {
            throw Problem.BAD_ARGUMENT
                    .with("the size of a hopping window must be a multiple of its slide")
                    .hint("The slide comes first.");
        }
        Limit.HOPS.check((double) size / slide);
        SqlType moment = added.get(0).type();
        long shift = arguments.size() > spans
                ? Math.floorMod(
                        micros(binding, arguments.get(spans), call.kind().name()), slide)
                : 0;
        Expression start = new Call(
                ScalarFunction.DATE_BIN,
                moment,
                interval(slide),
                time,
                new Literal(moment, Casts.cast(Micros.toTimestamp(shift), moment)));
        Operator rows = input.plan();
        if (size > slide) {
            Column back = binding.ids().column("hop", SqlType.INTERVAL);
            List<List<@Nullable Object>> hops = new ArrayList<>();
            for (long hop = 0; hop < size; hop += slide) {
                hops.add(List.of(new Interval(0, 0, hop)));
            }
            rows = new Join(Join.Kind.INNER, rows, new Constants(List.of(back), hops), Literal.TRUE);
            start = new Call(ScalarFunction.SUBTRACT, moment, start, back);
        }
        Operator started = adding(rows, input.plan().columns(), added.get(0), start);
        return adding(
                started,
                started.columns(),
                added.get(1),
                new Call(ScalarFunction.ADD, moment, added.get(0), interval(size)));
    }

    private static Operator adding(Operator rows, List<Column> kept, Column column, Expression value) {
        return new Project(rows, Lists.join(kept, List.of(column)), Lists.join(kept, List.of(value)));
    }

    private Operator segmented(Segmentation.Kind kind, Column time, Expression by, List<Column> added) {
        Segmentation windows =
                new Segmentation(kind, input.plan(), Lists.map(call.partition(), this::column), time, by, added);
        return StoredSegments.unlessEndless(binding, windows);
    }

    private List<Expr> arguments(int least, int most) {
        if (call.arguments().size() < least || call.arguments().size() > most) {
            throw Problem.BAD_ARGUMENT.with("after its DESCRIPTOR, " + call.kind() + " takes "
                    + switch (call.kind()) {
                        case TUMBLE -> "a size, and perhaps an offset";
                        case HOP -> "a slide, a size, and perhaps an offset";
                        case SESSION -> "a gap";
                        default -> "a number of rows";
                    });
        }
        return call.arguments();
    }

    private Column column(Expr.Name name) {
        return (Column)
                name.place().blame(() -> Scope.root().inner(input.sources()).resolve(name));
    }

    private Expression count(Expr written) {
        if (binding.isDescribing()) {
            return new Literal(SqlType.BIGINT, 1L);
        } else if (constants.constant(written, "rows", SqlType.BIGINT) instanceof Long rows && rows > 0) {
            return new Literal(SqlType.BIGINT, rows);
        }
        throw written.place().mark(Problem.BAD_ARGUMENT.with("a window must have at least one row"));
    }

    private long span(Expr written) {
        return span(binding, written, call.kind().name());
    }

    /** A constant interval that is more than nothing, in microseconds. */
    static long span(Binding binding, Expr written, String clause) {
        long micros = micros(binding, written, clause);
        if (micros <= 0) {
            throw written.place().mark(Problem.BAD_ARGUMENT.with("an interval in " + clause + " must be positive"));
        }
        return micros;
    }

    /** It may hold a parameter, and bears on no type, so a description makes do with any value. */
    private static long micros(Binding binding, Expr written, String clause) {
        if (binding.isDescribing()) {
            return 1;
        } else if (new ExpressionBinder(binding, Scope.root()).in(clause).constant(written, clause, SqlType.INTERVAL)
                        instanceof Interval span
                && span.months() == 0
                && span.nominalMicros().abs().compareTo(LONGEST_SPAN) <= 0) {
            return span.nominalMicros().longValueExact();
        }
        throw written.place()
                .mark(Problem.BAD_ARGUMENT
                        .with("an interval in " + clause + " must be of at most " + MOST_DAYS
                                + " days, and hold no months or years")
                        .hint("For windows of the calendar, group by date_trunc."));
    }

    private static Literal interval(long micros) {
        return new Literal(SqlType.INTERVAL, new Interval(0, 0, micros));
    }
}
