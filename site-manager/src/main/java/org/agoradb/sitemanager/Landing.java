package org.agoradb.sitemanager;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Reads;
import org.agoradb.sitemanager.emit.InputSql;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.exchange.Inlet;

/**
 * Holds a task's inputs until all have arrived. Small ones stay in their batches. Large ones go into temporary tables
 * as they come, which DuckDB spills if it must.
 */
final class Landing implements AutoCloseable {
    /** Batches are inserted once this much has gathered, since each statement costs a millisecond. */
    private static final long GATHERED_BYTES = 16 << 20;

    /** No more than this stays in batches while the task waits and computes. */
    private static final long KEPT_BYTES = 4 << 20;

    private final Workspace workspace;
    private final Map<Integer, Receive> inputs = new TreeMap<>();
    private final Set<Integer> landed = new HashSet<>();
    private final Map<Integer, List<Batch>> gathered = new HashMap<>();
    private final boolean ordersJoins;
    private final boolean correlates;
    private long gatheredBytes;

    Landing(Operator plan, Workspace workspace) {
        this.workspace = workspace;
        this.correlates = plan.all(Operator.class).stream().anyMatch(Landing::correlates);
        this.ordersJoins = plan.all(Join.class).size() > 1;
        plan.all(Receive.class).forEach(receive -> inputs.putIfAbsent(receive.exchange(), receive));
    }

    /** Gives when the last input had arrived, in {@link System#nanoTime}. */
    long drain(Inlet inlet) {
        for (Optional<Inlet.Arrival> next = inlet.take(); next.isPresent(); next = inlet.take()) {
            Batch batch = next.get().batch();
            gathered.computeIfAbsent(next.get().exchange(), unused -> new ArrayList<>())
                    .add(batch);
            gatheredBytes += batch.bytes();
            if (gatheredBytes >= GATHERED_BYTES || workspace.isCrowded()) {
                List.copyOf(gathered.keySet()).forEach(this::land);
            }
        }
        return System.nanoTime();
    }

    /** Once all have arrived, hands them to the workspace, and gives what a query must begin with to read them. */
    String definitions() {
        List<String> definitions = new ArrayList<>();
        long room = KEPT_BYTES;
        for (Receive input : inputs.values()) {
            List<Batch> batches = gathered.getOrDefault(input.exchange(), List.of());
            long bytes = bytes(batches);
            long rows = batches.stream().mapToLong(Batch::rows).sum();
            // Only a table has the statistics by which DuckDB orders joins.
            if (landed.contains(input.exchange())
                    || correlates
                    || bytes > room
                    || (ordersJoins && rows > InputSql.FEW_ROWS)) {
                land(input.exchange());
            } else {
                room -= bytes;
                gathered.remove(input.exchange());
                definitions.add(kept(input, batches, rows));
            }
        }
        return InputSql.with(definitions);
    }

    private String kept(Receive input, List<Batch> batches, long rows) {
        if (rows == 0) {
            batches.forEach(Batch::close);
            return InputSql.empty(input);
        }
        return InputSql.inStream(input, workspace.lend(batches), rows);
    }

    /** DuckDB can fail fatally when it decorrelates a query over a common table expression. */
    private static boolean correlates(Operator operator) {
        return operator instanceof Recursion
                || (operator instanceof Join join && join.isLateral())
                || operator.expressions().stream()
                        .anyMatch(value -> value.contains(part -> part instanceof Subquery subquery
                                && !Reads.outside(subquery.plan()).isEmpty()));
    }

    private void land(int exchange) {
        Receive input = requireNonNull(inputs.get(exchange));
        String table = InputSql.name(input);
        if (landed.add(exchange)) {
            workspace.temporary(table, InputSql.declarations(input));
        }
        List<Batch> batches = gathered.get(exchange);
        if (batches != null) {
            workspace.insert(table, batches);
            gatheredBytes -= bytes(batches);
            gathered.remove(exchange);
            batches.forEach(Batch::close);
        }
    }

    private static long bytes(List<Batch> batches) {
        return batches.stream().mapToLong(Batch::bytes).sum();
    }

    @Override
    public void close() {
        gathered.values().forEach(batches -> batches.forEach(Batch::close));
        gathered.clear();
    }
}
