package org.agoradb.streams.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StrainTest {
    /** Its verdict after lags of so many seconds, one every ten. */
    private static boolean after(int... lags) {
        Strain strain = new Strain();
        boolean overloaded = false;
        for (int i = 0; i < lags.length; i++) {
            overloaded = strain.isOverloaded(
                    Duration.ofSeconds(lags[i]), Duration.ofSeconds(10), TimeUnit.SECONDS.toNanos(10L * i));
        }
        return overloaded;
    }

    @Test
    void aLagThatGrowsPastTheLimitIsOverload() {
        assertThat(after(5, 11, 15)).isTrue();
    }

    @Test
    void catchingUpIsNot() {
        assertThat(after(3000, 2000, 1000)).isFalse();
    }

    @Test
    void oneStallIsNot() {
        assertThat(after(1, 30)).isFalse();
        assertThat(after(11, 15, 2, 30)).isFalse();
    }
}
