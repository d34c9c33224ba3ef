package org.agoradb.broker;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.TaskSpec;

/** What the candidates answered, and what it takes to accept their bids. */
public final class Round {
    private final Origin origin;
    private final Map<TaskId, TaskSpec> specs;
    private final ListMultimap<TaskId, Quote> quotes = ArrayListMultimap.create();
    private final Map<Bid, ByteString> tickets = new HashMap<>();
    private boolean missesAHolder;
    private Timestamp clock = Timestamp.ORIGIN;

    Round(Origin origin, Map<TaskId, TaskSpec> specs) {
        this.origin = origin;
        this.specs = specs;
    }

    /** In order of site. */
    public List<Quote> quotes(TaskId task) {
        return Collections.unmodifiableList(quotes.get(task));
    }

    public List<Bid> bids(TaskId task) {
        return quotes.get(task).stream()
                .filter(Bid.class::isInstance)
                .map(Bid.class::cast)
                .toList();
    }

    /** The greatest of the holders' clocks. A snapshot there sees every commit acknowledged before the round. */
    public Timestamp clock() {
        return clock;
    }

    /** Whether a holder did not answer, so that no other plan would fare better. */
    public boolean missesAHolder() {
        return missesAHolder;
    }

    /** For each winning site, its contract, still without a snapshot. */
    public Map<SiteId, Contract.Builder> contracts(Collection<Bid> winners) {
        Map<Integer, String> sites = winners.stream()
                .collect(toMap(bid -> bid.task().number(), bid -> bid.site().name()));
        Map<SiteId, Contract.Builder> contracts = new TreeMap<>();
        for (Bid bid : winners.stream()
                .sorted(Comparator.comparingInt(bid -> bid.task().number()))
                .toList()) {
            contracts
                    .computeIfAbsent(
                            bid.site(),
                            unused -> Contract.newBuilder().setOrigin(origin).putAllWinners(sites))
                    .addItems(Contract.Item.newBuilder()
                            .setTask(specs.get(bid.task()))
                            .setTicket(tickets.get(bid)));
        }
        return contracts;
    }

    void add(SiteId site, Quotes answer, boolean holder) {
        if (holder) {
            clock = clock.max(new Timestamp(answer.getClock()));
        }
        for (Quotes.Quote quote : answer.getQuotesList()) {
            TaskId task = new TaskId(quote.getTask());
            if (quote.hasBid()) {
                Bid bid = new Bid(
                        task,
                        site,
                        new Money(quote.getBid().getCostMicros()),
                        Duration.ofNanos(quote.getBid().getDelayNanos()),
                        Duration.ofMillis(quote.getBid().getExpirationMillis()));
                tickets.put(bid, quote.getBid().getTicket());
                quotes.put(task, bid);
            } else {
                quotes.put(task, new Refusal(task, site, quote.getRefusal()));
            }
        }
    }

    void addSilence(SiteId site, RequestForBids request, String reason, boolean holder) {
        missesAHolder |= holder;
        for (TaskSpec spec : request.getTasksList()) {
            TaskId task = new TaskId(spec.getId());
            quotes.put(task, new Refusal(task, site, reason));
        }
    }
}
