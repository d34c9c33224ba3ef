package org.agoradb.bidder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.agoradb.core.estimate.Effort;
import org.agoradb.core.market.Capacity;
import org.junit.jupiter.api.Test;

class EstimatesTest {
    /** 5 ms to start and prepare, then a second of computing. */
    private static final Effort SECOND = new Effort(0, 3, 1e8, 0, 0, 0);

    private final ManualTicker ticker = new ManualTicker();
    private final DelayModel model = new DelayModel(ticker);

    @Test
    void learnsWhichPhaseIsSlowAndTimesANewShapeByIt() {
        Random random = new Random(1);
        for (int shape = 1; shape <= 200; shape++) {
            Effort effort = new Effort(shape, 3, random.nextDouble(1e7), 0, random.nextDouble(2e7), 0);
            model.learn(effort, Effort.delay(effort.standardSeconds() + 4 * effort.bytesSent() / 200e6));
        }
        assertThat(model.seconds(SECOND)).isCloseTo(1, withinPercentage(10));
        assertThat(model.seconds(new Effort(0, 3, 0, 0, 200e6, 0))).isCloseTo(5, withinPercentage(10));
    }

    @Test
    void aShapeIsTimedByItsLatestRunsAndNotByAStrayOne() {
        IntStream.of(9, 9, 900, 9, 9).forEach(seconds -> model.learn(SECOND, Duration.ofSeconds(seconds)));
        assertThat(model.seconds(SECOND)).isCloseTo(9, withinPercentage(1));
        ticker.advance(Duration.ofHours(1));
        assertThat(model.seconds(SECOND)).isCloseTo(1, withinPercentage(1));
    }

    @Test
    void countsPromisedWorkUntilItIsDone() {
        Estimates oneAtATime = new Estimates(model, () -> new Capacity(1, 1, 1), 2);
        Duration idle = oneAtATime.delay(SECOND);
        Estimates.Promise first = oneAtATime.promise(SECOND);
        oneAtATime.promise(SECOND);
        assertThat(oneAtATime.delay(SECOND)).isEqualTo(idle.multipliedBy(3));
        first.drop();
        assertThat(oneAtATime.delay(SECOND)).isEqualTo(idle.multipliedBy(2));
    }

    @Test
    void aShortTaskSharesTheCoresWithALongOneOnlyWhileItLasts() {
        Estimates estimates = new Estimates(model, () -> new Capacity(4, 1, 1), 2);
        estimates.promise(new Effort(1, 3, 1e12, 0, 0, 0));
        assertThat(estimates.delay(SECOND).toMillis()).isEqualTo(1507);
    }

    @Test
    void anAstronomicalEffortStillGivesADelay() {
        Effort endless = new Effort(0, 3, Double.POSITIVE_INFINITY, 0, 0, 0);
        IntStream.range(0, 8).forEach(run -> model.learn(endless, Duration.ofMillis(1)));
        Estimates estimates = new Estimates(model, () -> Capacity.DEFAULT, 2);
        assertThat(estimates.delay(new Effort(1, 3, Double.POSITIVE_INFINITY, 0, 0, 0)))
                .isBetween(Duration.ofHours(1), Duration.ofDays(100));
    }
}
