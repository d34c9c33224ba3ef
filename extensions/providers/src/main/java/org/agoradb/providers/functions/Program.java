package org.agoradb.providers.functions;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.runtime.TableInstance;
import com.dylibso.chicory.wasm.InvalidException;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.ExternalType;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.Import;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.Table;
import com.dylibso.chicory.wasm.types.TableLimits;
import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;

/** A module, compiled to the JVM's own code. Only there does a loop notice an interrupt. It holds no state. */
final class Program {
    private static final int MOST_TABLE_ENTRIES = 100_000;

    /** The first bytes of the instructions that collect garbage, work on vectors, and share memory. */
    private static final Map<Integer, String> BARRED =
            Map.of(0xfb, "garbage collection", 0xfd, "SIMD", 0xfe, "threads");

    private final WasmModule module;
    private final Function<Instance, Machine> machines;
    private final Map<String, Integer> exports = new HashMap<>();
    private final int size;

    /** Chicory throws many kinds of exception for a module that is not valid. */
    Program(ByteString bytes) {
        size = bytes.size();
        module = Parser.parse(Outline.checked(bytes).toByteArray());
        checkConfined();
        machines = MachineFactoryCompiler.builder(module)
                .withInterpreterFallback(InterpreterFallback.FAIL)
                .compile();
        IntStream.range(0, module.exportSection().exportCount())
                .mapToObj(module.exportSection()::getExport)
                .filter(export -> export.exportType() == ExternalType.FUNCTION
                        && Integer.compareUnsigned(
                                        export.index(), module.functionSection().functionCount())
                                < 0)
                .forEach(export -> exports.put(export.name(), export.index()));
    }

    /** It may call nothing outside itself, and hold nothing that its memory's cap does not count. */
    private void checkConfined() {
        if (module.importSection().importCount() > 0) {
            Import first = module.importSection().getImport(0);
            throw new InvalidException(
                    "it imports " + first.module() + "." + first.name() + ", and a function may import nothing");
        } else if (module.tagSection().isPresent()) {
            throw new InvalidException("it uses exceptions");
        } else if (module.memorySection()
                        .filter(section -> section.memoryCount() > 1)
                        .isPresent()
                || limits().shared()) {
            throw new InvalidException("it has several memories, or a shared one");
        } else if (IntStream.range(0, module.tableSection().tableCount())
                        .mapToLong(i ->
                                1 + module.tableSection().getTable(i).limits().min())
                        .sum()
                > MOST_TABLE_ENTRIES) {
            throw Problem.PAST_LIMIT.with("a module's tables may have at most " + MOST_TABLE_ENTRIES + " entries");
        }
        Stream.of(module.codeSection().functionBodies())
                .flatMap(body -> body.instructions().stream())
                .flatMap(instruction ->
                        Stream.ofNullable(BARRED.get(instruction.opcode().opcode() >> Byte.SIZE)))
                .findFirst()
                .ifPresent(feature -> {
                    throw new InvalidException("it uses " + feature);
                });
    }

    int size() {
        return size;
    }

    /** The bytes with which it starts. */
    long memory() {
        return (long) limits().initialPages() * Memory.PAGE_SIZE;
    }

    boolean hasMemory() {
        return module.memorySection()
                .filter(section -> section.memoryCount() > 0)
                .isPresent();
    }

    /** The index of an exported function. */
    OptionalInt function(String name) {
        Integer index = exports.get(name);
        return index == null ? OptionalInt.empty() : OptionalInt.of(index);
    }

    FunctionType typeOf(int function) {
        return module.functionSection().getFunctionType(function, module.typeSection());
    }

    /** A new instance, which has yet to be initialised. Its tables cannot grow: no limit of Chicory's covers them. */
    Instance instance(long mostBytes) {
        int mostPages = (int) Math.min(limits().maximumPages(), mostBytes / Memory.PAGE_SIZE);
        return Instance.builder(module)
                .withMachineFactory(machines)
                .withMemoryFactory(ByteArrayMemory::new)
                .withMemoryLimits(new MemoryLimits(limits().initialPages(), mostPages))
                .withTableFactory((table, filler) -> new TableInstance(
                        new Table(
                                table.elementType(),
                                new TableLimits(
                                        table.limits().min(), table.limits().min())),
                        filler))
                .withInitialize(false)
                .build();
    }

    private MemoryLimits limits() {
        return hasMemory() ? module.memorySection().orElseThrow().getMemory(0).limits() : new MemoryLimits(0, 0);
    }
}
