package org.agoradb.security;

import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Bids;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Fulfilment;
import org.agoradb.proto.MarketGrpc;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.Rivals;
import org.agoradb.proto.TaskSpec;

/** The bidder, behind {@link Customs}. */
public final class GuardedMarket extends MarketGrpc.MarketImplBase {
    private final MarketGrpc.AsyncService bidder;
    private final Customs customs;
    private final Denials denials;

    public GuardedMarket(MarketGrpc.AsyncService bidder, Customs customs, Denials denials) {
        this.bidder = bidder;
        this.customs = customs;
        this.denials = denials;
    }

    @Override
    public void solicit(RequestForBids request, StreamObserver<Quotes> answer) {
        cleared(Errand.of(request), answer).ifPresent(declined -> {
            List<TaskSpec> rest = request.getTasksList().stream()
                    .filter(task -> !declined.containsKey(task.getId()))
                    .toList();
            bidder.solicit(request.toBuilder().clearTasks().addAllTasks(rest).build(), new StreamObserver<>() {
                @Override
                public void onNext(Quotes quotes) {
                    answer.onNext(
                            quotes.toBuilder().addAllQuotes(refusals(declined)).build());
                }

                @Override
                public void onError(Throwable failure) {
                    answer.onError(failure);
                }

                @Override
                public void onCompleted() {
                    answer.onCompleted();
                }
            });
        });
    }

    @Override
    public void award(Contract contract, StreamObserver<Delivery> answer) {
        cleared(Errand.of(contract), answer).ifPresent(declined -> {
            if (declined.isEmpty()) {
                bidder.award(contract, answer);
                return;
            }
            answer.onNext(Delivery.newBuilder()
                    .setAnswer(Delivery.Answer.newBuilder().addAllQuotes(refusals(declined)))
                    .build());
            answer.onCompleted();
        });
    }

    /** An order that does not pass is emptied. It then comes again as an award, which hears the reason. */
    @Override
    public StreamObserver<Contract> order(StreamObserver<Fulfilment> answers) {
        StreamObserver<Contract> line = bidder.order(answers);
        Optional<SiteId> caller = Caller.site();
        return new StreamObserver<>() {
            @Override
            public void onNext(Contract order) {
                line.onNext(passes(order, caller) ? order : Contract.getDefaultInstance());
            }

            @Override
            public void onError(Throwable failure) {
                line.onError(failure);
            }

            @Override
            public void onCompleted() {
                line.onCompleted();
            }
        };
    }

    @Override
    public void compare(Rivals rivals, StreamObserver<Rivals.Heard> answer) {
        bidder.compare(rivals, answer);
    }

    private boolean passes(Contract order, Optional<SiteId> caller) {
        try {
            return customs.clear(Errand.of(order), caller).isEmpty();
        } catch (RuntimeException e) {
            return false;
        }
    }

    /** Empty if the call has been ended. */
    private Optional<Map<Integer, String>> cleared(Errand errand, StreamObserver<?> answer) {
        try {
            return Optional.of(customs.clear(errand, Caller.site()));
        } catch (RuntimeException e) {
            String who = "\"" + errand.origin().getRequester() + "\" of " + errand.home();
            answer.onError(Failures.toStatus(
                    denials.noted(who, Caller.site().orElse(errand.buyer()).name(), Checkpoint.reason(e))));
            return Optional.empty();
        }
    }

    private static List<Quotes.Quote> refusals(Map<Integer, String> declined) {
        return declined.entrySet().stream()
                .map(task -> Bids.refusal(task.getKey(), task.getValue()))
                .toList();
    }
}
