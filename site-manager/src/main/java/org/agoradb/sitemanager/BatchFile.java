package org.agoradb.sitemanager;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.sitemanager.exchange.Batch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A queue of batches in a temporary file, for one thread at a time. */
final class BatchFile implements AutoCloseable {
    /** A result may have no end, so the file stops at so many times the site's memory, or that part of the free disk. */
    private static final int BOUND = 4;

    private final BufferAllocator memory;
    private final long mostBytes;
    private final ReadChannel in;
    private final WriteChannel out;
    private @Nullable Schema schema;

    BatchFile(Path folder, Memory limits, BufferAllocator memory) {
        this.memory = memory;
        try {
            Path file = Files.createTempFile(Files.createDirectories(folder), "backlog", null);
            mostBytes =
                    Math.min(limits.bytes() * BOUND, Files.getFileStore(file).getUsableSpace() / BOUND);
            in = new ReadChannel(FileChannel.open(file));
            out = new WriteChannel(
                    FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    boolean isEmpty() {
        return in.bytesRead() == out.getCurrentPosition();
    }

    boolean isFull() {
        return out.getCurrentPosition() > mostBytes;
    }

    /** The batch stays the caller's. */
    void add(Batch batch) {
        try {
            schema = batch.schema();
            MessageSerializer.serialize(out, batch.columns());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    Batch remove() {
        try {
            return new Batch(requireNonNull(schema), MessageSerializer.deserializeRecordBatch(in, memory));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try (in) {
            out.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static AgoraException failure(IOException cause) {
        return Problem.STORAGE_FAILED
                .with("a task's rows cannot be set aside: " + cause.getMessage())
                .causedBy(cause);
    }
}
