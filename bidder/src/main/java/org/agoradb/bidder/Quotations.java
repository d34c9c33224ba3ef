package org.agoradb.bidder;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.agoradb.bidder.pricing.Job;
import org.agoradb.bidder.pricing.Price;
import org.agoradb.bidder.pricing.Pricing;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Quotes;

/** This site's own terms for tasks. */
final class Quotations {

    private final SiteId self;
    private final Estimates estimates;
    private final Pricing pricing;
    private final Workshop workshop;

    Quotations(SiteId self, Estimates estimates, Pricing pricing, Workshop workshop) {
        this.self = self;

        this.estimates = estimates;
        this.pricing = pricing;
        this.workshop = workshop;
    }

    Effort effort(Task task) {
        return workshop.effort(task);
    }

    /** Whether the policy has a price for the task. It does not hear of the question. */
    boolean accepts(Enquiry enquiry, Task task) {
        return pricing.price(job(enquiry, task, effort(task))) instanceof Price.Asked;
    }

    /** A bid without a ticket, or a refusal. The policy hears of it only if it is {@code binding}. */
    Quotes.Quote quote(Enquiry enquiry, Task task, Effort effort, Stock.Supply supply, boolean binding) {
        if (supply instanceof Stock.Supply.Unfit unfit) {
            return Bids.refusal(task.id().number(), unfit.reason());
        }
        Optional<String> obstacle = workshop.obstacle(task);
        if (obstacle.isPresent()) {
            return Bids.refusal(task.id().number(), obstacle.get());
        }
        Job job = job(enquiry, task, effort);
        Price price = pricing.price(job);
        if (binding) {
            pricing.answered(enquiry.about(task.id()), job, price);
        }
        if (price instanceof Price.Refused refused) {
            return Bids.refusal(task.id().number(), refused.reason());
        }
        List<Quotes.Royalty> royalties = workshop.royalties(task);
        Money cost = royalties.stream()
                .map(royalty -> new Money(royalty.getCostMicros()))
                .reduce(((Price.Asked) price).cost(), Money::plus);
        Quotes.Bid.Builder bid = Quotes.Bid.newBuilder()
                .setCostMicros(cost.micros())
                .addAllRoyalties(royalties)
                .setDelayNanos(estimates.delay(effort).toNanos());
        if (enquiry.origin().getFirstRowCounts() && task.canRunAt(self)) {
            long firstRow = estimates.delay(workshop.untilFirstRow(task)).toNanos();
            bid.setFirstRowLeadNanos(Math.max(0, bid.getDelayNanos() - firstRow));
        }
        if (supply instanceof Stock.Supply.Dated dated) {
            bid.setAsOf(dated.asOf().micros());
        }
        return Bids.bid(task.id().number(), bid.build());
    }

    /** Prices rest on standard seconds and not on measured ones, so that the same work costs the same tomorrow. */
    private Job job(Enquiry enquiry, Task task, Effort effort) {
        double load = workshop.load();
        List<Scan> scans = task.scans();
        return new Job(
                enquiry.origin().getRequester(),
                new SiteId(enquiry.origin().getHome()),
                enquiry.buyer(),
                task.work().toString(),
                scans.stream().map(scan -> scan.name().toString()).distinct().toList(),
                scans.stream()
                        .flatMap(scan -> scan.fragments().stream())
                        .distinct()
                        .toList(),
                effort.rowsProcessed(),
                LocalDateTime.now(ZoneId.systemDefault()),
                load,
                new Job.Usage(effort.cpuSeconds() * (1 + load), effort.bytesRead(), effort.bytesSent()));
    }
}
