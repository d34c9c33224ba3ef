package org.agoradb.core.market;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    private static final Budget CURVE = Budget.parse("10@1s, 2@5s, 2@1min");

    @ParameterizedTest
    @CsvSource({"0, 10", "1000, 10", "2000, 8", "5000, 2", "60000, 2"})
    void isLevelThenFallsInStraightLines(long millis, double credits) {
        assertThat(CURVE.worthAt(Duration.ofMillis(millis))).contains(Money.ofCredits(credits));
    }

    @Test
    void offersNoDealPastItsLastPoint() {
        assertThat(CURVE.worthAt(Duration.ofMinutes(1).plusNanos(1))).isEmpty();
    }

    @Property(seed = "1")
    void neverRises(@ForAll @LongRange(max = 30_000) long millis, @ForAll @LongRange(max = 30_000) long more) {
        assertThat(CURVE.worthAt(Duration.ofMillis(millis + more)).orElseThrow())
                .isLessThanOrEqualTo(CURVE.worthAt(Duration.ofMillis(millis)).orElseThrow());
    }

    @Test
    void readsLooseSpellingAndPrintsWhatItReads() {
        Budget budget = Budget.parse(" 0.50 @ 250 MS ,0.000001@1.5s");
        assertThat(budget).hasToString("0.5@250ms, 0.000001@1.5s").isEqualTo(Budget.parse(budget.toString()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "10             | is not credits@delay",
                "10@1           | is not credits@delay",
                "-1@1s          | is not credits@delay",
                "1@999999999h   | is not credits@delay",
                "1@1s,          | is not credits@delay",
                "1@1s, 2@2s     | cannot be worth more",
                "2@2s, 1@2000ms | delays must rise"
            })
    void refusesWhatIsNoFallingCurve(String text, String reason) {
        assertThatThrownBy(() -> Budget.parse(text)).hasMessageContaining(reason);
    }
}
