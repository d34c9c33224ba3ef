package org.agoradb.streams.steward;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.HostingBid;
import org.agoradb.proto.HostingGrpc;
import org.agoradb.proto.HostingRequest;
import org.agoradb.streams.host.Venue;
import org.agoradb.transactions.Answers;

/** Finds a continuous query its host: the cheapest within its budget and, among equals, the nearest to its events. */
record Auction(Venue site, HostingRequest request, Streaming.Standing query) {
    private static final int MOST_BIDDERS = 16;
    private static final Duration DEADLINE = Duration.ofSeconds(2);

    record Award(SiteId host, Money hourly) {}

    /** A site that has lately failed the query, or given it up, wins only if no other bids. */
    Award hold(Set<SiteId> shunned) {
        Map<SiteId, CompletableFuture<HostingBid>> asked = Maps.toMap(
                bidders(),
                bidder -> Answers.<HostingBid>from(
                        bidder,
                        answer -> HostingGrpc.newStub(site.peers().channel(bidder))
                                .withDeadlineAfter(DEADLINE)
                                .bid(request, answer)));
        List<Award> bids = new ArrayList<>();
        List<AgoraException> refusals = new ArrayList<>();
        asked.forEach((bidder, bid) -> {
            try {
                bids.add(new Award(
                        bidder, new Money(Math.max(0, Answers.await(bid).getHourlyMicros()))));
            } catch (AgoraException e) {
                refusals.add(e);
            }
        });
        Award cheapest = bids.stream()
                .min(Comparator.comparing(Award::hourly))
                .orElseThrow(() -> refusals.stream()
                        .findFirst()
                        .orElse(Problem.NO_TAKER.with("the query: none that may have its data is up")));
        return bids.stream()
                .filter(bid -> query.budget()
                        .map(most -> bid.hourly.compareTo(most) <= 0)
                        .orElse(true))
                .min(Comparator.comparing((Award bid) -> shunned.contains(bid.host))
                        .thenComparing(Award::hourly))
                .orElseThrow(() -> Problem.OVER_BUDGET.with(
                        query.budget().orElseThrow() + " per hour",
                        "the cheapest host, " + cheapest.host + ", asks " + cheapest.hourly));
    }

    private List<SiteId> bidders() {
        List<SiteId> up = site.catalog().sitesUp();
        List<TableDefinition> read =
                query.plan().all(Scan.class).stream().map(site::table).toList();
        Stream<SiteId> holders = site.streams(query.plan()).stream()
                .flatMap(stream -> stream.placement().fragments().get(0).holders().stream());
        return Stream.of(holders, Stream.of(site.self()), up.stream())
                .flatMap(sites -> sites)
                .distinct()
                .filter(bidder ->
                        read.stream().allMatch(table -> table.placement().permits(bidder)))
                .limit(MOST_BIDDERS)
                .toList();
    }
}
