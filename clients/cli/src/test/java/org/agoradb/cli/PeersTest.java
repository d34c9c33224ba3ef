package org.agoradb.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.agoradb.bench.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class PeersTest {
    @Test
    void everyEngineInAReportHasItsOwnName() throws Exception {
        assertThat(peers("--peer=jdbc:duckdb:", "--peer=jdbc:duckdb:").reach())
                .extracting(Engine::name)
                .containsExactly("duckdb2", "duckdb3");
    }

    @ParameterizedTest
    @CsvSource({
        "--peer=secret, a peer is a JDBC URL",
        "--peer=jdbc:unheard:db?password=secret, no driver accepts the URL of unheard",
        "--peer-driver=missing.jar, there is no driver at missing.jar"
    })
    void aMistakeIsExplainedWithoutTheUrl(String option, String message) {
        assertThatThrownBy(peers(option)::reach)
                .isInstanceOf(CommandFailure.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    private static Peers peers(String... options) {
        return CommandLine.populateCommand(new Peers(), options);
    }
}
