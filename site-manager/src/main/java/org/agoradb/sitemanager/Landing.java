package org.agoradb.sitemanager;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.sitemanager.emit.DuckSql;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.sitemanager.exchange.Batch;
import org.agoradb.sitemanager.exchange.Inlet;

/**
 * Puts a task's inputs into temporary tables as they arrive. DuckDB can then read one twice, knows its size, and spills
 * it if it must.
 */
final class Landing implements AutoCloseable {
    /** Batches are inserted once this much has gathered, since each statement costs a millisecond. */
    private static final long GATHERED_BYTES = 16 << 20;

    private final Workspace workspace;
    private final Map<Integer, String> tables = new HashMap<>();
    private final Map<Integer, List<Batch>> gathered = new HashMap<>();
    private long gatheredBytes;

    Landing(Workspace workspace) {
        this.workspace = workspace;
    }

    String select(Receive receive) {
        return "SELECT * FROM "
                + tables.computeIfAbsent(receive.exchange(), unused -> workspace.temporary(declarations(receive)));
    }

    private static List<String> declarations(Receive receive) {
        List<String> declarations = new ArrayList<>();
        for (Column column : receive.columns()) {
            declarations.add("c" + declarations.size() + " " + DuckSql.type(column.type()));
        }
        return declarations.isEmpty() ? List.of("dummy BOOLEAN") : declarations;
    }

    /** Gives when the last input had arrived, in {@link System#nanoTime}. */
    long drain(Inlet inlet) {
        for (Optional<Inlet.Arrival> next = inlet.take(); next.isPresent(); next = inlet.take()) {
            Batch batch = next.get().batch();
            gathered.computeIfAbsent(next.get().exchange(), unused -> new ArrayList<>())
                    .add(batch);
            gatheredBytes += batch.bytes();
            if (gatheredBytes >= GATHERED_BYTES || workspace.isCrowded()) {
                land();
            }
        }
        long arrived = System.nanoTime();
        land();
        return arrived;
    }

    private void land() {
        tables.forEach((exchange, table) -> {
            List<Batch> batches = gathered.get(exchange);
            if (batches != null) {
                workspace.insert(table, batches);
            }
        });
        close();
    }

    @Override
    public void close() {
        gathered.values().forEach(batches -> batches.forEach(Batch::close));
        gathered.clear();
        gatheredBytes = 0;
    }
}
