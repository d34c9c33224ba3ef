package org.agoradb.broker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.ByteString;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Quote;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.plan.Task;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.TaskCodec;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.TaskSpec;

/** What the candidates answered, or are expected to, and what it takes to accept their bids. */
public final class Round {
    private final Map<TaskId, Task> tasks = new HashMap<>();
    private final Map<TaskId, TaskSpec> specs = new HashMap<>();
    private final boolean guessed;
    private final ListMultimap<TaskId, Quote> quotes = ArrayListMultimap.create();
    private final Map<Bid, ByteString> tickets = new HashMap<>();
    private final Map<SiteId, String> silent = new HashMap<>();
    private final Set<SiteId> answered = new HashSet<>();
    private Timestamp clock = Timestamp.ORIGIN;

    Round(List<Task> offered, boolean guessed) {
        offered.forEach(task -> tasks.put(task.id(), task));
        this.guessed = guessed;
    }

    /** Whether nobody was asked, so that its bids can only be placed as purchase orders. */
    public boolean isGuessed() {
        return guessed;
    }

    /** In order of site. */
    public List<Quote> quotes(TaskId task) {
        return Collections.unmodifiableList(quotes.get(task));
    }

    /** A bid to buy the task's fragments counts only if their owner has answered, since its clock must be in the snapshot. */
    public List<Bid> bids(TaskId id) {
        Task task = requireNonNull(tasks.get(id));
        boolean ownerHeard = task.holder().filter(answered::contains).isPresent();
        return quotes.get(id).stream()
                .filter(Bid.class::isInstance)
                .map(Bid.class::cast)
                .filter(bid -> ownerHeard || task.canRunAt(bid.performer()))
                .toList();
    }

    /** The greatest of the holders' clocks. A snapshot there sees every commit acknowledged before the round. */
    public Timestamp clock() {
        return clock;
    }

    /** False if some task of another plan could only run at sites that have just failed to answer. */
    public boolean hasHeardHoldersOf(StridedPlan plan) {
        return plan.tasks().stream()
                .noneMatch(task -> task.holder().isPresent() && silent.keySet().containsAll(task.holders()));
    }

    /** The sites that gave no answer, each with the reason. */
    public Map<SiteId, String> silent() {
        return Collections.unmodifiableMap(silent);
    }

    /** Takes a site's bids for a task out of the running. */
    public void withdraw(Refusal refusal) {
        quotes.get(refusal.task()).replaceAll(quote -> quote.site().equals(refusal.site()) ? refusal : quote);
    }

    /** How a bid of this round is awarded, still without an order's terms if it is a guess. */
    public Contract.Item.Builder item(Bid bid) {
        return Contract.Item.newBuilder()
                .setTask(spec(requireNonNull(tasks.get(bid.task()))))
                .setTicket(tickets.getOrDefault(bid, ByteString.EMPTY));
    }

    TaskSpec spec(Task task) {
        return specs.computeIfAbsent(task.id(), id -> TaskCodec.encode(task));
    }

    void add(Quote guess) {
        quotes.put(guess.task(), guess);
    }

    void add(SiteId site, Quotes answer) {
        answered.add(site);
        for (Quotes.Quote sent : answer.getQuotesList()) {
            Quote quote = Bids.decode(site, sent);
            Task task = tasks.get(quote.task());
            if (task == null || (quote instanceof Bid bid && !task.permits(bid.performer()))) {
                continue;
            }
            if (task.holder().isPresent()) {
                clock = clock.max(new Timestamp(answer.getClock()));
            }
            if (quote instanceof Bid bid) {
                tickets.put(bid, sent.getBid().getTicket());
            }
            quotes.put(task.id(), quote);
        }
    }

    void addSilence(SiteId site, List<Task> asked, String reason) {
        silent.put(site, reason);
        asked.stream()
                .filter(task -> task.canRunAt(site))
                .forEach(task -> quotes.put(task.id(), new Refusal(task.id(), site, reason)));
    }
}
