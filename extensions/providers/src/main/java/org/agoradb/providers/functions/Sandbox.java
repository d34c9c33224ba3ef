package org.agoradb.providers.functions;

import static java.util.Objects.requireNonNull;

import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.functions.Entries.Entry;
import org.agoradb.sitemanager.routine.Guest;
import org.jspecify.annotations.Nullable;

/** One instance of a program, for one thread at a time. It puts values in and takes them out. */
final class Sandbox implements Guest {
    private final Routine routine;
    private final Entries entries;
    private final Instance instance;
    private final Machine machine;
    private final @Nullable Memory memory;

    /** Read by the thread that watches for a call that does not end. */
    private final AtomicLong calls = new AtomicLong();

    private boolean initialised;
    private int buffer;
    private long bufferSize = -1;

    Sandbox(Routine routine, Entries entries, Program program, long mostBytes) {
        this.routine = routine;
        this.entries = entries;
        instance = program.instance(mostBytes);
        machine = instance.getMachine();
        memory = program.hasMemory() ? instance.memory() : null;
    }

    /** Readies it for more calls. The first time, that runs the module's start function. */
    void enter() {
        begin();
        if (!initialised) {
            instance.initialize(false);
            initialised = true;
        }
    }

    /** Changes whenever a call begins. */
    long progress() {
        return calls.get();
    }

    long bytes() {
        return memory == null ? 0 : (long) memory.pages() * Memory.PAGE_SIZE;
    }

    @Override
    public @Nullable Object call(List<@Nullable Object> arguments) {
        begin();
        return skips(arguments) ? null : nullable(entries.get(""), arguments);
    }

    @Override
    public void rows(List<@Nullable Object> arguments, Consumer<List<@Nullable Object>> consumer) {
        begin();
        if (skips(arguments)) {
            return;
        }
        invoke(entries.get(""), arguments);
        Entry next = entries.get("_next");
        List<Entry> columns = routine.shape().results().stream()
                .map(column -> entries.get(Entries.suffixOf(column)))
                .toList();
        while (value(next, List.of()).equals(1L)) {
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            columns.forEach(column -> row.add(nullable(column, List.of())));
            consumer.accept(row);
        }
    }

    @Override
    public @Nullable Object step(@Nullable Object state, List<@Nullable Object> arguments) {
        begin();
        if (skips(arguments)) {
            return state;
        }
        List<@Nullable Object> all = new ArrayList<>(arguments.size() + 1);
        all.add(state == null ? value(entries.get("_start"), List.of()) : state);
        all.addAll(arguments);
        return value(entries.get("_step"), all);
    }

    @Override
    public Object merge(Object state, Object other) {
        begin();
        return value(entries.get("_merge"), List.of(state, other));
    }

    @Override
    public @Nullable Object finish(Object state) {
        begin();
        return nullable(entries.get("_finish"), List.of(state));
    }

    private void begin() {
        calls.lazySet(calls.getPlain() + 1);
    }

    private boolean skips(List<@Nullable Object> arguments) {
        return routine.shape().strict() && arguments.contains(null);
    }

    private @Nullable Object nullable(Entry entry, List<? extends @Nullable Object> arguments) {
        long word = invoke(entry, arguments)[0];
        boolean isNull = entry.nullTest().isPresent()
                && (int) machine.call(entry.nullTest().getAsInt(), new long[0])[0] != 0;
        return isNull ? null : taken(word, entry.result());
    }

    private Object value(Entry entry, List<? extends @Nullable Object> arguments) {
        return taken(invoke(entry, arguments)[0], entry.result());
    }

    @CanIgnoreReturnValue
    private long[] invoke(Entry entry, List<? extends @Nullable Object> arguments) {
        // A function that has no loop and makes no call never looks for itself.
        if (Thread.currentThread().isInterrupted()) {
            throw Problem.CANCELLED.with("an interrupt");
        }
        long[] words = new long[entry.words()];
        int address = room(arguments);
        int at = 0;
        long nulls = 0;
        for (int i = 0; i < arguments.size(); i++) {
            Object argument = arguments.get(i);
            SqlType type = entry.parameters().get(i);
            if (argument instanceof Long whole) {
                words[at] = whole;
            } else if (argument instanceof Double number) {
                words[at] = type.is(SqlType.Kind.REAL)
                        ? Float.floatToRawIntBits(number.floatValue())
                        : Double.doubleToRawLongBits(number);
            } else if (argument instanceof ByteString bytes) {
                requireNonNull(memory).write(address, bytes.toByteArray());
                words[at] = address;
                words[at + 1] = bytes.size();
                address += (int) aligned(bytes.size());
            } else {
                nulls |= 1L << i;
            }
            at += Entries.isBytes(type) ? 2 : 1;
        }
        if (entry.masked()) {
            // An aggregate's state has no bit.
            words[at] = (int)
                    (nulls >> (arguments.size() - routine.shape().parameters().size()));
        }
        return machine.call(entry.index(), words);
    }

    /** Where the text and bytes among these can go. The module is asked only when they outgrow what it last gave. */
    private int room(List<? extends @Nullable Object> arguments) {
        long size = -1;
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof ByteString bytes) {
                size = Math.max(0, size) + aligned(bytes.size());
            }
        }
        if (size > bufferSize) {
            buffer = (int) machine.call(entries.buffer(), new long[] {Ints.saturatedCast(size)})[0];
            if (buffer == 0 || Integer.toUnsignedLong(buffer) + size > bytes()) {
                throw AgoraException.outOfMemory(
                        "function " + routine.name() + " has no room for " + size + " bytes of arguments");
            }
            bufferSize = size;
        }
        return buffer;
    }

    private static long aligned(int size) {
        return (size + Long.BYTES - 1L) / Long.BYTES * Long.BYTES;
    }

    private Object taken(long word, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Long.valueOf((int) word == 0 ? 0 : 1);
            case INTEGER -> Long.valueOf(word << Integer.SIZE >> Integer.SIZE);
            case REAL -> Double.valueOf(Float.intBitsToFloat((int) word));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(word));
            case BYTEA -> copied(word);
            case TEXT -> text(copied(word));
            default -> Long.valueOf(word);
        };
    }

    private ByteString copied(long word) {
        long address = word >>> Integer.SIZE;
        long size = Integer.toUnsignedLong((int) word);
        if (address + size > bytes()) {
            throw Problem.BAD_RESULT.with(routine.name(), "bytes that lie outside its memory");
        }
        return UnsafeByteOperations.unsafeWrap(requireNonNull(memory).readBytes((int) address, (int) size));
    }

    private ByteString text(ByteString bytes) {
        if (!bytes.isValidUtf8() || Bytes.contains(bytes.toByteArray(), (byte) 0)) {
            throw Problem.BAD_RESULT.with(routine.name(), "text that is not UTF-8, or holds a zero byte");
        }
        return bytes;
    }
}
