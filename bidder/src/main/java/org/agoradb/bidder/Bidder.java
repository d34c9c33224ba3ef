package org.agoradb.bidder;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.bidder.pricing.Pricing;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.TaskCodec;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Fulfilment;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.Rivals;
import org.agoradb.proto.TaskSpec;

/** Answers requests for bids, and honours the bids that are accepted in time. */
public final class Bidder extends MarketGrpc.MarketImplBase {
    private final Stock stock;
    private final Pricing pricing;
    private final Subcontracts subcontracts;
    private final Quotations quotations;
    private final Contracts contracts;
    private final Takeovers takeovers;
    private final KnownTasks known = new KnownTasks();
    private final Tickets tickets;

    public Bidder(
            Stock stock,
            Pricing pricing,
            Workshop workshop,
            Subcontracts subcontracts,
            FragmentSupply supply,
            Ticker ticker) {
        this.tickets = new Tickets(ticker);
        this.stock = stock;
        this.pricing = pricing;
        this.subcontracts = subcontracts;
        Estimates estimates = new Estimates(
                new DelayModel(ticker), pricing::capacity, Runtime.getRuntime().availableProcessors());
        this.quotations = new Quotations(stock.self(), estimates, pricing, workshop);
        this.takeovers = new Takeovers(stock, supply, quotations);
        this.contracts = new Contracts(stock, quotations, estimates, pricing, workshop);
    }

    @Override
    public void solicit(RequestForBids request, StreamObserver<Quotes> answer) {
        try {
            answer.onNext(quotes(request));
            answer.onCompleted();
        } catch (RuntimeException e) {
            answer.onError(Failures.toStatus(e));
        }
    }

    @Override
    public void award(Contract contract, StreamObserver<Delivery> answer) {
        Deliveries deliveries = new Deliveries(new Outlet<>(answer), contract);
        try {
            honour(contract, deliveries);
        } catch (RuntimeException e) {
            deliveries.failed(e);
        }
    }

    @Override
    public StreamObserver<Contract> order(StreamObserver<Fulfilment> answers) {
        Outlet<Fulfilment> buyer = new Outlet<>(answers);
        return new StreamObserver<>() {
            @Override
            public void onNext(Contract order) {
                buyer.send(
                        Fulfilment.newBuilder().addAllDeliveries(fulfil(order)).build());
            }

            @Override
            public void onError(Throwable failure) {
                // Nothing runs between orders.
            }

            @Override
            public void onCompleted() {
                buyer.complete();
            }
        };
    }

    @Override
    public void compare(Rivals rivals, StreamObserver<Rivals.Heard> answer) {
        for (Rivals.Rival rival : rivals.getRivalsList()) {
            pricing.rivalled(
                    new Pricing.Request(rival.getQuery(), new TaskId(rival.getTask()), new SiteId(rivals.getBuyer())),
                    new Money(rival.getCostMicros()));
        }
        answer.onNext(Rivals.Heard.getDefaultInstance());
        answer.onCompleted();
    }

    /** Whether this site's policy would take a task of its own client, if the fragments were here. */
    public boolean wouldRun(String requester, Task task) {
        Origin own = Origin.newBuilder()
                .setHome(stock.self().name())
                .setRequester(requester)
                .build();
        return quotations.accepts(new Enquiry(own, List.of()), task);
    }

    private Quotes quotes(RequestForBids request) {
        Enquiry enquiry = new Enquiry(request.getOrigin(), request.getContractorsList());
        Map<Integer, TaskSpec> specs = new HashMap<>();
        request.getTasksList().forEach(spec -> specs.put(spec.getId(), spec));
        List<Task> own = new ArrayList<>();
        List<Quotes.Quote> ownQuotes = new ArrayList<>();
        boolean binding = !request.getAppraisal();
        for (Task task : request.getTasksList().stream().map(known::decode).toList()) {
            if (task.canRunAt(stock.self())) {
                own.add(task);
                ownQuotes.add(quotations.quote(
                        enquiry, task, quotations.effort(task), stock.supply(task, enquiry.staleness()), binding));
            } else {
                takeovers.quote(enquiry, task, binding).ifPresent(ownQuotes::add);
            }
        }
        Timestamp clock = stock.freshClock(own);
        Quotes resales = subcontracts.resales(enquiry, request);
        Quotes.Builder quotes = Quotes.newBuilder().setClock(Math.max(clock.micros(), resales.getClock()));
        Stream.concat(
                        ownQuotes.stream(),
                        resales.getQuotesList().stream().filter(quote -> specs.containsKey(quote.getTask())))
                .map(quote -> quote.hasBid() && binding
                        ? Bids.bid(
                                quote.getTask(),
                                tickets.issue(enquiry, requireNonNull(specs.get(quote.getTask())), quote.getBid()))
                        : quote)
                .forEach(quotes::addQuotes);
        return quotes.build();
    }

    private List<Delivery> fulfil(Contract contract) {
        if (contract.getItemsCount() != 1 || !contract.getItems(0).hasOrder()) {
            return List.of();
        }
        Enquiry enquiry = new Enquiry(contract.getOrigin(), contract.getContractorsList());
        Contract.Item item = contract.getItems(0);
        try {
            return contracts.fulfil(
                    enquiry, contract, contracts.ordered(enquiry, item, TaskCodec.decode(item.getTask())));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // Nothing has been sold. The award that follows waits where this could not, or reports the failure.
            return List.of();
        }
    }

    private void honour(Contract contract, Deliveries deliveries) {
        Enquiry enquiry = new Enquiry(contract.getOrigin(), contract.getContractorsList());
        List<Contracts.Commission> own = new ArrayList<>();
        List<Subcontracts.Part> handedOn = new ArrayList<>();
        for (Contract.Item item : contract.getItemsList()) {
            Task task = known.decode(item.getTask());
            if (item.hasOrder()) {
                Contracts.Commission order = contracts.ordered(enquiry, item, task);
                // Under a warrant, producers give their rows only to the site that it names.
                boolean stays = order.answer().hasBid()
                        || (contract.hasWarrant() && !task.inputs().isEmpty());
                Optional<Subcontracts.Part> onward =
                        stays ? Optional.empty() : subcontracts.forwarded(enquiry, item, task);
                onward.ifPresentOrElse(handedOn::add, () -> own.add(order));
                continue;
            }
            Quotes.Bid terms = tickets.redeem(enquiry, item.getTask(), item.getTicket())
                    .orElseThrow(() -> Problem.BID_EXPIRED.with(stock.self(), task.id()));
            if (terms.getSubcontractorsCount() == 0) {
                own.add(contracts.awarded(item, task, takeovers.complete(enquiry, task, terms)));
            } else {
                handedOn.add(subcontracts.awarded(item, terms));
            }
        }
        if (own.isEmpty() || contracts.start(enquiry, contract, own, deliveries)) {
            subcontracts.start(contract, handedOn, deliveries);
        }
    }
}
