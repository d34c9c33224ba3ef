package org.agoradb.bidder;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.bidder.pricing.Pricing;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.storage.Records;

/**
 * A contractor's trade: it bids for tasks that others will run, adds its margin, passes on their rows and reports, and
 * pays them. Rows between tasks still go straight from the site that makes them to the site that takes them.
 */
public final class Subcontracts {
    /** The most contractors between a home site and the site that runs a task. */
    private static final int MOST_CONTRACTORS = 2;

    /**
     * A task to be handed on.
     *
     * @param terms what this site has bid for it; empty for a forwarded order, which is priced when it is taken
     */
    record Part(SiteId supplier, Contract.Item item, Optional<Resale> terms) {}

    record Resale(Quotes.Bid sold, Quotes.Bid bought) {}

    private final SiteId self;
    private final Pricing pricing;
    private final Suppliers suppliers;
    private final Executor threads;

    /** Each subcontract takes one of the {@code threads} while it runs. */
    public Subcontracts(SiteId self, Pricing pricing, Suppliers suppliers, Executor threads) {
        this.self = self;
        this.pricing = pricing;
        this.suppliers = suppliers;
        this.threads = threads;
    }

    /** For each task, the cheapest and the fastest that others offer. Each holds its supplier's bid as its ticket. */
    Quotes resales(Enquiry enquiry, RequestForBids request) {
        Quotes.Builder resales = Quotes.newBuilder();
        margin(enquiry).ifPresent(margin -> {
            ListMultimap<Integer, Quotes.Bid> offered = ArrayListMultimap.create();
            suppliers
                    .canvass(request.toBuilder().addContractors(self.name()).build())
                    .forEach((site, quotes) -> {
                        for (Quotes.Quote quote : quotes.getQuotesList()) {
                            if (Bids.decode(site, quote) instanceof Bid) {
                                resales.setClock(Math.max(resales.getClock(), quotes.getClock()));
                                offered.put(quote.getTask(), markedUp(site, quote.getBid(), margin));
                            }
                        }
                    });
            offered.asMap()
                    .forEach((task, bids) -> Stream.of(
                                    Collections.min(bids, Comparator.comparingLong(Quotes.Bid::getCostMicros)),
                                    Collections.min(bids, Comparator.comparingLong(Quotes.Bid::getDelayNanos)))
                            .distinct()
                            .forEach(bid -> resales.addQuotes(Bids.bid(task, bid))));
        });
        return resales.build();
    }

    Part awarded(Contract.Item item, Quotes.Bid sold) {
        Quotes.Bid bought = Records.parse(Quotes.Bid.parser(), sold.getTicket());
        return new Part(
                new SiteId(sold.getSubcontractors(0)),
                item.toBuilder().setTicket(bought.getTicket()).build(),
                Optional.of(new Resale(sold.toBuilder().clearTicket().build(), bought)));
    }

    /** Only a query's last task can be forwarded, as the consumers of any other have been told to come here for it. */
    Optional<Part> forwarded(Enquiry enquiry, Contract.Item item, Task task) {
        OptionalDouble margin = margin(enquiry);
        if (margin.isEmpty() || !task.output().routes().isEmpty()) {
            return Optional.empty();
        }
        Contract.Item.Builder onward = item.toBuilder();
        if (item.getOrder().hasMostMicros()) {
            onward.getOrderBuilder()
                    .setMostMicros((long) (item.getOrder().getMostMicros() / (1 + margin.getAsDouble())));
        }
        List<String> chain = new ArrayList<>(enquiry.contractors());
        chain.add(enquiry.origin().getHome());
        return suppliers.idlest(task, chain).map(site -> new Part(site, onward.build(), Optional.empty()));
    }

    /** Must be called within the buyer's call, whose end then cancels the subcontracts. */
    void start(Contract contract, List<Part> parts, Deliveries deliveries) {
        parts.stream().collect(Collectors.groupingBy(Part::supplier)).forEach((supplier, own) -> {
            Contract subcontract = contract.toBuilder()
                    .clearItems()
                    .addAllItems(own.stream().map(Part::item).toList())
                    .addContractors(self.name())
                    .setAnswerWanted(true)
                    .build();
            threads.execute(Context.current().wrap(() -> {
                try {
                    relay(supplier, subcontract, own, deliveries);
                } catch (StatusRuntimeException e) {
                    deliveries.failed(Failures.fromAwaitedCall(e, supplier));
                } catch (RuntimeException e) {
                    deliveries.failed(e);
                }
            }));
        });
    }

    private void relay(SiteId supplier, Contract subcontract, List<Part> parts, Deliveries deliveries) {
        Map<Integer, Bid> owed = new HashMap<>();
        Iterator<Delivery> stream =
                MarketGrpc.newBlockingStub(suppliers.channel(supplier)).award(subcontract);
        while (stream.hasNext()) {
            Delivery delivery = stream.next();
            if (delivery.hasAnswer()) {
                deliveries.answer(delivery.getAnswer().getQuotesList().stream()
                        .map(quote -> passedOn(supplier, quote, parts, owed))
                        .toList());
            } else if (delivery.hasRows()) {
                deliveries.rows(delivery.getRows());
            } else {
                Bid bid = owed.remove(delivery.getReport().getTask());
                if (bid == null) {
                    throw Problem.MALFORMED_MESSAGE.with(supplier + " reported a task that it had not taken");
                }
                suppliers.pay(
                        subcontract.getOrigin().getQuery(),
                        bid,
                        Duration.ofNanos(delivery.getReport().getDelayNanos()));
                deliveries.finished(delivery.getReport());
            }
        }
    }

    private Quotes.Quote passedOn(SiteId supplier, Quotes.Quote quote, List<Part> parts, Map<Integer, Bid> owed) {
        if (Bids.decode(supplier, quote) instanceof Refusal refusal) {
            return Bids.refusal(quote.getTask(), "its subcontractor " + supplier + " declined: " + refusal.reason());
        }
        Resale resale = parts.stream()
                .filter(part -> part.item().getTask().getId() == quote.getTask())
                .flatMap(part -> part.terms().stream())
                .findFirst()
                .orElseGet(() -> new Resale(
                        markedUp(supplier, quote.getBid(), pricing.margin().orElse(0)), quote.getBid()));
        owed.put(quote.getTask(), (Bid) Bids.decode(supplier, Bids.bid(quote.getTask(), resale.bought())));
        return Bids.bid(quote.getTask(), resale.sold());
    }

    /** A home site buys for itself, and a site that is in the chain already would close a cycle. */
    private OptionalDouble margin(Enquiry enquiry) {
        boolean may = enquiry.contractors().size() < MOST_CONTRACTORS
                && !enquiry.contractors().contains(self.name())
                && !enquiry.origin().getHome().equals(self.name());
        return may ? pricing.margin() : OptionalDouble.empty();
    }

    private static Quotes.Bid markedUp(SiteId supplier, Quotes.Bid bought, double margin) {
        return bought.toBuilder()
                .setCostMicros((long) (bought.getCostMicros() * (1 + margin)))
                .clearSubcontractors()
                .addSubcontractors(supplier.name())
                .addAllSubcontractors(bought.getSubcontractorsList())
                .setTicket(bought.toByteString())
                .build();
    }
}
