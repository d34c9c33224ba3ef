package org.agoradb.core.command;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.schema.ViewDefinition;

/** A change to the catalog. It was checked against the definitions that it names, and fails if those are stale. */
public sealed interface Definition extends Command {
    record CreateSchema(String name) implements Definition {}

    /** Makes another site the authority on a schema. */
    record MoveSchema(String name, SiteId to) implements Definition {}

    /** Makes the home site the authority on a schema, even if the present one does not answer. */
    record TakeSchema(String name) implements Definition {}

    /** Drops these tables and views together, and then these schemas. Whatever depends on them is among them. */
    record Drop(List<Relation> relations, List<String> schemas) implements Definition {}

    /** {@code contents} is the insert of {@code CREATE TABLE AS}; if it fails, the table must not stay. */
    record CreateTable(TableDefinition table, Optional<Change> contents) implements Definition {}

    /** Creates them all, or none. */
    record CreateTables(List<TableDefinition> tables) implements Definition {}

    /**
     * Any change to a table's name, columns, indexes or checks; what differs is found by id.
     *
     * @param fills by column id, the value that existing rows take in an added column; absent for NULL
     * @param validation a query that fails if existing rows break a new check or {@code NOT NULL}
     */
    record AlterTable(
            TableDefinition before, TableDefinition after, Map<Integer, Object> fills, Optional<Query> validation)
            implements Definition {}

    /** Changes who may use some tables and views, and nothing else of them. Each is there before and after. */
    record Regrant(Map<Relation, Relation> changes) implements Definition {}

    /** Creates a view, or replaces or renames the one of the same id. */
    record PutView(Optional<ViewDefinition> before, ViewDefinition after) implements Definition {}

    /** Creates a function, or replaces the one of the same id. */
    record PutFunction(Optional<FunctionDefinition> before, FunctionDefinition after, ByteString module)
            implements Definition {}

    /**
     * Fills a materialized view with its query's rows.
     *
     * @param view as it was {@code before}, but for the restrictions that it takes from its tables
     * @param old the fragment number and id of each row that it has; empty if the view is being created
     */
    record Materialize(TableDefinition before, TableDefinition view, RowSource rows, Optional<Query> old)
            implements Definition {}

    /** Deletes every row of these tables in one transaction. */
    record Truncate(List<Change> deletions) implements Definition {}
}
