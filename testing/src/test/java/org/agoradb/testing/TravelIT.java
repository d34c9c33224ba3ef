package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of the manual's page on sources prints what that page shows. */
@Tag("servers")
class TravelIT {
    @Test
    void threeSourcesAndAFunctionRankTheTrips(@TempDir Path folder) throws Exception {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder example = new ProcessBuilder(
                        "../examples/travel/run", Server.POSTGRESQL.url().substring("jdbc:".length()))
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        example.environment().put("PORT", String.valueOf(Federation.freePorts(4)));
        example.environment()
                .merge("PATH", System.getProperty("agora.home") + "/bin", (usual, own) -> own + ":" + usual);

        assertThat(example.start().waitFor()).as(Files.readString(err)).isZero();

        assertThat(Files.readString(out)).contains("Harbour Light");
        assertThat(Files.readString(Path.of("../docs/sources.md")))
                .contains(Files.readString(out).strip());
    }
}
