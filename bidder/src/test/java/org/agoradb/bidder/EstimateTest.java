package org.agoradb.bidder;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.agoradb.core.estimate.Effort;
import org.junit.jupiter.api.Test;

class EstimateTest {
    @Test
    void loadRaisesBothTheDelayAndWhatIsChargedFor() {
        Effort effort = new Effort(1e8, 1e9, 10, 1000);
        Estimate idle = Estimate.of(3, effort, 0);
        Estimate busy = Estimate.of(3, effort, 1);
        assertThat(busy.delay()).isEqualTo(idle.delay().multipliedBy(2));
        assertThat(busy.usage().cpuSeconds()).isEqualTo(2 * idle.usage().cpuSeconds());
    }

    @Test
    void anAstronomicalEffortStillGivesADelay() {
        assertThat(Estimate.of(3, new Effort(Double.POSITIVE_INFINITY, 0, 0, 0), 0)
                        .delay())
                .isBetween(Duration.ofDays(1), Duration.ofDays(100));
    }
}
