package org.agoradb.sitemanager.emit;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Routine;
import org.agoradb.sitemanager.routine.Guest;
import org.agoradb.sitemanager.routine.Hire;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The Java end of the calls of users' functions, for one database. DuckDB's functions belong to the database and cannot be
 * removed, so they are few and general: a first argument, from a variable of the connection, says whose call it is.
 */
public final class RoutineBridge {
    static final String ROWS = "agora_rows";
    static final String STEP = "agora_step";
    static final String MERGE = "agora_merge";
    static final String FINISH = "agora_finish";

    /** The results of one vector of calls may take this many times the function's memory. */
    private static final int VECTOR_SHARES = 8;

    private static final Splitter WORDS = Splitter.on(',');

    private record Line(Routine routine, Hire hire, List<Carrier> parameters) {}

    /** Answers the call in one row, and gives the bytes of its result. */
    private interface Answer {
        int give(Line line, Guest guest, List<DuckDBReadableVector> input, DuckDBWritableVector output, long row);
    }

    /** An answer that takes and gives packed values. */
    private interface PackedAnswer {
        @Nullable
        String give(Line line, Guest guest, List<String> input);
    }

    private final Connection database;
    private final Set<String> registered = new HashSet<>();
    private final Map<Long, Line> lines = new ConcurrentHashMap<>();
    private long lastLine;

    public RoutineBridge(Connection database) {
        this.database = database;
    }

    static String variable(Routine routine) {
        return "line_" + routine.hash();
    }

    static String scalarName(Routine routine) {
        return Stream.concat(Stream.of(routine.shape().result()), routine.shape().parameterTypes().stream())
                .map(type -> Carrier.of(type).name().substring(0, 1))
                .collect(joining("", "agora_scalar_", ""));
    }

    /** Lets a connection call these functions, and gives the way to end that. */
    public synchronized Runnable connect(Connection connection, Map<Routine, Hire> hires) throws SQLException {
        Map<Long, Line> own = new HashMap<>();
        try (Statement statement = connection.createStatement()) {
            for (Map.Entry<Routine, Hire> hire : hires.entrySet()) {
                Routine routine = hire.getKey();
                List<Carrier> parameters = routine.shape().parameterTypes().stream()
                        .map(Carrier::of)
                        .toList();
                registerFor(routine, parameters);
                own.put(++lastLine, new Line(routine, hire.getValue(), parameters));
                statement.execute("SET VARIABLE " + variable(routine) + " = " + lastLine + "::BIGINT");
            }
        }
        lines.putAll(own);
        return () -> own.keySet().forEach(lines::remove);
    }

    private void registerFor(Routine routine, List<Carrier> parameters) throws SQLException {
        switch (routine.shape().kind()) {
            case SCALAR -> {
                Carrier result = Carrier.of(routine.shape().result());
                register(scalarName(routine), parameters, result, (line, guest, input, output, row) -> {
                    List<@Nullable Object> arguments = new ArrayList<>(input.size());
                    for (int i = 0; i < input.size(); i++) {
                        arguments.add(parameters.get(i).read(input.get(i), row));
                    }
                    return result.write(output, row, guest.call(arguments));
                });
            }
            case TABLE -> registerPacked(ROWS, 1, RoutineBridge::rows);
            case AGGREGATE -> {
                registerPacked(
                        STEP,
                        2,
                        (line, guest, input) ->
                                folded(line, input, (state, row) -> guest.step(state, arguments(line, row))));
                registerPacked(
                        MERGE,
                        2,
                        (line, guest, input) -> folded(line, input, (state, share) -> {
                            Object other = state(line, share);
                            return state == null ? other : other == null ? state : guest.merge(state, other);
                        }));
                registerPacked(FINISH, 1, (line, guest, input) -> {
                    Object state = state(line, input.get(0));
                    return state == null ? null : Carrier.pack(guest.finish(state));
                });
            }
        }
    }

