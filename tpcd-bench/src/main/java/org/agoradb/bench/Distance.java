package org.agoradb.bench;

import java.io.PrintStream;
import java.time.Duration;
import org.agoradb.core.market.Durations;

/** A round trip for the links between the sites, which carry without delay until a benchmark imposes it. */
public record Distance(DelayedLinks links, Duration roundTrip) {
    /** The sites measure their links as they gossip, once a second. */
    private static final Duration NOTICED_WITHIN = Duration.ofSeconds(5);

    void impose(PrintStream progress) throws InterruptedException {
        progress.println("Putting a round trip of " + Durations.format(roundTrip) + " between the sites");
        change(roundTrip);
    }

    void lift(PrintStream progress) throws InterruptedException {
        progress.println("Taking the delay away");
        change(Duration.ZERO);
    }

    private void change(Duration time) throws InterruptedException {
        links.setRoundTrip(time);
        Thread.sleep(NOTICED_WITHIN.toMillis());
    }
}
