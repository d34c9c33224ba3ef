package org.agoradb.core.schema;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.access.Access;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version of its definition.
 *
 * @param nextId the least id that none of its columns or indexes has ever had
 * @param materialization present if it is a materialized view
 * @param foreign present if its rows lie in an attached source
 * @param streaming present if it is a stream or a continuous query
 */
public record TableDefinition(
        TableId id,
        long version,
        QualifiedName name,
        List<ColumnDefinition> columns,
        List<IndexDefinition> indexes,
        List<CheckDefinition> checks,
        Placement placement,
        int nextId,
        Optional<Materialization> materialization,
        Optional<Foreign> foreign,
        Optional<Streaming> streaming,
        Access access)
        implements Relation {

    public TableDefinition(
            TableId id,
            long version,
            QualifiedName name,
            List<ColumnDefinition> columns,
            List<IndexDefinition> indexes,
            List<CheckDefinition> checks,
            Placement placement,
            int nextId) {
        this(
                id,
                version,
                name,
                columns,
                indexes,
                checks,
                placement,
                nextId,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Access.UNOWNED);
    }

    public Optional<ColumnDefinition> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public ColumnDefinition column(int columnId) {
        return columns.get(position(columnId));
    }

    /** Its indexes but for text indexes. */
    public List<IndexDefinition> keyed() {
        return indexes.stream().filter(index -> index.language().isEmpty()).toList();
    }

    /** Where a column stands in a row. */
    public int position(int columnId) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).id() == columnId) {
                return i;
            }
        }
        throw new IllegalArgumentException(name + " has no column " + columnId);
    }

    public TableDefinition with(Placement where) {
        return new TableDefinition(
                id,
                version,
                name,
                columns,
                indexes,
                checks,
                where,
                nextId,
                materialization,
                foreign,
                streaming,
                access);
    }

    public TableDefinition with(Access other) {
        return new TableDefinition(
                id,
                version,
                name,
                columns,
                indexes,
                checks,
                placement,
                nextId,
                materialization,
                foreign,
                streaming,
                other);
    }

    /** Whether a site may ask about its rows, as a query's home or in any other way. */
    public boolean trusts(SiteId site) {
        return access.trust().isEmpty() || placement.permits(site);
    }

    public TableDefinition with(Materialization view) {
        return new TableDefinition(
                id,
                version,
                name,
                columns,
                indexes,
                checks,
                placement,
                nextId,
                Optional.of(view),
                foreign,
                streaming,
                access);
    }

    public TableDefinition with(Streaming kind) {
        return new TableDefinition(
                id,
                version,
                name,
                columns,
                indexes,
                checks,
                placement,
                nextId,
                materialization,
                foreign,
                Optional.of(kind),
                access);
    }

    /** Present for a stream. */
    public Optional<Streaming.Events> events() {
        return streaming.filter(Streaming.Events.class::isInstance).map(Streaming.Events.class::cast);
    }

    /** Present for a continuous query. */
    public Optional<Streaming.Standing> standing() {
        return streaming.filter(Streaming.Standing.class::isInstance).map(Streaming.Standing.class::cast);
    }

    /** What it is, as SQL and messages call it. */
    public String kind() {
        if (streaming.isPresent()) {
            return events().isPresent() ? "stream" : "continuous query";
        }
        return materialization.isPresent() ? "materialized view" : "table";
    }

    /** Whether its rows lie outside its holder's storage, in a source or a log. */
    public boolean isFetched() {
        return foreign.isPresent() || events().isPresent();
    }

    /** Refuses what only a table with rows of its own allows. */
    public void requireNative(String action) {
        foreign.ifPresent(origin -> {
            throw Problem.FOREIGN.with(name.name(), origin.source(), action);
        });
        if (events().isPresent()) {
            throw Problem.NOT_A_TABLE.with(name.name(), kind(), action);
        }
    }

    /** The error for a site that it does not trust. */
    public AgoraException distrust(SiteId site) {
        return Problem.DENIED.with(
                name + " is restricted to " + access.trust().orElseThrow() + ", which leaves out " + site);
    }

    /** A materialized view with the rows of another snapshot, which is its next version. */
    public TableDefinition refreshedAt(Timestamp asOf) {
        Materialization old = materialization.orElseThrow();
        return new TableDefinition(
                id,
                version + 1,
                name,
                columns,
                indexes,
                checks,
                placement,
                nextId,
                Optional.of(new Materialization(old.plan(), old.dependencies(), old.refresh(), asOf)),
                foreign,
                streaming,
                access);
    }

    /** A materialized view or a continuous query as the view that it also is. */
    public Optional<ViewDefinition> asView() {
        return materialization
                .map(view -> new ViewDefinition(id, version, name, view.plan(), view.dependencies(), access))
                .or(() -> standing()
                        .map(query ->
                                new ViewDefinition(id, version, name, query.plan(), query.dependencies(), access)));
    }

    /** Refuses a row from another site that could not be one of this table's. Once stored, it would spoil every scan. */
    public void requireWellFormed(List<? extends @Nullable Object> row) {
        if (row.size() != columns.size()) {
            throw Problem.MALFORMED_MESSAGE.with("a row of " + name + " has " + row.size() + " values");
        }
        for (int i = 0; i < row.size(); i++) {
            ColumnDefinition column = columns.get(i);
            Object value = row.get(i);
            if (value != null && !Values.fits(value, column.type())) {
                throw Problem.MALFORMED_MESSAGE.with(
                        "a value does not fit column \"" + column.name() + "\" of " + name);
            }
        }
    }

    /** The fragment in which a whole row belongs. */
    public Fragment fragmentFor(List<? extends @Nullable Object> row) {
        return placement.fragmentFor(
                placement.scheme() == Placement.Scheme.SINGLE ? null : row.get(position(placement.keyColumn())));
    }
}
