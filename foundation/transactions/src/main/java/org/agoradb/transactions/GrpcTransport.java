package org.agoradb.transactions;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.ClockReading;
import org.agoradb.proto.ClockRequest;
import org.agoradb.proto.CommitmentGrpc;
import org.agoradb.proto.OutcomeSpec;
import org.agoradb.proto.Settled;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.UnsettledList;
import org.agoradb.proto.UnsettledRequest;

/** The protocol's messages as calls. A step has no deadline, since it may build an index. */
record GrpcTransport(Peers peers, String requester) implements Transport {
    private static final Duration QUESTION_DEADLINE = Duration.ofSeconds(3);
    private static final Duration SETTLEMENT_DEADLINE = Duration.ofSeconds(30);

    GrpcTransport(Peers peers) {
        this(peers, "");
    }

    @Override
    public CompletableFuture<Timestamp> perform(SiteId participant, Step step) {
        StepSpec spec =
                Messages.encode(step).toBuilder().setRequester(requester).build();
        return Answers.<ClockReading>from(
                        participant, answer -> stub(participant).perform(spec, answer))
                .thenApply(reading -> new Timestamp(reading.getTime()));
    }

    @Override
    public CompletableFuture<Void> settle(SiteId participant, TransactionId transaction, Outcome outcome) {
        Settlement settlement = Settlement.newBuilder()
                .setTransaction(Messages.encode(transaction))
                .setOutcome(Messages.encode(outcome))
                .build();
        return Answers.<Settled>from(
                        participant,
                        answer -> stub(participant)
                                .withDeadlineAfter(SETTLEMENT_DEADLINE)
                                .settle(settlement, answer))
                .thenAccept(settled -> {});
    }

    @Override
    public CompletableFuture<Outcome> inquire(TransactionId transaction) {
        SiteId home = transaction.home();
        return Answers.<OutcomeSpec>from(
                        home,
                        answer -> stub(home)
                                .withDeadlineAfter(QUESTION_DEADLINE)
                                .inquire(Messages.encode(transaction), answer))
                .thenApply(Messages::decode);
    }

    @Override
    public CompletableFuture<Timestamp> readClock(SiteId site, Set<FragmentId> fragments, Timestamp settledTo) {
        ClockRequest request = ClockRequest.newBuilder()
                .setSettledTo(settledTo.micros())
                .addAllFragments(fragments.stream().map(Messages::encode).toList())
                .build();
        return Answers.<ClockReading>from(
                        site,
                        answer ->
                                stub(site).withDeadlineAfter(QUESTION_DEADLINE).readClock(request, answer))
                .thenApply(reading -> new Timestamp(reading.getTime()));
    }

    CompletableFuture<UnsettledList> listUnsettled(SiteId site) {
        return Answers.from(
                site,
                answer -> stub(site)
                        .withDeadlineAfter(QUESTION_DEADLINE)
                        .listUnsettled(UnsettledRequest.getDefaultInstance(), answer));
    }

    private CommitmentGrpc.CommitmentStub stub(SiteId site) {
        return CommitmentGrpc.newStub(peers.channel(site));
    }
}
