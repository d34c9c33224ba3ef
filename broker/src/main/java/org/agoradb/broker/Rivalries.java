package org.agoradb.broker;

import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Rivals;

/** Tells bidders afterwards what they were up against, in batches, so that their owners can tune their prices. */
public final class Rivalries {
    /** How often {@link #tell} should be called. */
    public static final Duration PERIOD = Duration.ofSeconds(1);

    private static final int MOST_UNTOLD = 10_000;

    private record Untold(SiteId site, Rivals.Rival rival) {}

    private final SiteId self;
    private final Peers peers;
    private final Queue<Untold> untold = EvictingQueue.create(MOST_UNTOLD);

    public Rivalries(SiteId self, Peers peers) {
        this.self = self;
        this.peers = peers;
    }

    /** Notes the quotes for one task of an auction in which price counted. */
    public synchronized void note(String query, List<Quote> quotes) {
        for (Quote quote : quotes) {
            quotes.stream()
                    .filter(other -> other instanceof Bid && !other.site().equals(quote.site()))
                    .mapToLong(other -> ((Bid) other).cost().micros())
                    .min()
                    .ifPresent(cost -> untold.add(new Untold(
                            quote.site(),
                            Rivals.Rival.newBuilder()
                                    .setQuery(query)
                                    .setTask(quote.task().number())
                                    .setCostMicros(cost)
                                    .build())));
        }
    }

    /** It waits for no answer: a site that does not hear loses nothing but the news. */
    public void tell() {
        Map<SiteId, Rivals.Builder> news = new HashMap<>();
        synchronized (this) {
            untold.forEach(each -> news.computeIfAbsent(
                            each.site(), site -> Rivals.newBuilder().setBuyer(self.name()))
                    .addRivals(each.rival()));
            untold.clear();
        }
        news.forEach((site, rivals) -> {
            var unused = MarketGrpc.newFutureStub(peers.channel(site))
                    .withDeadlineAfter(PERIOD.multipliedBy(5))
                    .compare(rivals.build());
        });
    }
}
