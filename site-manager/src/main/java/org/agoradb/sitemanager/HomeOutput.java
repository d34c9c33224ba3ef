package org.agoradb.sitemanager;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.exchange.ArrowValues;
import org.agoradb.sitemanager.exchange.Batch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The last task's output: Java values, for the listener to carry home. */
final class HomeOutput implements Output {
    private static final long BYTES_AT_A_TIME = 256 << 10;

    private final List<SqlType> types;
    private final TaskListener listener;
    private final BufferAllocator memory;
    private long nanosHeldBack;

    HomeOutput(List<Column> columns, TaskListener listener, BufferAllocator memory) {
        this.types = columns.stream().map(Column::type).toList();
        this.listener = listener;
        this.memory = memory;
    }

    @Override
    public void send(Batch batch) {
        try (batch;
                VectorSchemaRoot vectors = batch.open(memory)) {
            int step = (int) Math.max(1, batch.rows() / (1 + batch.bytes() / BYTES_AT_A_TIME));
            for (int first = 0; first < batch.rows(); first += step) {
                send(IntStream.range(first, Math.min(first + step, batch.rows()))
                        .mapToObj(row -> ArrowValues.row(vectors, types, row))
                        .toList());
            }
        }
    }

    void send(List<List<@Nullable Object>> rows) {
        long start = System.nanoTime();
        listener.rows(rows);
        nanosHeldBack += System.nanoTime() - start;
    }

    @Override
    public void compress() {
        listener.compress();
    }

    @Override
    public void end() {}

    @Override
    public void fail(AgoraException failure) {}

    @Override
    public long bytesShipped() {
        return 0;
    }

    @Override
    public Duration heldBack() {
        return Duration.ofNanos(nanosHeldBack);
    }
}
