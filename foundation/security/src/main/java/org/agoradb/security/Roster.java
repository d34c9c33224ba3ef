package org.agoradb.security;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.type.Micros;
import org.agoradb.proto.RosterEntry;
import org.agoradb.proto.RosterSpec;
import org.agoradb.storage.Records;

/** This site's replica of the roster. */
public final class Roster {
    /** It is one record, so that a statement's entries are stored together. */
    private static final String RECORD = "roster";

    private final SiteId self;
    private final Records records;
    private final Supplier<Safeguards> safeguards;
    private volatile Roll roll;

    /** Until a keeper has said so, an empty roster is no proof that the federation is open. */
    private volatile boolean heard;

    public Roster(SiteId self, Records records, Supplier<Safeguards> safeguards) {
        this.self = self;
        this.records = records;
        this.safeguards = safeguards;
        Optional<RosterSpec> stored = records.get(RECORD).map(record -> Records.parse(RosterSpec.parser(), record));
        heard = stored.isPresent();
        roll = Roll.EMPTY.with(stored.map(RosterSpec::getEntriesList).orElse(List.of()));
    }

    /** What users are to be judged by. */
    public Roll roll() {
        if (!heard && !safeguards.get().isKeeper(self)) {
            throw Problem.NOT_SERVING.with("still waiting to hear who the users are, from "
                    + safeguards.get().namedKeepers());
        }
        return roll;
    }

    Roll asFarAsKnown() {
        return roll;
    }

    public boolean isExpelled(SiteId site) {
        return roll.expelled().contains(site);
    }

    /** Dates some entries later than all that this site has heard of, whatever the other keepers' clocks say. */
    synchronized void amend(Function<Roll, Collection<RosterEntry>> amendments) {
        long time = Math.max(
                Micros.of(Instant.now()),
                roll.entries().stream().mapToLong(RosterEntry::getTime).max().orElse(0) + 1);
        enter(amendments.apply(roll).stream()
                .map(entry ->
                        entry.toBuilder().setTime(time).setAuthor(self.name()).build())
                .toList());
    }

    synchronized void enter(List<RosterEntry> entries) {
        List<RosterEntry> news = roll.news(entries);
        if (!heard || !news.isEmpty()) {
            Roll next = roll.with(news);
            records.put(RECORD, next.spec().toByteString());
            roll = next;
            heard = true;
        }
    }
}
