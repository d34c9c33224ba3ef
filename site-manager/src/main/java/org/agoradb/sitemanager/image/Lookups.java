package org.agoradb.sitemanager.image;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.storage.Stamp;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** Reads one task's rows by key straight from storage, with no engine. {@code check} may stop any wait by throwing. */
public record Lookups(Images images, Snapshot snapshot, Runnable check) {
    private static final int MOST_KEYS = 16;

    /** A scan's rows; empty unless it names a few whole keys of a unique index. */
    public Optional<List<List<@Nullable Object>>> rows(Scan scan) {
        return scan.lookup()
                .filter(lookup -> scan.asOf().isEmpty()
                        && findsFewRows(lookup, images.holdings().check(scan)))
                .map(lookup -> read(scan, lookup));
    }

    private static boolean findsFewRows(Scan.Lookup lookup, TableDefinition table) {
        return lookup.keys().size() <= MOST_KEYS
                && table.keyed().stream()
                        .anyMatch(index -> index.id() == lookup.index()
                                && index.isUnique()
                                && lookup.keys().stream()
                                        .allMatch(key ->
                                                key.size() == index.columns().size()));
    }

    private List<List<@Nullable Object>> read(Scan scan, Scan.Lookup lookup) {
        Optional<Stamp> own = images.awaitReadable(scan, snapshot, check);
        TableDefinition table = images.holdings().check(scan);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (FragmentId fragment : scan.fragmentIds()) {
            images.storage().reader().lookUp(fragment, table, lookup, snapshot.at(), own, (rowId, values) -> {
                List<@Nullable Object> row = new ArrayList<>();
                for (int column : scan.columnIds()) {
                    row.add(
                            switch (column) {
                                case Scan.ROW_ID -> rowId;
                                case Scan.FRAGMENT -> (long) fragment.number();
                                default -> values.get(table.position(column));
                            });
                }
                rows.add(row);
            });
        }
        images.requireKept(scan, snapshot.at());
        return rows;
    }
}
