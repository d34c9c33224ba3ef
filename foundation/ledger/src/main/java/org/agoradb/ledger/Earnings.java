package org.agoradb.ledger;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.agoradb.core.market.Money;

/** What a delivered task is paid. */
public final class Earnings {
    /** A promise is an estimate, so a task is late only past twice the promise and this much more. */
    private static final Duration GRACE = Duration.ofMillis(50);

    private Earnings() {}

    /** The whole price when on time. Taking n times as long as was allowed earns an n-th of it. */
    public static Money of(Money price, Duration promised, Duration actual) {
        return share(price, promised.multipliedBy(2).plus(GRACE), actual);
    }

    /** For a task that its buyer called off after a while: the part of the price for the part of the promised time. */
    public static Money ofCalledOff(Money price, Duration promised, Duration elapsed) {
        return Comparators.min(share(price, elapsed, promised), of(price, promised, elapsed));
    }

    private static Money share(Money price, Duration part, Duration whole) {
        return part.compareTo(whole) >= 0
                ? price
                : new Money((long) (price.micros() * ((double) part.toNanos() / whole.toNanos())));
    }
}
