package org.agoradb.providers.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionPolicyTest {
    private static FunctionPolicy read(String lines) {
        return FunctionPolicy.in(Section.parse("site.toml", "[functions]\n" + lines, "functions"));
    }

    @Test
    void acceptsTheFederationAndStopsACallAfterTenSecondsUnlessTold() {
        assertThat(read("")).isEqualTo(new FunctionPolicy(Optional.empty(), 32 << 20, Duration.ofSeconds(10)));
        assertThat(read("accept = ['a']\nmemory = '1 MB'\ntimeout = '250ms'"))
                .isEqualTo(new FunctionPolicy(Optional.of(Set.of(new SiteId("a"))), 1_000_000, Duration.ofMillis(250)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "accept = 'all' | a list of sites",
                "memory = '32' | a size with its unit",
                "memory = '2GB' | the most is 1GiB",
                "timeout = '0s' | a millisecond or more"
            })
    void namesTheLineOfAMistake(String line, String message) {
        assertThatThrownBy(() -> read(line)).hasMessageContainingAll("site.toml:2", message);
    }
}
