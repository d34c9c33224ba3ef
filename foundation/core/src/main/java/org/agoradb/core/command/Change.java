package org.agoradb.core.command;

import java.util.List;
import org.agoradb.core.plan.Column;
import org.agoradb.core.schema.TableDefinition;

/**
 * An insert, update or delete: an update deletes a row and inserts its successor.
 *
 * <p>Each source row is one affected row. It holds, in this order: if {@code deletes}, the fragment number and row id
 * of the row to delete, both NULL when there is none; if {@code inserts}, a value of the right type for each of the
 * table's columns; then the values to return. Defaults and checks are already applied; {@code NOT NULL} and keys are
 * not.
 *
 * @param returning empty when the statement returns only a count
 */
public record Change(TableDefinition table, boolean deletes, boolean inserts, RowSource source, List<Column> returning)
        implements Command {}
