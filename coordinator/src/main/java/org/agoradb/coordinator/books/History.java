package org.agoradb.coordinator.books;

import com.google.common.base.Suppliers;
import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.coordinator.choice.Frontier;
import org.agoradb.coordinator.choice.Offers;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.market.Money;

/** The queries of this site's clients that are running, and the latest that have ended. */
public final class History {
    private static final int KEPT_QUERIES = 1000;
    private static final int KEPT_BIDS = 4000;
    private static final int KEPT_TASKS = 4000;
    private static final int KEPT_FRONTIERS = 100;

    /** One undominated deal that was on offer for a query. */
    public record Offered(String query, Money cost, Duration delay) {}

    private final Map<String, Supplier<Receipt>> running = new LinkedHashMap<>();
    private final Queue<Dossier.Bought> queries = EvictingQueue.create(KEPT_QUERIES);
    private final Queue<Dossier.Quoted> bids = EvictingQueue.create(KEPT_BIDS);
    private final Queue<Dossier.Worked> tasks = EvictingQueue.create(KEPT_TASKS);

    /** A greedy choice needs no frontier, so each is worked out only when somebody first looks. */
    private final Queue<Supplier<List<Offered>>> frontiers = EvictingQueue.create(KEPT_FRONTIERS);

    synchronized void open(String query, Supplier<Receipt> soFar) {
        running.put(query, soFar);
    }

    synchronized void withdraw(String query) {
        running.remove(query);
    }

    synchronized void add(Receipt receipt, Bill bill, Money charged) {
        String query = receipt.query();
        running.remove(query);
        Dossier dossier = Dossier.of(receipt, bill, Optional.of(charged));
        queries.add(dossier.query());
        bids.addAll(dossier.bids());
        tasks.addAll(dossier.tasks());
        List<Offers> offers = receipt.offers();
        if (!offers.isEmpty()) {
            frontiers.add(Suppliers.memoize(() -> Frontier.ofAll(offers).deals().stream()
                    .map(deal -> new Offered(query, deal.cost(), deal.delay()))
                    .toList()));
        }
    }

    public List<Dossier.Bought> queries() {
        return withRunning(queries, dossier -> List.of(dossier.query()));
    }

    public List<Dossier.Quoted> bids() {
        return withRunning(bids, Dossier::bids);
    }

    public List<Dossier.Worked> tasks() {
        return withRunning(tasks, Dossier::tasks);
    }

    public List<Offered> frontiers() {
        List<Supplier<List<Offered>>> latest;
        synchronized (this) {
            latest = List.copyOf(frontiers);
        }
        return latest.stream().flatMap(frontier -> frontier.get().stream()).toList();
    }

    private synchronized <T> List<T> withRunning(Queue<T> ended, Function<Dossier, List<T>> part) {
        List<T> all = new ArrayList<>(ended);
        for (Supplier<Receipt> soFar : running.values()) {
            Receipt receipt = soFar.get();
            all.addAll(part.apply(Dossier.of(receipt, Bill.of(receipt), Optional.empty())));
        }
        return all;
    }
}
