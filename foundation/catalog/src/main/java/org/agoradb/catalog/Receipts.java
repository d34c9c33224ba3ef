package org.agoradb.catalog;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.storage.Records;

/** The relocations that brought this site an attachment, kept through restarts until each is acknowledged. */
public final class Receipts {
    private final Records records;
    private final Function<TableId, Optional<TableDefinition>> tables;

    private final Arrivals arrivals;

    Receipts(Records records, Arrivals arrivals, Function<TableId, Optional<TableDefinition>> tables) {
        this.records = records;
        this.arrivals = arrivals;
        this.tables = tables;
    }

    public List<Relocation> pending() {
        return records.all().values().stream()
                .map(record -> Relocation.decode(Records.parse(RelocationSpec.parser(), record)))
                .filter(relocation -> !arrivals.isPledged(relocation.before().id()))
                .toList();
    }

    public void acknowledge(Relocation.Attachment attachment) {
        records.remove(attachment.id());
    }

    /**
     * Comes before the relocation is recorded, and shows only after. So a commit that a crash repeats either has shown
     * nothing yet, or adds nothing.
     */
    void add(Relocation relocation) {
        if (!relocation.attachment().content().isEmpty()
                && tables.apply(relocation.before().id())
                        .map(table -> awaits(table, relocation))
                        .orElse(true)) {
            records.put(
                    relocation.attachment().id(), relocation.encode().build().toByteString());
        }
    }

    private static boolean awaits(TableDefinition table, Relocation relocation) {
        return table.placement()
                .updated(relocation.before().placement().fragments())
                .fragments()
                .containsAll(relocation.replaced());
    }
}
