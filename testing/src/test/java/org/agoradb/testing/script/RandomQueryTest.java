package org.agoradb.testing.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.agoradb.testing.Client;
import org.agoradb.testing.Federation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("thorough")
class RandomQueryTest {
    @Test
    void placementAndPricesNeverChangeAnAnswer() throws Exception {
        try (ShuffledMarket market = new ShuffledMarket();
                Federation single = Federation.of(1);
                Client unfragmented = single.connect(1)) {
            assertThat(new RandomTrial(market, unfragmented).differences(ShuffledMarket.SEED))
                    .isEmpty();
        }
    }
}
