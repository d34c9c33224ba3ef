package org.agoradb.fragmentmarket;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.agoradb.catalog.Catalog;
import org.agoradb.catalog.Relocation;
import org.agoradb.core.command.Reshaping;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.Notice;
import org.agoradb.proto.ReceivingGrpc;
import org.agoradb.proto.RelocationSpec;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.HandOver;
import org.agoradb.transactions.Transaction;
import org.agoradb.transactions.Transactions;

/** Moves, copies, splits and coalesces any table's fragments, from any site. This is all that a trader needs. */
public final class Reshaper {
    private static final int MOST_TRIES = 8;
    private static final int PAUSE_MILLIS = 200;

    /** Writers wait for the last round, so one that is long is left to finish behind a lowered fence. */
    private static final Duration LAST_ROUND = Duration.ofSeconds(2);

    private static final Duration NOTICE_DEADLINE = Duration.ofSeconds(3);

    private static final Duration REMINDER_PERIOD = Duration.ofSeconds(10);

    private interface Call {
        void make(ReceivingGrpc.ReceivingStub stub, RelocationSpec relocation, StreamObserver<Notice> answer);
    }

    private final Catalog catalog;
    private final Transactions transactions;
    private final Peers peers;

    Reshaper(Catalog catalog, Transactions transactions, Peers peers) {
        this.catalog = catalog;
        this.transactions = transactions;
        this.peers = peers;
    }

    /** As {@link #reshape(TableId, Reshaping, Relocation.Attachment, Runnable)}, with no attachment. */
    public Optional<Timestamp> reshape(TableId table, Reshaping change, Runnable check) {
        return reshape(table, change, Relocation.Attachment.NONE, check);
    }

    /**
     * Makes a change wholly or not at all, trying again if it meets another. One that is already in force succeeds.
     *
     * @param attachment shows once in the {@link Receipts} of every former and new holder, just if the change commits
     * @param check may end the work by throwing, up to the hand-over
     * @return if a lagging copy was promoted, the time after which it lacks the commits of its former owner
     */
    public Optional<Timestamp> reshape(
            TableId table, Reshaping change, Relocation.Attachment attachment, Runnable check) {
        catalog.table(table).ifPresent(Reshaper::requireMovable);
        Proposal proposal = new Proposal(catalog, peers, table, change, check);
        Set<Relocation> fetched = new HashSet<>();
        try {
            for (int tries = 1; ; tries++) {
                try {
                    Relocation relocation = proposal.relocation(attachment);
                    fetched.add(relocation);
                    carryOut(relocation, check);
                    fetched.clear();
                    return proposal.loss(relocation);
                } catch (AgoraException e) {
                    pauseOrFail(e, tries);
                }
                check.run();
            }
        } finally {
            fetched.forEach(relocation -> tell(relocation, ReceivingGrpc.ReceivingStub::giveUp));
        }
    }

    /** A stream's fragment is empty, and its log follows by itself. */
    private static void requireMovable(TableDefinition table) {
        if (table.events().isPresent()) {
            return;
        }
        try {
            table.requireNative("moved, copied or split");
        } catch (AgoraException e) {
            throw e.hint(
                    "A materialized view keeps a copy of it: CREATE MATERIALIZED VIEW ... REFRESH EVERY '1min' AS ...");
        }
    }

    private void carryOut(Relocation relocation, Runnable check) {
        if (relocation.made().isEmpty()) {
            return;
        }
        if (!relocation.absent().isEmpty()) {
            transactions.learnClocks();
        }
        Stopwatch quiet = Stopwatch.createStarted();
        Answers.await(fetch(relocation, relocation.encode().build()), () -> {
            check.run();
            if (quiet.elapsed().compareTo(REMINDER_PERIOD) > 0) {
                quiet.reset().start();
                tell(relocation, ReceivingGrpc.ReceivingStub::keep);
            }
        });
        check.run();
        try (Transaction transaction = transactions.begin()) {
            Answers.await(HandOver.run(transaction, relocation, fence -> lastRound(relocation, fence)));
        }
        catalog.announce(relocation.parties());
    }

    private CompletableFuture<?> lastRound(Relocation relocation, Timestamp fence) {
        return fetch(relocation, relocation.encode().setFence(fence.micros()).build())
                .thenApply(fetched -> true)
                .completeOnTimeout(false, LAST_ROUND.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        throw Problem.WRITE_CONFLICT.with("the fragment changes faster than its new holder can follow");
                    }
                });
    }

    private CompletableFuture<?> fetch(Relocation relocation, RelocationSpec spec) {
        return Answers.all(receivers(relocation)
                .map(site -> Answers.<Notice>from(site, answer -> stub(site).fetch(spec, answer)))
                .toList());
    }

    /** It waits for no answer. */
    private void tell(Relocation relocation, Call call) {
        receivers(relocation).forEach(site -> {
            var unused = Answers.<Notice>from(
                    site,
                    answer -> call.make(
                            stub(site).withDeadlineAfter(NOTICE_DEADLINE),
                            relocation.encode().build(),
                            answer));
        });
    }

    private static Stream<SiteId> receivers(Relocation relocation) {
        return relocation.parties().stream()
                .filter(site -> !relocation.arrivalsAt(site).isEmpty());
    }

    private static void pauseOrFail(AgoraException failure, int tries) {
        if (!failure.is(Problem.STALE) && !failure.is(Problem.WRITE_CONFLICT)) {
            throw failure;
        } else if (tries == MOST_TRIES) {
            throw failure.is(Problem.STALE)
                    ? Problem.WRITE_CONFLICT.with(failure.getMessage())
                    : failure.hint("agora.transactions lists the transactions that are open or in doubt.");
        }
        Uninterruptibles.sleepUninterruptibly(
                Duration.ofMillis(ThreadLocalRandom.current().nextInt(PAUSE_MILLIS * tries)));
    }

    private ReceivingGrpc.ReceivingStub stub(SiteId site) {
        return ReceivingGrpc.newStub(peers.channel(site));
    }
}
