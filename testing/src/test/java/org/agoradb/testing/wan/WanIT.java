package org.agoradb.testing.wan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link Trial} in network namespaces of its own. It needs Linux, iproute2 and root. */
@Tag("namespaces")
class WanIT {
    @Test
    void secureSitesAnswerAndKeepTheBooksAcrossDelayAndAPartition(@TempDir Path folder) throws Exception {
        Namespaces network = new Namespaces("agora-" + ProcessHandle.current().pid());
        Path output = folder.resolve("output");
        try {
            network.create();
            Process trial = Namespaces.within(
                            network.hub(),
                            List.of(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-XX:TieredStopAtLevel=1",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Trial.class.getName(),
                                    network.prefix(),
                                    System.getProperty("agora.home"),
                                    folder.toString()))
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            if (!trial.waitFor(10, TimeUnit.MINUTES)) {
                trial.descendants().forEach(ProcessHandle::destroyForcibly);
                trial.destroyForcibly();
            }
            assertThat(trial.waitFor()).as(Files.readString(output)).isZero();
        } finally {
            network.delete();
        }
    }
}
