package org.agoradb.bidder;

import java.time.LocalDateTime;

import com.google.common.base.Ticker;
import io.grpc.stub.StreamObserver;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.bidder.pricing.Job;
import org.agoradb.bidder.pricing.Policy;
import org.agoradb.bidder.pricing.Price;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.TaskCodec;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.TaskSpec;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transactions;

/** Answers requests for bids, and honours the bids that are accepted in time. */
public final class Bidder extends MarketGrpc.MarketImplBase {
    private final SiteId self;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Supplier<Policy> policy;
    private final Workshop workshop;
    private final Tickets tickets = new Tickets(Ticker.systemTicker());

    public Bidder(
            SiteId self, Holdings holdings, Transactions transactions, Supplier<Policy> policy, Workshop workshop) {
        this.self = self;
        this.holdings = holdings;
        this.transactions = transactions;
        this.policy = policy;
        this.workshop = workshop;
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
        Outlet<Delivery> home = new Outlet<>(answer);
        try {
            List<Task> tasks = contract.getItemsList().stream()
                    .map(item -> accept(contract.getOrigin(), item))
                    .toList();
            Map<TaskId, SiteId> winners = new HashMap<>();
            contract.getWinnersMap().forEach((task, site) -> winners.put(new TaskId(task), new SiteId(site)));
            home.whenAbandoned(workshop.start(
                    contract.getOrigin().getQuery(),
                    Snapshot.decode(contract.getSnapshot()),
                    tasks,
                    winners,
                    new Deliveries(home, tasks.size())));
        } catch (RuntimeException e) {
            home.fail(e);
        }
    }

    private Quotes quotes(RequestForBids request) {
        Quotes.Builder quotes = Quotes.newBuilder();
        Set<Reading> scanned = new HashSet<>();
        for (TaskSpec spec : request.getTasksList()) {
            Task task = TaskCodec.decode(spec);
            for (Scan scan : task.scans()) {
                scanned.addAll(holdings.readings(scan));
            }
            quotes.addQuotes(quote(request.getOrigin(), task, spec));
        }
        return quotes.setClock(transactions.freshClock(scanned).micros()).build();
    }

    private Quotes.Quote.Builder quote(Origin origin, Task task, TaskSpec spec) {
        double load = workshop.load();
        Estimate estimate = Estimate.of(task, holdings, load);
        List<String> tables = task.scans().stream()
                .map(scan -> scan.name().toString())
                .distinct()
                .toList();
        SiteId home = new SiteId(origin.getHome());
Price price = policy.get().price(new Job(origin.getRequester(), home, home, task.work().toString(), tables, List.of(), 0, LocalDateTime.now(ZoneId.systemDefault()), load, estimate.usage()));
        Quotes.Quote.Builder quote = Quotes.Quote.newBuilder().setTask(spec.getId());
        if (price instanceof Price.Refused refused) {
            return quote.setRefusal(refused.reason());
        }
        return quote.setBid(Quotes.Bid.newBuilder()
                .setCostMicros(((Price.Asked) price).cost().micros())
                .setDelayNanos(estimate.delay().toNanos())
                .setExpirationMillis(Tickets.EXPIRATION.toMillis())
                .setTicket(tickets.issue(origin, spec)));
    }

    private Task accept(Origin origin, Contract.Item item) {
        if (!tickets.isOpen(origin, item.getTask(), item.getTicket())) {
            throw Problem.BID_EXPIRED.with(self, item.getTask().getId());
        }
        return TaskCodec.decode(item.getTask());
    }
}
