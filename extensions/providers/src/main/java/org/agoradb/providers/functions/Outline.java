package org.agoradb.providers.functions;

import com.dylibso.chicory.wasm.Encoding;
import com.dylibso.chicory.wasm.MalformedException;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.agoradb.core.error.Problem;

/**
 * A first walk over a module. Chicory's parser sets memory aside for whatever sizes a module claims, and its compiler takes
 * time in proportion to a function's locals times its branches, so both are bounded before it sees the module.
 */
final class Outline {
    private static final int MOST_BYTES = 1 << 20;
    private static final int MOST_FUNCTION_BYTES = 48 << 10;
    private static final int MOST_LOCALS = 2000;
    private static final int MOST_LOCALS_IN_ALL = 500_000;

    private static final long HEADER = 0x0061736d_01000000L;
    private static final int CUSTOM = 0;
    private static final int TYPES = 1;
    private static final int CODE = 10;
    private static final int DATA = 11;
    private static final int FUNCTION_TYPE = 0x60;
    private static final int PASSIVE = 1;
    private static final int I32_CONST = 0x41;

    /** From {@code externref} up to {@code i32}, a value's type is one byte. */
    private static final int LEAST_PLAIN_TYPE = 0x6f;

    private long locals;

    private Outline() {}

    /** The module without its custom sections, which hold only names and notes. */
    static ByteString checked(ByteString module) {
        requireAtMost(module.size(), MOST_BYTES, "bytes");
        ByteBuffer rest = module.asReadOnlyByteBuffer().slice();
        if (rest.remaining() < Long.BYTES || rest.getLong() != HEADER) {
            throw new MalformedException("it does not begin as a WebAssembly binary does, with X'0061736d01000000'");
        }
        Outline outline = new Outline();
        ByteString kept = module.substring(0, rest.position());
        try {
            while (rest.hasRemaining()) {
                int start = rest.position();
                int kind = rest.get();
                ByteBuffer section = sized(rest);
                switch (kind) {
                    case TYPES -> each(section, Outline::type);
                    case CODE -> each(section, code -> outline.function(sized(code)));
                    case DATA -> each(section, Outline::data);
                    default -> {}
                }
                kept = kind == CUSTOM ? kept : kept.concat(module.substring(start, rest.position()));
            }
        } catch (BufferUnderflowException e) {
            throw new MalformedException("it is cut short", e);
        }
        return kept;
    }

    private static void type(ByteBuffer section) {
        if (section.get() != FUNCTION_TYPE) {
            throw new MalformedException("it uses garbage-collected types");
        }
        each(section, Outline::valueType);
        each(section, Outline::valueType);
    }

    private static void valueType(ByteBuffer bytes) {
        if (bytes.get() < LEAST_PLAIN_TYPE) {
            throw new MalformedException("it uses typed references");
        }
    }

    private void function(ByteBuffer body) {
        requireAtMost(body.remaining(), MOST_FUNCTION_BYTES, "bytes in one function");
        long before = locals;
        each(body, run -> {
            locals += number(run);
            valueType(run);
        });
        requireAtMost(locals - before, MOST_LOCALS, "locals in one function");
        requireAtMost(locals, MOST_LOCALS_IN_ALL, "locals");
    }

    private static void data(ByteBuffer section) {
        long mode = number(section);
        if (mode != PASSIVE) {
            if (mode != 0 || section.get() != I32_CONST) {
                throw new MalformedException("its data does not lie at constant addresses of one memory");
            }
            number(section);
            section.get();
        }
        sized(section);
    }

    private static void each(ByteBuffer bytes, Consumer<ByteBuffer> item) {
        for (long left = number(bytes); left > 0; left--) {
            item.accept(bytes);
        }
    }

    /** Takes a length, and that many bytes. */
    @CanIgnoreReturnValue
    private static ByteBuffer sized(ByteBuffer bytes) {
        long size = number(bytes);
        if (size > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer part = bytes.slice(bytes.position(), (int) size);
        bytes.position(bytes.position() + (int) size);
        return part;
    }

    @CanIgnoreReturnValue
    private static long number(ByteBuffer bytes) {
        return Encoding.readVarUInt32(bytes);
    }

    private static void requireAtMost(long count, int most, String unit) {
        if (count > most) {
            throw Problem.PAST_LIMIT.with("a module may have at most " + most + " " + unit);
        }
    }
}
