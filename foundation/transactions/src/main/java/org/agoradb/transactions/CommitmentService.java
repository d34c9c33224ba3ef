package org.agoradb.transactions;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.stub.StreamObserver;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.ClockReading;
import org.agoradb.proto.ClockRequest;
import org.agoradb.proto.CommitmentGrpc;
import org.agoradb.proto.OutcomeSpec;
import org.agoradb.proto.Settled;
import org.agoradb.proto.Settlement;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TransactionRef;
import org.agoradb.proto.UnsettledList;
import org.agoradb.proto.UnsettledRequest;

/** Receives the protocol's messages. */
final class CommitmentService extends CommitmentGrpc.CommitmentImplBase {
    private final Participant participant;
    private final Decisions decisions;

    CommitmentService(Participant participant, Decisions decisions) {
        this.participant = participant;
        this.decisions = decisions;
    }

    @Override
    public void perform(StepSpec step, StreamObserver<ClockReading> answer) {
        Unary.reply(answer, () -> participant.perform(Messages.decode(step)).thenApply(CommitmentService::reading));
    }

    @Override
    public void settle(Settlement settlement, StreamObserver<Settled> answer) {
        Unary.reply(answer, () -> {
            participant.settle(Messages.decode(settlement.getTransaction()), Messages.decode(settlement.getOutcome()));
            return completedFuture(Settled.getDefaultInstance());
        });
    }

    @Override
    public void inquire(TransactionRef transaction, StreamObserver<OutcomeSpec> answer) {
        Unary.reply(answer, () -> completedFuture(Messages.encode(decisions.outcomeOf(Messages.decode(transaction)))));
    }

    @Override
    public void readClock(ClockRequest request, StreamObserver<ClockReading> answer) {
        Unary.reply(
                answer,
                () -> participant
                        .pastCommits(
                                request.getFragmentsList().stream()
                                        .map(Messages::decode)
                                        .toList(),
                                new Timestamp(request.getSettledTo()))
                        .thenApply(CommitmentService::reading));
    }

    @Override
    public void listUnsettled(UnsettledRequest request, StreamObserver<UnsettledList> answer) {
        Unary.reply(answer, () -> completedFuture(participant.unsettled()));
    }

    private static ClockReading reading(Timestamp time) {
        return ClockReading.newBuilder().setTime(time.micros()).build();
    }
}
