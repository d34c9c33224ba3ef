package org.agoradb.transactions;

import static java.util.stream.Collectors.toSet;

import java.util.Optional;
import java.util.Set;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.proto.SnapshotSpec;

/**
 * What a query sees: the commits up to a time, and the writes of the transaction that it is part of.
 *
 * @param participants the sites at which that transaction has written
 */
public record Snapshot(Timestamp at, Optional<TransactionId> transaction, Set<SiteId> participants) {
    public static Snapshot of(Timestamp at) {
        return new Snapshot(at, Optional.empty(), Set.of());
    }

    public SnapshotSpec encode() {
        SnapshotSpec.Builder spec = SnapshotSpec.newBuilder().setTime(at.micros());
        transaction.map(Messages::encode).ifPresent(spec::setTransaction);
        participants.forEach(site -> spec.addParticipants(site.name()));
        return spec.build();
    }

    public static Snapshot decode(SnapshotSpec spec) {
        return new Snapshot(
                new Timestamp(spec.getTime()),
                spec.hasTransaction() ? Optional.of(Messages.decode(spec.getTransaction())) : Optional.empty(),
                spec.getParticipantsList().stream().map(SiteId::new).collect(toSet()));
    }
}
