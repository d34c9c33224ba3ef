package org.agoradb.ledger;

import com.google.common.collect.Maps;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.ClearingGrpc;
import org.agoradb.proto.PaymentTally;
import org.agoradb.proto.Remittance;

/** Does a ledger's work off the path of queries: writes it, folds it, and settles with other sites. */
public final class Clerk extends ClearingGrpc.ClearingImplBase {
    /** How often {@link #settle} should be called. */
    public static final Duration ROUND = Duration.ofSeconds(1);

    private static final Duration DEADLINE = Duration.ofSeconds(10);

    private final Ledger ledger;
    private final Peers peers;
    private final Predicate<SiteId> isUp;
    private final Map<SiteId, Long> confirmed = new ConcurrentHashMap<>();
    private final Set<SiteId> awaited = ConcurrentHashMap.newKeySet();

    public Clerk(Ledger ledger, Peers peers, Predicate<SiteId> isUp) {
        this.ledger = ledger;
        this.peers = peers;
        this.isUp = isUp;
    }

    /** It does not wait for other sites. Whatever they do not confirm goes again in a later round. */
    public void settle() {
        ledger.flush();
        Maps.filterKeys(ledger.remittances(confirmed), isUp::test).forEach(this::send);
        ledger.fold();
    }

    @Override
    public void remit(Remittance remittance, StreamObserver<PaymentTally> answer) {
        try {
            answer.onNext(ledger.receive(remittance));
            answer.onCompleted();
        } catch (RuntimeException e) {
            answer.onError(Failures.toStatus(e));
        }
    }

    private void send(SiteId payee, Remittance remittance) {
        ClearingGrpc.ClearingStub stub;
        try {
            stub = ClearingGrpc.newStub(peers.channel(payee)).withDeadlineAfter(DEADLINE);
        } catch (AgoraException unlisted) {
            // It is a stranger, and no server is up to say where it is.
            return;
        }
        if (!awaited.add(payee)) {
            return;
        }
        stub.remit(remittance, new StreamObserver<>() {
            @Override
            public void onNext(PaymentTally tally) {
                confirmed.put(payee, tally.getSequence());
            }

            @Override
            public void onError(Throwable failure) {
                awaited.remove(payee);
            }

            @Override
            public void onCompleted() {
                awaited.remove(payee);
            }
        });
    }
}
