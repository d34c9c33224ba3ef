package org.agoradb.bidder;

import java.time.Duration;
import java.util.Optional;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.market.Money;
import org.agoradb.core.schema.Statistics;

/** The fragments that this site could buy in order to run a task, with their statistics as their owners give them. */
public interface FragmentSupply extends Statistics {

    /** What it takes to get fragments here. */
    record Outlay(Money price, Duration time) {
        static final Outlay NONE = new Outlay(Money.ZERO, Duration.ZERO);

        Outlay plus(Outlay other) {
            return new Outlay(price.plus(other.price), time.plus(other.time));
        }
    }

    /** Empty unless this site buys, and the fragment's owner sells it. */
    Optional<Outlay> quote(FragmentId fragment);

    /** Returns once this site owns it, with what this call paid. {@code check} may end the wait by throwing. */
    Money buy(FragmentId fragment, String reason, Runnable check);
}
