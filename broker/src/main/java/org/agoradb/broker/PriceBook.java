package org.agoradb.broker;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Task;
import org.agoradb.yellowpages.Directory;

/** What sites have lately asked, from which a purchase order's terms are guessed. */
public final class PriceBook {
    /** As long as a bid stays open. After it, repeated work goes to auction once more. */
    private static final Duration LIFE = Duration.ofSeconds(20);

    private static final int MOST_ENTRIES = 10_000;

    /** The credits for a standard second at a site that has not been heard from. */
    private static final double LIST_PRICE = 1;

    /** What was asked for a fragment says nothing once it has other holders. */
    private record Work(String requester, long shape, List<SiteId> holders) {}

    /** A site's answer, and the load that it advertised then. */
    private record Past(Quote quote, double load) {}

    private final Directory directory;
    private final Cache<Work, Map<SiteId, Past>> answers;
    private final Cache<SiteId, Double> rates;

    public PriceBook(Directory directory, Ticker ticker) {
        this.directory = directory;
        Caffeine<Object, Object> bounded =
                Caffeine.newBuilder().maximumSize(MOST_ENTRIES).executor(Runnable::run);
        this.rates = bounded.build();
        this.answers = bounded.expireAfterWrite(LIFE).ticker(ticker::read).build();
    }

    /** Whether there was an auction for such a task lately. */
    public boolean knows(String requester, Task task, Effort effort) {
        return answers.getIfPresent(new Work(requester, effort.shape(), task.holders())) != null;
    }

    /** Notes an auction's answers for a task. A contractor that only resells is worth an order if it can forward it. */
    public void noteAuction(String requester, Task task, Effort effort, List<Quote> quotes) {
        Map<SiteId, Past> bySite = new ConcurrentHashMap<>();

        for (Quote quote : quotes) {
            Past own = bySite.get(quote.site());
            if (quote instanceof Bid bid && !task.canRunAt(bid.performer())) {
                continue;
            }
            if (!(quote instanceof Bid bid) || bid.subcontractors().isEmpty()) {
                note(quote, effort, bySite);
            } else if (task.output().routes().isEmpty() && own != null && own.quote() instanceof Refusal) {
                note(bid, effort, bySite);
            }
        }
        answers.put(new Work(requester, effort.shape(), task.holders()), bySite);
    }

    /** Notes a site's answer to an order, which does not put off the next auction. */
    public void noteOrder(String requester, Task task, Effort effort, Quote answer) {
        Map<SiteId, Past> bySite = answers.getIfPresent(new Work(requester, effort.shape(), task.holders()));
        note(answer, effort, bySite == null ? new HashMap<>() : bySite);
    }

    /** The round that is to be expected, from past answers where there are any and from advertisements otherwise. */
    public Round guess(String requester, List<Task> tasks, Function<Task, Effort> efforts) {
        Round round = new Round(tasks, true);

        candidates(tasks).forEach((site, own) -> {
            OptionalDouble load = directory.load(site);
            for (Task task : own) {
                if (load.isPresent() && task.canRunAt(site)) {
                    Effort effort = efforts.apply(task);
                    Map<SiteId, Past> bySite =
                            answers.getIfPresent(new Work(requester, effort.shape(), task.holders()));
                    Past past = bySite == null ? null : bySite.get(site);
                    round.add(underLoad(
                            past == null ? advertised(task, site, effort) : past, task.id(), load.getAsDouble()));
                }
            }
        });
        return round;
    }

    private Map<SiteId, List<Task>> candidates(List<Task> tasks) {
        List<SiteId> holders = tasks.size() == 1 ? tasks.get(0).holders() : List.of();
        return holders.size() == 1 ? Map.of(holders.get(0), tasks) : new Candidates(directory).of(tasks, List.of());
    }

    private void note(Quote quote, Effort effort, Map<SiteId, Past> bySite) {
        double load = directory.load(quote.site()).orElse(0);
        if (quote instanceof Bid bid) {

            rates.put(bid.site(), bid.cost().credits().doubleValue() / effort.standardSeconds() / (1 + load));
        }
        bySite.put(quote.site(), new Past(quote, load));
    }

    private Past advertised(Task task, SiteId site, Effort effort) {
        double rate = requireNonNullElse(rates.getIfPresent(site), LIST_PRICE);
        double seconds = effort.standardSeconds();
        return new Past(new Bid(task.id(), site, Money.ofCredits(rate * seconds), Effort.delay(seconds), LIFE), 0);
    }

    private static Quote underLoad(Past past, TaskId task, double load) {
        if (past.quote() instanceof Refusal refusal) {
            return new Refusal(task, refusal.site(), refusal.reason());
        }
        Bid bid = (Bid) past.quote();
        double factor = (1 + load) / (1 + past.load());
        return new Bid(
                task,
                bid.site(),
                new Money(Math.round(bid.cost().micros() * factor)),
                Effort.delay(bid.delay().toNanos() / 1e9 * factor),
                bid.expiration(),
                List.of(),
                bid.asOf());
    }
}
