package org.agoradb.transactions;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.storage.Edit;

/** A catalog of one table that never changes. */
record OneTable(TableDefinition table) implements Tables {
    @Override
    public TableDefinition definitionFor(Edit edit, Optional<Amendment> staged) {
        return table;
    }

    @Override
    public void requireCurrent(FragmentId fragment) {}

    @Override
    public void stage(Amendment amendment) {}

    @Override
    public void commit(Amendment amendment) {}

    @Override
    public void abort(Amendment amendment) {}

    @Override
    public void recover(List<Amendment> inDoubt) {}
}
