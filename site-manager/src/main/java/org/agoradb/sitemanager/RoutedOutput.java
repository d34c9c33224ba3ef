package org.agoradb.sitemanager;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Task;
import org.agoradb.core.type.HashRange;
import org.agoradb.sitemanager.exchange.ArrowValues;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.exchange.Outlet;
import org.agoradb.sitemanager.exchange.Selection;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Sends each consumer all of a task's rows, or those whose keys hash into its range. */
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
            long[] hashes = ArrowValues.hashes(
                    vectors.getVector(key), task.plan().columns().get(key).type());
            for (int route = 0; route < outlets.size(); route++) {
                int[] rows = within(task.output().routes().get(route).range(), hashes);
                if (rows.length > 0) {
                    outlets.get(route)
                            .send(
                                    rows.length == hashes.length
                                            ? Batch.of(vectors)
                                            : Selection.of(vectors, rows, memory));
                }
            }
        }
    }

    private static int[] within(HashRange range, long[] hashes) {
        int[] rows = new int[hashes.length];
        int count = 0;
        for (int row = 0; row < hashes.length; row++) {
            rows[count] = row;
            count += range.contains(hashes[row]) ? 1 : 0;
        }
        return Arrays.copyOf(rows, count);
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
