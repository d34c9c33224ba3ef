package org.agoradb.sitemanager;

import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.Bounds;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.exchange.ArrowValues;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.exchange.Outlet;
import org.agoradb.sitemanager.exchange.Selection;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Sends each consumer all of a task's rows, or those whose keys lie, or hash, in its ranges. */
final class RoutedOutput implements Output {
    private final Task task;
    private final List<Outlet> outlets;
    private final BufferAllocator memory;

    /** There is an outlet for each of the task's routes, in their order. */
    RoutedOutput(Task task, List<Outlet> outlets, BufferAllocator memory) {
        this.task = task;
        this.outlets = outlets;
        this.memory = memory;
    }

    @Override
    public void send(Batch batch) {
        try (batch;
                VectorSchemaRoot vectors = batch.open(memory)) {
            if (task.output().key().isEmpty()) {
                outlets.forEach(outlet -> outlet.send(Batch.of(vectors)));
                return;
            }
            int key = task.output().key().getAsInt();
            SqlType type = task.plan().columns().get(key).type();
            Supplier<long[]> hashes = Suppliers.memoize(() -> ArrowValues.hashes(vectors.getVector(key), type));
            Supplier<List<@Nullable Object>> keys =
                    Suppliers.memoize(() -> ArrowValues.column(vectors.getVector(key), type));
            for (int route = 0; route < outlets.size(); route++) {
                Task.Route share = task.output().routes().get(route);
                int[] rows = share.hashed() ? within(share.ranges(), hashes.get()) : within(share.ranges(), keys.get());
                if (rows.length > 0) {
                    outlets.get(route)
                            .send(
                                    rows.length == batch.rows()
                                            ? Batch.of(vectors)
                                            : Selection.of(vectors, rows, memory));
                }
            }
        }
    }

    private static int[] within(List<Bounds> ranges, long[] hashes) {
        int[] rows = new int[hashes.length + 1];
        int count = 0;
        for (Bounds bounds : ranges) {
            HashRange range = bounds.hashes();
            for (int row = 0; row < hashes.length; row++) {
                rows[count] = row;
                count += range.contains(hashes[row]) ? 1 : 0;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    private static int[] within(List<Bounds> ranges, List<@Nullable Object> keys) {
        return IntStream.range(0, keys.size())
                .filter(row -> ranges.stream().anyMatch(range -> range.covers(keys.get(row))))
                .toArray();
    }

    @Override
    public void compress() {
        outlets.forEach(Outlet::compress);
    }

    @Override
    public void end() {
        outlets.forEach(Outlet::end);
    }

    @Override
    public void fail(AgoraException failure) {
        outlets.forEach(outlet -> outlet.fail(failure));
    }

    @Override
    public long bytesShipped() {
        return outlets.stream().mapToLong(Outlet::bytesShipped).sum();
    }

    @Override
    public Duration heldBack() {
        return outlets.stream().map(Outlet::heldBack).reduce(Duration.ZERO, Duration::plus);
    }
}
