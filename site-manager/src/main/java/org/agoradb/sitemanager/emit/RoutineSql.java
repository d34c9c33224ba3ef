package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator.Emission;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.SetFunction;

/** Writes the calls of users' functions, which {@link RoutineBridge} answers. */
record RoutineSql(ExpressionSql expressions) {
    /** A group's rows cross to Java so many at a time. */
    private static final int CHUNK_ROWS = 4096;

    String scalar(List<Expression> operands) {
        Routine routine = Routine.leading(operands);
        Stream<String> arguments = Routine.arguments(operands).stream()
                .map(argument -> Carrier.of(argument.type()).carried(expressions.sql(argument)));
        return Carrier.received(
                call(RoutineBridge.scalarName(routine), routine, arguments),
                routine.shape().result());
    }

    /** A {@code SELECT} of its columns. */
    String rows(Emission emission) {
        String all =
                call(RoutineBridge.ROWS, Routine.leading(emission.operands()), Stream.of(packed(emission.operands())));
        return IntStream.range(0, emission.columns().size())
                .mapToObj(i -> Carrier.unpacked(
                        "words[" + (i + 1) + "]", emission.columns().get(i).type()))
                .collect(joining(
                        ", ",
                        "SELECT ",
                        " FROM (SELECT string_split(unnest(string_split(" + all + ", ';')), ',') AS words)"));
    }

    /** {@code aggregate} writes a call of one of DuckDB's own, with the measure's order, filter and window. */
    String measure(Measure measure, BinaryOperator<String> aggregate) {
        Routine routine = Routine.leading(measure.arguments());
        boolean merges = measure.function() == SetFunction.INVOKE_TOTAL;
        // A share is a state that is packed already.
        String row = (merges ? expressions.sql(measure.arguments().get(1)) : packed(measure.arguments())) + " || ';'";
        // A lambda that sliced the list would copy all of it for each slice, so the rows are marked, joined and split.
        String marked = "list_transform(%s, lambda one, nth: one || CASE WHEN nth %% %d = 0 THEN '|' ELSE '' END)"
                .formatted(aggregate.apply("list", row), CHUNK_ROWS);
        String fold = call(merges ? RoutineBridge.MERGE : RoutineBridge.STEP, routine, Stream.of("so_far", "chunk"));
        String state =
                "list_reduce(string_split(list_aggregate(%s, 'string_agg', ''), '|'), lambda so_far, chunk: %s, '%s')"
                        .formatted(marked, fold, Carrier.NULL);
        return measure.function() == SetFunction.INVOKE_SHARE
                ? state
                : Carrier.unpacked(
                        call(RoutineBridge.FINISH, routine, Stream.of(state)),
                        routine.shape().result());
    }

    private String packed(List<Expression> operands) {
        return Routine.arguments(operands).stream()
                .map(argument -> " || " + Carrier.of(argument.type()).packed(expressions.sql(argument)))
                .collect(joining(" || ','", "(''", ")"));
    }

    private static String call(String name, Routine routine, Stream<String> arguments) {
        return name + "(getvariable('" + RoutineBridge.variable(routine) + "')"
                + arguments.map(argument -> ", " + argument).collect(joining()) + ")";
    }
}
