package org.agoradb.coordinator.write;

import com.google.protobuf.ByteString;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agoradb.core.command.Query;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** A statement's source rows, which can be read again and again. What does not fit in memory goes to a file. */
final class Spool implements AutoCloseable {
    private static final long MEMORY_BYTES = 4 << 20;
    private static final int MOST_RUNS = 3;

    private final List<List<@Nullable Object>> first;
    private @Nullable FileChannel rest;
    private long size;

    private Spool(List<List<@Nullable Object>> first) {
        this.first = first;
        this.size = first.size();
    }

    static Spool of(RowSource source, Queries queries, Path scratch) {
        if (source instanceof RowSource.Known known) {
            return new Spool(known.rows());
        }
        for (int runs = 1; ; runs++) {
            Rows rows = queries.run((Query) source);
            try {
                return of(rows, scratch);
            } catch (AgoraException e) {
                // No client has seen these rows, and the statement's queries all read at one time, so it can start
                // again.
                if (runs == MOST_RUNS || !(e.is(Problem.UNREACHABLE) || e.is(Problem.SHUTTING_DOWN))) {
                    throw e;
                }
            }
        }
    }

    private static Spool of(Rows rows, Path scratch) {
        Spool spool = new Spool(new ArrayList<>());
        try (rows) {
            spool.fill(rows, scratch);
            return spool;
        } catch (IOException e) {
            spool.close();
            throw failure(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            spool.close();
            throw e;
        }
    }

    /** About how much memory a row takes. */
    private static long weight(List<@Nullable Object> row) {
        long bytes = 0;
        for (Object value : row) {
            bytes += 24
                    + (value instanceof String text
                            ? 2L * text.length()
                            : value instanceof ByteString binary ? binary.size() : 0);
        }
        return bytes;
    }

    private void fill(Rows rows, Path scratch) throws IOException {
        List<@Nullable Object> row = rows.next();
        for (long bytes = 0; row != null && bytes < MEMORY_BYTES; row = rows.next()) {
            bytes += weight(row);
            first.add(row);
            size++;
        }
        if (row == null) {
            return;
        }
        Path file = Files.createTempFile(Files.createDirectories(scratch), "spool", null);
        rest = FileChannel.open(
                file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(rest));
        for (; row != null; row = rows.next()) {
            ValueCodec.encodeRow(row).writeDelimitedTo(out);
            size++;
        }
        out.flush();
    }

    long size() {
        return size;
    }

    /** Gives the rows from the first on, one a call, and then null. Only the latest reader may be used. */
    Supplier<@Nullable List<@Nullable Object>> reader() {
        Iterator<List<@Nullable Object>> inMemory = first.iterator();
        try {
            InputStream in = rest == null
                    ? InputStream.nullInputStream()
                    : new BufferedInputStream(Channels.newInputStream(rest.position(0)));
            return () -> inMemory.hasNext() ? inMemory.next() : read(in);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void forEach(Consumer<List<@Nullable Object>> action) {
        Supplier<@Nullable List<@Nullable Object>> reader = reader();
        for (List<@Nullable Object> row = reader.get(); row != null; row = reader.get()) {
            action.accept(row);
        }
    }

    /** The last columns of each row. Closing them closes this spool. */
    Rows last(int columns) {
        Supplier<@Nullable List<@Nullable Object>> reader = reader();
        return new Rows() {
            @Override
            public @Nullable List<@Nullable Object> next() {
                List<@Nullable Object> row = reader.get();
                return row == null ? null : row.subList(row.size() - columns, row.size());
            }

            @Override
            public void close() {
                Spool.this.close();
            }
        };
    }

    private static @Nullable List<@Nullable Object> read(InputStream in) {
        try {
            Row row = Row.parseDelimitedFrom(in);
            return row == null ? null : ValueCodec.decodeRow(row);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static AgoraException failure(IOException cause) {
        return Problem.STORAGE_FAILED
                .with("the statement's rows cannot be spooled: " + cause.getMessage())
                .causedBy(cause);
    }

    @Override
    public void close() {
        try {
            if (rest != null) {
                rest.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
