package org.agoradb.catalog;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.proto.Takeover;
import org.agoradb.proto.TakeoverRecord;
import org.agoradb.storage.Records;

/** The takeovers of schemas that a site has heard of, which it never forgets, and by which it fences former authorities. */
final class Takeovers {
    private final SiteId self;
    private final Register register;
    private final Records records;
    private final Map<String, TakeoverRecord> bySchema = new ConcurrentHashMap<>();
    private final AtomicBoolean behind = new AtomicBoolean();

    Takeovers(SiteId self, Register register, Records records) {
        this.self = self;
        this.register = register;
        this.records = records;
        records.all().forEach((schema, record) -> bySchema.put(schema, Records.parse(TakeoverRecord.parser(), record)));
    }

    Map<String, Takeover> all() {
        return Map.copyOf(Maps.transformValues(bySchema, TakeoverRecord::getTakeover));
    }

    long term(String schema) {
        return record(schema).getTakeover().getTerm();
    }

    /** Refuses a revision whose home has missed a takeover, or that relies on this site as an authority when it has. */
    void check(Revision revision) {
        revision.authorities.forEach((schema, authority) -> {
            long theirs = revision.fencing.getTermsOrDefault(schema, 0);
            behind.compareAndSet(false, theirs > term(schema));
            if (theirs < term(schema) || (theirs > term(schema) && authority.equals(self))) {
                throw Problem.STALE.with(schema);
            }
        });
    }

    /** Whether a revision has shown that this site has missed a takeover, since this was last asked. */
    boolean takeDoubt() {
        return behind.getAndSet(false);
    }

    void accept(Directory directory) {
        directory
                .takeovers()
                .forEach((schema, takeover) -> accept(
                        schema,
                        takeover,
                        Optional.ofNullable(directory.authorities().get(schema))));
    }

    /** Does nothing unless the takeover is news. {@code authority} is empty if the schema has since been dropped. */
    void accept(String schema, Takeover takeover, Optional<SiteId> authority) {
        // The lock keeps strays from being forgotten as pointers before they are listed.
        synchronized (register) {
            if (takeover.getTerm() <= term(schema)) {
                return;
            }
            boolean deposed = self.equals(register.authorities().get(schema));
            Set<String> adopted = Set.copyOf(takeover.getAdoptedList());
            List<String> strays = register.relations(Set.of(Topic.schema(schema))).stream()
                    .filter(relation -> deposed
                            || isStray(relation)
                            || !relation.fragmentsAt(self).isEmpty())
                    .map(relation -> relation.id().toString())
                    .filter(id -> !adopted.contains(id))
                    .toList();
            // The strays are stored first and the term last, so a crash between neither loses them nor unfences this
            // site.
            store(
                    schema,
                    record(schema).toBuilder()
                            .clearStrays()
                            .addAllStrays(strays)
                            .build());
            authority.ifPresentOrElse(
                    site -> register.recordAuthority(schema, site), () -> register.forgetAuthority(schema));
            store(schema, record(schema).toBuilder().setTakeover(takeover).build());
        }
    }

    /** Whether it is one that this site has, and that its schema was taken over without. */
    boolean isStray(Versioned relation) {
        return record(relation.name().schema())
                .getStraysList()
                .contains(relation.id().toString());
    }

    List<TableId> strays() {
        return bySchema.values().stream()
                .flatMap(record -> record.getStraysList().stream())
                .map(TableId::parse)
                .toList();
    }

    void settled(TableId stray) {
        synchronized (register) {
            Maps.filterValues(bySchema, record -> record.getStraysList().contains(stray.toString()))
                    .forEach((schema, record) -> store(
                            schema,
                            record.toBuilder()
                                    .clearStrays()
                                    .addAllStrays(record.getStraysList().stream()
                                            .filter(id -> !id.equals(stray.toString()))
                                            .toList())
                                    .build()));
        }
    }

    private TakeoverRecord record(String schema) {
        return bySchema.getOrDefault(schema, TakeoverRecord.getDefaultInstance());
    }

    private void store(String schema, TakeoverRecord record) {
        records.put(schema, record.toByteString());
        bySchema.put(schema, record);
    }
}