    private static @Nullable String rows(Line line, Guest guest, List<String> input) {
        StringBuilder rows = new StringBuilder();
        guest.rows(arguments(line, input.get(0)), row -> {
            row.forEach(value -> rows.append(Carrier.pack(value)).append(','));
            rows.setCharAt(rows.length() - 1, ';');
            requireRoom(line, rows.length(), 1);
        });
        return rows.isEmpty() ? null : rows.substring(0, rows.length() - 1);
    }

    /** The input is a state, and rows that each end in a semicolon. */
    private static String folded(
            Line line, List<String> input, BiFunction<@Nullable Object, String, @Nullable Object> step) {
        Object state = state(line, input.get(0));
        String rows = input.get(1);
        for (int from = 0, to = rows.indexOf(';'); to >= 0; from = to + 1, to = rows.indexOf(';', from)) {
            state = step.apply(state, rows.substring(from, to));
        }
        return Carrier.pack(state);
    }

    private static @Nullable Object state(Line line, String word) {
        return Carrier.of(line.routine.shape().state().orElseThrow()).unpack(word);
    }

    private static List<@Nullable Object> arguments(Line line, String row) {
        Iterator<String> words = WORDS.split(row).iterator();
        List<@Nullable Object> values = new ArrayList<>(line.parameters.size());
        line.parameters.forEach(carrier -> values.add(carrier.unpack(words.next())));
        return values;
    }

    private static void requireRoom(Line line, long bytes, int shares) {
        if (bytes > shares * line.hire.memory()) {
            throw AgoraException.outOfMemory("the results of function " + line.routine.name() + " take more than "
                    + shares * line.hire.memory() + " bytes at once");
        }
    }

    /** A NULL among the input stands for a group of no rows. */
    private void registerPacked(String name, int parameters, PackedAnswer answer) throws SQLException {
        register(
                name,
                Collections.nCopies(parameters, Carrier.TEXT),
                Carrier.TEXT,
                (line, guest, input, output, row) -> {
                    List<String> given = new ArrayList<>(parameters);
                    input.forEach(vector -> given.add(vector.isNull(row) ? Carrier.NULL : vector.getString(row)));
                    String result = answer.give(line, guest, given);
                    if (result == null) {
                        output.setNull(row);
                        return 0;
                    }
                    output.setString(row, result);
                    return result.length();
                });
    }

    /** It is volatile, or DuckDB would try a call of constants while it plans, even one that no row reaches. */
    private void register(String name, List<Carrier> parameters, Carrier result, Answer answer) throws SQLException {
        if (registered.contains(name)) {
            return;
        }
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name).withParameter(Carrier.WHOLE.column);
            for (Carrier parameter : parameters) {
                function.withParameter(parameter.column);
            }
            function.withReturnType(result.column)
                    .withVolatile()
                    .withVectorizedFunction((input, output) -> apply(answer, input, output))
                    .register(database);
        }
        registered.add(name);
    }

    private void apply(Answer answer, DuckDBDataChunkReader input, DuckDBWritableVector output) {
        if (input.rowCount() == 0) {
            return;
        }
        List<DuckDBReadableVector> arguments = IntStream.range(1, (int) input.columnCount())
                .mapToObj(input::vector)
                .toList();
        try {
            Line line = Optional.ofNullable(lines.get(input.vector(0).getLong(0)))
                    .orElseThrow(() -> Problem.CANCELLED.with("the end of its task"));
            line.hire.run(guest -> {
                long bytes = 0;
                for (long row = 0; row < input.rowCount(); row++) {
                    bytes += answer.give(line, guest, arguments, output, row);
                    requireRoom(line, bytes, VECTOR_SHARES);
                }
            });
        } catch (RuntimeException e) {
            AgoraException failure = AgoraException.of(e);
            throw new IllegalArgumentException(DuckErrors.marked(failure.sqlState(), failure.getMessage()), e);
        }
    }
}
