package org.agoradb.streams.steward;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.proto.HostReport;

/** Pays for one run as it goes: its host by the hour, and its functions' publishers by the call. The user pays this site the same. */
final class Meter implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(10);

    private final Till till;
    private final Auction.Award award;
    private final String requester;
    private final String query;
    private final Map<String, Routine> functions = new HashMap<>();
    private final Map<String, Long> calls = new HashMap<>();
    private long paidTo = System.nanoTime();

    Meter(Till till, Auction.Award award, String requester, String query, Operator plan) {
        this.till = till;
        this.award = award;
        this.requester = requester;
        this.query = query;
        RoutineUse.in(plan).forEach(use -> functions.put(use.routine().id().toString(), use.routine()));
    }

    /** Throws unless the user can pay for the next while. */
    static void checkCredit(Till till, Auction.Award award, String requester) {
        till.cashier().checkCredit(requester, share(award, PERIOD.toNanos()));
    }

    private static Money share(Auction.Award award, long nanos) {
        return new Money(Math.round(
                award.hourly().micros() * (nanos / (double) Duration.ofHours(1).toNanos())));
    }

    /** Throws once the user is out of credit. */
    synchronized void note(HostReport report) {
        report.getCallsMap().forEach((function, count) -> calls.merge(function, count, LongMath::saturatedAdd));
        if (System.nanoTime() - paidTo >= PERIOD.toNanos()) {
            settle();
            checkCredit(till, award, requester);
        }
    }

    private void settle() {
        long now = System.nanoTime();
        Money total = share(award, now - paidTo);
        paidTo = now;
        till.ledger().pay(award.host(), total, "hosting " + query, "");
        for (Map.Entry<String, Routine> function : functions.entrySet()) {
            Routine.Licence licence = function.getValue().licence();
            Money royalty = licence.priceOf(calls.getOrDefault(function.getKey(), 0L));
            if (royalty.micros() > 0) {
                till.ledger()
                        .pay(
                                licence.publisher(),
                                royalty,
                                "function " + function.getValue().name(),
                                "");
                total = total.plus(royalty);
            }
        }
        calls.clear();
        Money unused = till.ledger().charge(requester, total, till.cashier().credit(requester), "");
    }

    @Override
    public synchronized void close() {
        settle();
    }
}
