package org.agoradb.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.junit.jupiter.api.Test;

class ReputationsTest {
    private static final Bid BID =
            new Bid(new TaskId(1), new SiteId("a"), Money.ZERO, Duration.ofMillis(90), Duration.ofSeconds(20));

    private final AtomicLong nanos = new AtomicLong();
    private final Reputations reputations = new Reputations(new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    });

    @Test
    void aSiteThatIsHabituallyLateIsCountedAsSlowUntilItIsForgiven() {
        deliver(290, 290, 290, 290, 290);
        assertThat(reputations.expected(BID).delay()).isEqualTo(Duration.ofMillis(290));
        nanos.addAndGet(Duration.ofMinutes(1).toNanos());
        assertThat(reputations.expected(BID)).isEqualTo(BID);
    }

    @Test
    void anOccasionalDelayIsNoHabit() {
        deliver(9000, 9000);
        assertThat(reputations.expected(BID)).isEqualTo(BID);
        deliver(80, 110, 95);
        assertThat(reputations.expected(BID)).isEqualTo(BID);
    }

    private void deliver(int... millis) {
        Arrays.stream(millis).forEach(actual -> reputations.delivered(BID, Duration.ofMillis(actual)));
    }
}
