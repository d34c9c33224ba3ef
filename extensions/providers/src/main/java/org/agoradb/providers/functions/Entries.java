package org.agoradb.providers.functions;

import static java.util.Objects.requireNonNull;

import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.ValType;
import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.type.SqlType;

/** The exports through which a routine is called, found by name and checked by type. */
final class Entries {
    static final String BUFFER = "agora_buffer";

    /**
     * One export.
     *
     * @param masked whether a last parameter tells which arguments are NULL
     * @param words how many parameters it has in WebAssembly
     * @param nullTest the export that tells whether the result just given stands for NULL
     */
    record Entry(
            int index, List<SqlType> parameters, boolean masked, int words, SqlType result, OptionalInt nullTest) {}

    private final Routine routine;
    private final Program program;
    private final Map<String, Entry> bySuffix = new HashMap<>();
    private OptionalInt buffer = OptionalInt.empty();

    /** Throws unless the program has all that the routine needs. */
    Entries(Routine routine, Program program) {
        this.routine = routine;
        this.program = program;
        Routine.Shape shape = routine.shape();
        List<SqlType> parameters = shape.parameterTypes();
        switch (shape.kind()) {
            case SCALAR -> add("", parameters, !shape.strict(), shape.result());
            case TABLE -> {
                add("", parameters, !shape.strict(), SqlType.UNKNOWN);
                add("_next", List.of(), false, SqlType.BOOLEAN);
                shape.results().forEach(column -> add(suffixOf(column), List.of(), false, column.type()));
            }
            case AGGREGATE -> {
                SqlType state = shape.state().orElseThrow();
                add("_start", List.of(), false, state);
                add(
                        "_step",
                        Stream.concat(Stream.of(state), parameters.stream()).toList(),
                        !shape.strict(),
                        state);
                add("_finish", List.of(state), false, shape.result());
                if (shape.merges()) {
                    add("_merge", List.of(state, state), false, state);
                }
            }
        }
    }

    static String suffixOf(Routine.Field column) {
        return "_get_" + column.name();
    }

    static boolean isBytes(SqlType type) {
        return type.isText() || type.is(SqlType.Kind.BYTEA);
    }

    /** The export whose name is the routine's own with this ending. */
    Entry get(String suffix) {
        return requireNonNull(bySuffix.get(suffix));
    }

    int buffer() {
        return buffer.orElseThrow();
    }

    /** An unknown result is none. */
    private void add(String suffix, List<SqlType> parameters, boolean masked, SqlType result) {
        String name = routine.code().export() + suffix;
        List<ValType> words = new ArrayList<>();
        parameters.forEach(
                type -> words.addAll(isBytes(type) ? List.of(ValType.I32, ValType.I32) : List.of(word(type))));
        if (masked) {
            words.add(ValType.I32);
        }
        int index = find(name, words, result.is(SqlType.Kind.UNKNOWN) ? List.of() : List.of(word(result)));
        boolean takesBytes = parameters.stream().anyMatch(Entries::isBytes);
        if (takesBytes) {
            buffer = OptionalInt.of(find(BUFFER, List.of(ValType.I32), List.of(ValType.I32)));
        }
        if ((takesBytes || isBytes(result)) && !program.hasMemory()) {
            throw Problem.BAD_FUNCTION.with(routine.name(), "its module has no memory in which to pass text or bytes");
        }
        OptionalInt nullTest = program.function(name + "_is_null").isPresent()
                ? OptionalInt.of(find(name + "_is_null", List.of(), List.of(ValType.I32)))
                : OptionalInt.empty();
        bySuffix.put(suffix, new Entry(index, parameters, masked, words.size(), result, nullTest));
    }

    private int find(String name, List<ValType> parameters, List<ValType> results) {
        FunctionType wanted = FunctionType.of(parameters, results);
        int index = program.function(name)
                .orElseThrow(() -> Problem.BAD_FUNCTION.with(
                        routine.name(), "its module must export \"" + name + "\" as " + spelled(wanted)));
        if (!program.typeOf(index).equals(wanted)) {
            throw Problem.BAD_FUNCTION.with(
                    routine.name(),
                    "its module exports \"" + name + "\" as " + spelled(program.typeOf(index)) + ", and not as "
                            + spelled(wanted));
        }
        return index;
    }

    private static ValType word(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER -> ValType.I32;
            case REAL -> ValType.F32;
            case DOUBLE -> ValType.F64;
            default -> ValType.I64;
        };
    }

    private static String spelled(FunctionType type) {
        return ("(" + Joiner.on(", ").join(type.params()) + ") -> ("
                        + Joiner.on(", ").join(type.returns()) + ")")
                .toLowerCase(Locale.ROOT);
    }
}
