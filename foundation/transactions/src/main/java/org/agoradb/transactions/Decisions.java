package org.agoradb.transactions;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.Records;

/**
 * A home site's word on its transactions. Only commits are logged, and only until every participant has heard: a
 * transaction that is neither running nor in the log has aborted.
 */
final class Decisions {
    record Commit(Timestamp at, Set<SiteId> participants) {}

    private final Records log;
    private final Transport transport;
    private final Map<TransactionId, Outcome> outcomes = new ConcurrentHashMap<>();
    private final Map<TransactionId, Commit> toRepeat =
            new ConcurrentSkipListMap<>(Comparator.comparingLong(TransactionId::number));
    private final Map<TransactionId, Commit> toLog = new ConcurrentHashMap<>();
    private final Queue<TransactionId> heardByAll = new ConcurrentLinkedQueue<>();

    Decisions(SiteId self, Records log, Transport transport) {
        this.log = log;
        this.transport = transport;
        log.all().forEach((number, record) -> {
            TransactionId id = new TransactionId(self, Long.parseLong(number));
            Commit commit = Messages.commit(record);
            outcomes.put(id, new Outcome.Committed(commit.at()));
            toRepeat.put(id, commit);
        });
    }

    Outcome outcomeOf(TransactionId id) {
        return outcomes.getOrDefault(id, new Outcome.Aborted());
    }

    void begin(TransactionId id) {
        outcomes.put(id, new Outcome.Undecided());
    }

    /** Ends a transaction that needs no record: it aborted, or its only participant decided it. */
    void forget(TransactionId id) {
        outcomes.remove(id);
    }

    /** Commits, and completes when each participant has heard or has failed to answer. If the log fails, the record may have reached the disk all the same, so it is written again until it is known to be there. */
    CompletableFuture<Void> commit(TransactionId id, Commit commit) {
        try {
            // Logged before any participant hears it: after a crash, no record means abort.
            log.put(Long.toString(id.number()), Messages.record(commit));
        } catch (AgoraException e) {
            toLog.put(id, commit);
            throw Problem.OUTCOME_UNKNOWN.with(e.getMessage());
        }
        outcomes.put(id, new Outcome.Committed(commit.at()));
        return announce(id, commit);
    }

    /** Repeats the commits that somebody missed, and drops those that all have heard. */
    void tick() {
        for (TransactionId id : List.copyOf(toLog.keySet())) {
            var unused = commit(id, requireNonNull(toLog.remove(id)));
        }
        for (TransactionId id : List.copyOf(toRepeat.keySet())) {
            var unused = announce(id, requireNonNull(toRepeat.remove(id)));
        }
        for (TransactionId id = heardByAll.poll(); id != null; id = heardByAll.poll()) {
            log.remove(Long.toString(id.number()));
            outcomes.remove(id);
        }
    }

    private CompletableFuture<Void> announce(TransactionId id, Commit commit) {
        return CompletableFuture.allOf(commit.participants().stream()
                        .map(site -> transport.settle(site, id, new Outcome.Committed(commit.at())))
                        .toArray(CompletableFuture[]::new))
                .handle((heard, failure) -> {
                    if (failure == null) {
                        heardByAll.add(id);
                    } else {
                        toRepeat.put(id, commit);
                    }
                    return null;
                });
    }
}
