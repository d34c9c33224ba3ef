package org.agoradb.optimizer.bind;

import java.util.List;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Frame;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Segmentation;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;

/** Finds in stored rows, by window functions, the same windows that a {@link Segmentation} finds in a stream. */
final class StoredSegments {
    private final Ids ids;
    private final Segmentation windows;
    private final Column time;
    private Operator plan;

    private StoredSegments(Ids ids, Segmentation windows) {
        this.ids = ids;
        this.windows = windows;
        this.time = windows.time();
        this.plan = windows.input();
    }

    /** A view leaves the choice to each query that reads it. */
    static Operator unlessEndless(Binding binding, Segmentation windows) {
        return binding.isContinuous() || binding.isStored()
                ? windows
                : new StoredSegments(binding.ids(), windows).plan();
    }

    private Operator plan() {
        Column place = ids.column("place", SqlType.BIGINT);
        Column compared = windows.by() instanceof Column value ? value : time;
        Column before = ids.like(compared);
        Column after = ids.like(time);
        over(
                windows.partition(),
                time,
                new Measure(place, SetFunction.ROW_NUMBER),
                new Measure(before, SetFunction.LAG, compared),
                new Measure(after, SetFunction.LEAD, time));
        Column opens = computed(Coercion.convert(
                Conditions.or(
                        List.of(Operators.compare(ScalarFunction.EQUAL, place, Literal.of(1)), opens(place, before))),
                SqlType.INTEGER));
        Column number = ids.column("window_id", SqlType.BIGINT);
        over(windows.partition(), place, new Measure(number, SetFunction.SUM, opens));

        SqlType moment = windows.added().get(0).type();
        Column reach = computed(
                switch (windows.kind()) {
                    case SESSION -> new Call(ScalarFunction.ADD, moment, time, windows.by());
                    case COUNTED ->
                        new Call(
                                ScalarFunction.CASE,
                                time.type(),
                                Conditions.or(List.of(Conditions.isNotNull(after), isMultiple(place))),
                                time,
                                latest());
                    case BREAK -> new Call(ScalarFunction.COALESCE, time.type(), after, latest());
                });
        Column start = ids.like(time);
        Column end = ids.like(reach);
        plan = new Window(
                plan,
                Lists.join(windows.partition(), List.of(number)),
                List.of(),
                Frame.DEFAULT,
                List.of(new Measure(start, SetFunction.MIN, time), new Measure(end, SetFunction.MAX, reach)));
        List<Expression> bounds = List.of(Coercion.convert(start, moment), Coercion.convert(end, moment), number);
        return new Project(
                plan,
                windows.columns(),
                Lists.join(
                        windows.input().columns(),
                        bounds.subList(0, windows.added().size())));
    }

    /** Whether a row other than a partition's first opens a window. */
    private Expression opens(Column place, Column before) {
        return switch (windows.kind()) {
            case SESSION ->
                Operators.compare(ScalarFunction.GREATER_OR_EQUAL, time, Operators.infix("+", before, windows.by()));
            case COUNTED -> isMultiple(Operators.infix("-", place, Literal.of(1)));
            case BREAK -> Conditions.not(Conditions.test(ScalarFunction.NOT_DISTINCT, windows.by(), before));
        };
    }

    private Expression isMultiple(Expression rows) {
        return Operators.compare(ScalarFunction.EQUAL, Operators.infix("%", rows, windows.by()), Literal.of(0));
    }

    /** Where an unfinished window ends, as it does when a stream times out. */
    private Column latest() {
        Column latest = ids.like(time);
        plan = new Window(
                plan, List.of(), List.of(), Frame.DEFAULT, List.of(new Measure(latest, SetFunction.MAX, time)));
        return latest;
    }

    private void over(List<Column> partition, Column order, Measure... measures) {
        plan = new Window(plan, partition, List.of(new SortKey(order, false, false)), Frame.DEFAULT, List.of(measures));
    }

    private Column computed(Expression value) {
        Computed computed = new Computed(ids, plan);
        Column column = computed.column(value);
        plan = computed.plan();
        return column;
    }
}
