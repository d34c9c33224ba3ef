package org.agoradb.streams.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.FlowSpec;
import org.agoradb.providers.functions.Arena;
import org.agoradb.providers.functions.FunctionPolicy;
import org.agoradb.sitemanager.routine.Guest;
import org.agoradb.sitemanager.routine.Hire;
import org.jspecify.annotations.Nullable;

/** One station's calls of users' functions. A function is compiled when it is first called. */
final class Guests implements AutoCloseable {
    private final FlowSpec spec;
    private final Map<Routine, Hired> hired = new HashMap<>();
    private @Nullable Arena arena;

    private final class Hired {
        private final Routine routine;
        private @Nullable Hire hire;
        private long calls;

        Hired(Routine routine) {
            this.routine = routine;
        }

        @Nullable
        Object run(Function<Guest, @Nullable Object> work) {
            if (hire == null) {
                arena = requireNonNullElseGet(
                        arena, () -> new Arena(Runtime.getRuntime().maxMemory()));
                FunctionPolicy caps = new FunctionPolicy(
                        Optional.empty(), spec.getFunctionMemory(), Duration.ofMillis(spec.getFunctionTimeoutMillis()));
                hire = arena.hire(
                        routine, () -> spec.getModulesOrThrow(routine.code().digest()), caps, () -> {});
            }
            Term.Cell result = new Term.Cell();
            hire.run(guest -> result.value = work.apply(guest));
            return result.value;
        }

        List<@Nullable Object> arguments(Tuple terms) {
            calls++;
            List<@Nullable Object> values = terms.read();
            values.replaceAll(Guests::given);
            return values;
        }
    }

    Guests(FlowSpec spec) {
        this.spec = spec;
    }

    Term scalar(Routine routine, Tuple arguments) {
        Hired function = hired.computeIfAbsent(routine, Hired::new);
        return () -> {
            List<@Nullable Object> values = function.arguments(arguments);
            return taken(
                    function.run(guest -> guest.call(values)), routine.shape().result());
        };
    }

    /** Its rows are gathered first, so that the time that they take further on is not the function's. */
    Runnable rows(Routine routine, Tuple arguments, Cells columns, Runnable next) {
        Hired function = hired.computeIfAbsent(routine, Hired::new);
        return () -> {
            List<@Nullable Object> values = function.arguments(arguments);
            List<List<@Nullable Object>> rows = new ArrayList<>();
            AtomicLong bytes = new AtomicLong();
            Object unused = function.run(guest -> {
                guest.rows(values, row -> {
                    if (bytes.addAndGet(ValueCodec.encodeRow(row).getSerializedSize()) > spec.getFunctionMemory()) {
                        throw AgoraException.outOfMemory("the results of function " + routine.name()
                                + " take more than " + spec.getFunctionMemory() + " bytes at once");
                    }
                    rows.add(row);
                });
                return null;
            });
            for (List<@Nullable Object> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                    row.set(
                            i,
                            taken(row.get(i), routine.shape().results().get(i).type()));
                }
                columns.load(row);
                next.run();
            }
        };
    }

    Fold aggregate(Routine routine, Tuple arguments) {
        Hired function = hired.computeIfAbsent(routine, Hired::new);
        return new Fold() {
            @Override
            public @Nullable Object step(@Nullable Object state) {
                List<@Nullable Object> values = function.arguments(arguments);
                return function.run(guest -> guest.step(state, values));
            }

            @Override
            public Object merge(Object earlier, Object later) {
                return requireNonNull(function.run(guest -> guest.merge(earlier, later)));
            }

            @Override
            public @Nullable Object finish(@Nullable Object state) {
                return state == null
                        ? null
                        : taken(
                                function.run(guest -> guest.finish(state)),
                                routine.shape().result());
            }
        };
    }

    /** Tells of the calls of each function since it last did. */
    void report(ObjLongConsumer<String> calls) {
        hired.forEach((routine, function) -> {
            if (function.calls > 0) {
                calls.accept(routine.id().toString(), function.calls);
            }
            function.calls = 0;
        });
    }

    private static @Nullable Object given(@Nullable Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value instanceof Float number) {
            return number.doubleValue();
        }
        return value instanceof String text ? ByteString.copyFromUtf8(text) : value;
    }

    private static @Nullable Object taken(@Nullable Object value, SqlType type) {
        return value instanceof ByteString bytes && type.isText() ? bytes.toStringUtf8() : Casts.cast(value, type);
    }

    @Override
    public void close() {
        if (arena != null) {
            arena.close();
        }
    }
}
