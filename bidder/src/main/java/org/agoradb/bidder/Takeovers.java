package org.agoradb.bidder;

import io.grpc.Context;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Quotes;
import org.agoradb.storage.Records;

/** Bids for a task whose fragments this site lacks, at a price and delay that include buying them. */
record Takeovers(Stock stock, FragmentSupply supply, Quotations quotations) {

    /** A site that cannot get the fragments, or would not run the task, says nothing. */
    Optional<Quotes.Quote> quote(Enquiry enquiry, Task task, boolean binding) {
        List<FragmentId> lacking = lacking(task);
        if (lacking.isEmpty()
                || !task.permits(stock.self())
                || !enquiry.contractors().isEmpty()
                || task.eligibility().standsIn()) {
            return Optional.empty();
        }
        FragmentSupply.Outlay outlay = FragmentSupply.Outlay.NONE;
        for (FragmentId fragment : lacking) {
            Optional<FragmentSupply.Outlay> one = supply.quote(fragment);
            if (one.isEmpty()) {
                return Optional.empty();
            }
            outlay = outlay.plus(one.get());
        }
        Quotes.Quote work = quotations.quote(enquiry, task, Effort.of(task, supply), new Stock.Supply.Fresh(), binding);
        Quotes.Bid bid = work.getBid().toBuilder()
                .setTicket(work.getBid().toByteString())
                .setCostMicros(outlay.price()
                        .plus(new Money(work.getBid().getCostMicros()))
                        .micros())
                .setDelayNanos(
                        outlay.time().plusNanos(work.getBid().getDelayNanos()).toNanos())
                .build();
        return work.hasBid() ? Optional.of(Bids.bid(work.getTask(), bid)) : Optional.empty();
    }

    /**
     * Buys what an awarded task lacks, and gives its terms less any outlay that another task has made meanwhile. Its
     * snapshot still holds, since a fragment brings its history along.
     */
    Quotes.Bid complete(Enquiry enquiry, Task task, Quotes.Bid terms) {
        if (task.canRunAt(stock.self())) {
            return terms;
        }
        Money cost =
                new Money(Records.parse(Quotes.Bid.parser(), terms.getTicket()).getCostMicros());
        Context call = Context.current();
        try {
            for (FragmentId fragment : lacking(task)) {
                cost = cost.plus(supply.buy(fragment, "to run a task of query " + Bids.query(enquiry.origin()), () -> {
                    if (call.isCancelled()) {
                        throw Problem.CANCELLED.with("a request of its home site");
                    }
                }));
            }
            return terms.toBuilder()
                    .clearTicket()
                    .setCostMicros(Math.min(cost.micros(), terms.getCostMicros()))
                    .build();
        } catch (AgoraException e) {
            throw Problem.BID_EXPIRED.with(stock.self(), task.id()).hint(e.getMessage());
        }
    }

    /** A site that the plan takes for a holder is not asked to become one: if it is none, the plan is stale. */
    private List<FragmentId> lacking(Task task) {
        return task.canRunAt(stock.self())
                ? List.of()
                : task.scans().stream()
                        .flatMap(scan -> scan.fragmentIds().stream())
                        .distinct()
                        .filter(fragment -> stock.holdings().held(fragment).isEmpty())
                        .toList();
    }
}
