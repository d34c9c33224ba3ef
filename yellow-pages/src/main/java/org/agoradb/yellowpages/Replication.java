package org.agoradb.yellowpages;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.PagesEntry;
import org.agoradb.proto.Replica;
import org.agoradb.proto.Replicated;

/** What one server has yet to tell each of the others. */
final class Replication {
    private static final int MOST_IN_REPLICA = 5000;
    private static final int MOST_BYTES = 2 << 20;

    private static final class Outbox {
        /** With whether the bulletin must go too. */
        final Map<SiteId, Boolean> unsent = new LinkedHashMap<>();

        long stint;
        boolean sending;
    }

    private final Map<SiteId, Outbox> outboxes = new LinkedHashMap<>();

    void among(Collection<SiteId> others) {
        outboxes.keySet().retainAll(others);
        others.forEach(server -> outboxes.computeIfAbsent(server, first -> new Outbox()));
    }

    void passOn(SiteId site, boolean withBulletin) {
        outboxes.values().forEach(outbox -> outbox.unsent.merge(site, withBulletin, Boolean::logicalOr));
    }

    /** A replica for each server that has none on its way, even with no news if {@code regardless}. Each must be {@link #sent}. */
    Map<SiteId, Replica.Builder> due(Registry registry, boolean settled, boolean regardless) {
        Map<SiteId, Replica.Builder> due = new LinkedHashMap<>();
        outboxes.forEach((server, outbox) -> {
            if (!outbox.sending && (regardless || !outbox.unsent.isEmpty())) {
                outbox.sending = true;
                Replica.Builder replica = take(outbox, registry);
                due.put(server, replica.setComplete(settled && outbox.unsent.isEmpty() ? outbox.stint : 0));
            }
        });
        return due;
    }

    /** A server that failed to answer, or that has started afresh, is sent everything once it answers. */
    void sent(SiteId server, Optional<Replicated> answer, Registry registry) {
        Outbox outbox = outboxes.get(server);
        if (outbox == null) {
            return;
        }
        outbox.sending = false;
        long stint = answer.map(Replicated::getStint).orElse(0L);
        if (stint != 0 && stint != outbox.stint) {
            registry.sites().forEach(site -> outbox.unsent.put(site, true));
        }
        outbox.stint = stint;
        answer.stream()
                .flatMap(replicated -> replicated.getLackingList().stream())
                .map(SiteId::new)
                .filter(site -> registry.listing(site)
                        .filter(listing ->
                                listing.getEdition() == registry.bulletin(site).getEdition())
                        .isPresent())
                .forEach(site -> outbox.unsent.put(site, true));
    }

    private static Replica.Builder take(Outbox outbox, Registry registry) {
        Replica.Builder replica = Replica.newBuilder();
        int bytes = 0;
        Iterator<Map.Entry<SiteId, Boolean>> unsent = outbox.unsent.entrySet().iterator();
        while (unsent.hasNext() && replica.getEntriesCount() < MOST_IN_REPLICA && bytes < MOST_BYTES) {
            Map.Entry<SiteId, Boolean> next = unsent.next();
            PagesEntry.Builder entry = registry.entry(next.getKey());
            if (next.getValue()) {
                bytes += entry.setBulletin(registry.bulletin(next.getKey()))
                        .getBulletin()
                        .getSerializedSize();
            }
            replica.addEntries(entry);
            unsent.remove();
        }
        return replica;
    }
}
