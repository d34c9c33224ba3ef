package org.agoradb.broker;

import java.util.List;
import org.agoradb.core.market.Quote;
import org.agoradb.core.plan.Task;

/** Rounds whose answers a test makes up. */
public final class MadeRounds {
    private MadeRounds() {}

    public static Round of(List<Task> tasks, List<Quote> quotes) {
        Round round = new Round(tasks, false);
        quotes.forEach(round::add);
        return round;
    }
}
