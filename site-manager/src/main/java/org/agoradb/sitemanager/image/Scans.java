package org.agoradb.sitemanager.image;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.sitemanager.engine.RowAppender;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.storage.RowReader;
import org.agoradb.storage.Stamp;
import org.agoradb.transactions.Snapshot;

/** Turns one task's scans into SQL over what its snapshot sees. */
public final class Scans {
    /** Reading this many versions from storage is quicker than a commit to their image. */
    static final int FEW_VERSIONS = 500;

    private final Images images;
    private final Operator plan;
    private final Workspace workspace;
    private final Snapshot snapshot;
    private final Runnable check;
    private final List<Scan> selected = new ArrayList<>();

    Scans(Images images, Operator plan, Workspace workspace, Snapshot snapshot, Runnable check) {
        this.plan = plan;
        this.images = images;
        this.workspace = workspace;
        this.snapshot = snapshot;
        this.check = check;
    }

    /** A query for a scan's rows. It waits for the commits that the snapshot may have to see. */
    public String select(Scan scan) {
        selected.add(scan);
        Snapshot seen = snapshotOf(scan);
        Optional<Stamp> own = images.awaitReadable(scan, seen, check);
        TableDefinition table = images.holdings().check(scan);
        Optional<Search> search = search(scan, table);
        List<String> parts = new ArrayList<>();
        for (FragmentId fragment : scan.fragmentIds()) {
            Layout layout = images.layout(fragment, table);
            String columns = scan.columnIds().isEmpty()
                    ? "true"
                    : scan.columnIds().stream().map(layout::read).collect(joining(", "));
            sources(layout, scan.lookup(), search, seen.at(), own)
                    .forEach(source -> parts.add("SELECT " + columns + " FROM " + source));
        }
        return String.join(" UNION ALL ", parts);
    }

    /** What a text index can tell of the filter on a scan, if every reader of the scan has that filter. */
    private Optional<Search> search(Scan scan, TableDefinition table) {
        if (table.keyed().size() == table.indexes().size()) {
            return Optional.empty();
        }
        List<Operator> readers = plan.all(Operator.class).stream()
                .filter(step -> step.inputs().contains(scan))
                .distinct()
                .toList();
        return readers.size() == 1 && readers.get(0) instanceof Operator.Filter filter
                ? Search.of(filter.condition(), scan, table)
                : Optional.empty();
    }

    /** Time travel sees none of the transaction's own writes, and nothing past its snapshot. */
    private Snapshot snapshotOf(Scan scan) {
        return scan.asOf()
                .map(time -> Snapshot.of(new Timestamp(
                        Math.max(0, Math.min(Micros.of(time), snapshot.at().micros())))))
                .orElse(snapshot);
    }

    private List<String> sources(
            Layout layout, Optional<Scan.Lookup> lookup, Optional<Search> search, Timestamp at, Optional<Stamp> own) {
        RowReader reader = images.storage().reader();
        if (lookup.isPresent()) {
            return fetched(
                    layout, rows -> reader.lookUp(layout.fragment(), layout.table(), lookup.get(), at, own, rows));
        }
        boolean few = images.state(layout)
                .filter(state -> state.changes() <= FEW_VERSIONS)
                .isPresent();
        if (few && !images.reaches(layout, at)) {
            return fetched(layout, rows -> reader.scan(layout.fragment(), layout.table(), at, own, rows));
        }
        return imageAndOwnWrites(
                layout, search.flatMap(words -> found(layout, words, at)).orElse(layout.name()), at, own);
    }

    /** Copies rows from storage into a temporary table. */
    private List<String> fetched(Layout layout, Consumer<RowReader.RowConsumer> read) {
        String found = workspace.temporary(layout.declarations("row_id"));
        try (RowAppender appender = workspace.appender(found, layout.types())) {
            read.accept((rowId, values) -> {
                check.run();
                appender.append(values, rowId);
            });
            appender.flush();
        }
        return List.of(found);
    }

    /** The part of an image that a search finds. The limit keeps DuckDB from testing the condition on all of it first. */
    private Optional<String> found(Layout layout, Search search, Timestamp at) {
        String ids = workspace.temporary(List.of("row_id BIGINT"));
        try (RowAppender appender = workspace.appender(ids, List.of())) {
            boolean searched =
                    images.texts().find(layout, search, at, check, rowId -> appender.append(List.of(), rowId));
            appender.flush();
            return Optional.of("(FROM " + layout.name() + " SEMI JOIN " + ids + " USING (row_id) LIMIT "
                            + (Long.MAX_VALUE >> 2) + ")")
                    .filter(sql -> searched);
        }
    }

    private List<String> imageAndOwnWrites(Layout layout, String image, Timestamp at, Optional<Stamp> own) {
        images.reaching(layout, at);

        String committed = image + " WHERE born <= " + at.micros() + " AND died > " + at.micros();
        if (own.isEmpty()) {
            return List.of(committed);
        }
        String inserted = workspace.temporary(ChangeWriter.declarations(layout));
        try (ChangeWriter writer = new ChangeWriter(workspace, inserted, layout, check)) {
            images.storage().reader().uncommitted(layout.fragment(), layout.table(), own.get(), writer);
            String kept = writer.finish()
                    .map(deaths -> "row_id NOT IN (SELECT row_id FROM " + deaths + ")")
                    .orElse("true");
            return List.of(committed + " AND " + kept, inserted + " WHERE " + kept);
        }
    }

    /** Once the query has begun, makes sure that nothing that it needs was collected before. */
    public void confirm() {
        selected.forEach(scan -> images.requireKept(scan, snapshotOf(scan).at()));
    }

    /** Names the real cause when a task failed because an image went from under it, so that it is run again. */
    public AgoraException explain(AgoraException failure) {
        AgoraException cause = images.explain(workspace, failure);
        selected.forEach(images.holdings()::check);
        return cause;
    }
}
