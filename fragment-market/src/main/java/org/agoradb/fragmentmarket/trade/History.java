package org.agoradb.fragmentmarket.trade;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.id.FragmentId;
import org.agoradb.proto.TradingHistory;
import org.agoradb.storage.Records;

/** A site's demand for the fragments that it uses or serves, and which copies it bought. Noting never waits for the disk. */
final class History {
    static final int MOST_FRAGMENTS = 4096;
    private static final int KEPT_DEALS = 64;
    private static final double FORGOTTEN = 0.01;
    private static final String RECORD = "history";

    private record Entry(Demand demand, Instant at) {}

    private final Records records;
    private final InstantSource clock;
    private final Supplier<Duration> horizon;
    private final Map<FragmentId, Entry> entries = new LinkedHashMap<>();
    private final Set<FragmentId> bought = new HashSet<>();
    private final Queue<String> deals = EvictingQueue.create(KEPT_DEALS);
    private final Object saving = new Object();
    private TradingHistory saved;

    History(Records records, InstantSource clock, Supplier<Duration> horizon) {
        this.records = records;
        this.clock = clock;
        this.horizon = horizon;
        saved = Records.parse(TradingHistory.parser(), records.get(RECORD).orElse(ByteString.EMPTY));
        saved.getEntriesList()
                .forEach(entry -> entries.put(
                        Lot.id(entry.getFragment()),
                        new Entry(Demand.decode(entry.getDemand()), Instant.ofEpochMilli(entry.getAtMillis()))));
        saved.getBoughtList().forEach(ref -> bought.add(Lot.id(ref)));
        deals.addAll(saved.getDealsList());
    }

    synchronized Demand of(FragmentId fragment) {
        Entry entry = entries.get(fragment);
        return entry == null
                ? Demand.NONE
                : entry.demand().fadedBy(Duration.between(entry.at(), clock.instant()), horizon.get());
    }

    synchronized Map<FragmentId, Demand> all() {
        return Maps.toMap(entries.keySet(), this::of);
    }

    /** When it is full, the fragment that was noted longest ago is forgotten. */
    synchronized void add(FragmentId fragment, Demand more) {
        Demand sum = take(fragment).plus(more);
        entries.put(fragment, new Entry(sum, clock.instant()));
        if (entries.size() > MOST_FRAGMENTS) {
            entries.remove(entries.keySet().iterator().next());
        }
    }

    synchronized Demand take(FragmentId fragment) {
        Demand demand = of(fragment);
        entries.remove(fragment);
        return demand;
    }

    synchronized boolean isBought(FragmentId copy) {
        return bought.contains(copy);
    }

    synchronized void markBought(FragmentId copy) {
        bought.add(copy);
    }

    synchronized void keepBought(Predicate<FragmentId> still) {
        bought.removeIf(still.negate());
    }

    /** Makes a deal's change durably, unless it has been made. */
    void once(String deal, Runnable change) {
        synchronized (this) {
            if (!deals.contains(deal)) {
                change.run();
                deals.add(deal);
            }
        }
        save();
    }

    void save() {
        synchronized (saving) {
            TradingHistory current = encode();
            if (!current.equals(saved)) {
                records.put(RECORD, current.toByteString());
                saved = current;
            }
        }
    }

    private synchronized TradingHistory encode() {
        entries.keySet().removeIf(fragment -> of(fragment).activity() < FORGOTTEN);
        TradingHistory.Builder all = TradingHistory.newBuilder().addAllDeals(deals);
        entries.forEach((fragment, entry) -> all.addEntriesBuilder()
                .setFragment(Lot.ref(fragment))
                .setAtMillis(entry.at().toEpochMilli())
                .setDemand(entry.demand().encode()));
        bought.forEach(copy -> all.addBought(Lot.ref(copy)));
        return all.build();
    }
}
