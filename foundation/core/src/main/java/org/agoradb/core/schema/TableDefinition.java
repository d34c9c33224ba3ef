package org.agoradb.core.schema;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version of its definition.
 *
 * @param nextId the least id that none of its columns or indexes has ever had
 */
public record TableDefinition(
        TableId id,
        long version,
        QualifiedName name,
        List<ColumnDefinition> columns,
        List<IndexDefinition> indexes,
        List<CheckDefinition> checks,
        Placement placement,
        int nextId)
        implements Relation {

    public Optional<ColumnDefinition> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public ColumnDefinition column(int columnId) {
        return columns.get(position(columnId));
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
        return new TableDefinition(id, version, name, columns, indexes, checks, where, nextId);
    }

    /** The fragment in which a whole row belongs. */
    public Fragment fragmentFor(List<? extends @Nullable Object> row) {
        return placement.fragmentFor(
                placement.scheme() == Placement.Scheme.SINGLE ? null : row.get(position(placement.keyColumn())));
    }
}
