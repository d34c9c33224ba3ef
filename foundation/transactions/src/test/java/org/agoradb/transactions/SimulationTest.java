package org.agoradb.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final int SEEDS = 1000;

    @Test
    void everyHistoryIsAtomicConsistentAndFresh() {
        long acknowledged = 0;
        long handedOver = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            Simulation simulation = new Simulation(seed, SimulatedSite.Bug.NONE);
            assertThat(simulation.violations()).as("seed %d", seed).isEmpty();
            acknowledged += simulation.acknowledged();
            handedOver += simulation.handedOver();
        }
        assertThat(acknowledged).as("transfers that committed").isGreaterThan(3L * SEEDS);
        assertThat(handedOver).as("fragments that changed hands").isGreaterThan(SEEDS);
    }

    @Test
    void theSameSeedGivesTheSameRun() {
        assertThat(new Simulation(7, SimulatedSite.Bug.NONE).trace())
                .isNotEmpty()
                .isEqualTo(new Simulation(7, SimulatedSite.Bug.NONE).trace())
                .isNotEqualTo(new Simulation(8, SimulatedSite.Bug.NONE).trace());
    }

    @ParameterizedTest
    @CsvSource({
        "DECISION_NOT_LOGGED, atomicity",
        "CLOCK_REPORTED_WITHOUT_ASKING, freshness",
        "CLOCK_CEILING_LOST, consistency",
        "LAST_ROUND_SKIPPED, atomicity"
    })
    void catchesAPlantedBug(SimulatedSite.Bug bug, String promise) {
        assertThat(LongStream.range(0, SEEDS)
                        .anyMatch(seed -> new Simulation(seed, bug)
                                .violations().stream().anyMatch(violation -> violation.startsWith(promise))))
                .isTrue();
    }
}
