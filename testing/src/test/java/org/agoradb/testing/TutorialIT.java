package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tutorial's commands as they are written, but for the ports, and holds them to the output that it shows. */
class TutorialIT {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n(?:```\n(.*?)```\n)?");
    private static final Pattern PORT = Pattern.compile(":740(\\d)");

    @TempDir
    Path folder;

    private final List<Process> sites = new ArrayList<>();

    @AfterEach
    void stopSites() throws InterruptedException {
        sites.forEach(Process::destroy);
        for (Process site : sites) {
            site.waitFor();
        }
    }

    @Test
    void everyStepDoesWhatTheTutorialSays() throws Exception {
        int base = Federation.freePorts(2);
        String text = PORT.matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .replaceAll(port -> ":" + (base + Integer.parseInt(port.group(1))));
        Files.createFile(folder.resolve("variables"));

        for (MatchResult step : STEP.matcher(text).results().toList()) {
            String commands = step.group(1);
            Path output = Files.createTempFile(folder, "output", "");
            if (commands.startsWith("agora site run")) {
                sites.add(start("exec " + commands, output));
                Eventually.holds(() -> assertThat(Files.readString(output)).contains("is serving"));
                continue;
            }
            String shown = step.group(2);
            int status = start(commands + "export -p > variables", output).waitFor();
            assertThat(status)
                    .as(commands + Files.readString(output))
                    .isEqualTo(shown != null && shown.startsWith("ERROR") ? 1 : 0);
            if (shown != null) {
                assertThat(Files.readString(output))
                        .as(commands)
                        .matches(Pattern.quote(shown).replace("…", "\\E.*\\Q"));
            }
        }

        assertThat(sites).hasSize(2);
    }

    private Process start(String commands, Path output) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", ". ./variables\n" + commands)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        shell.environment().merge("PATH", System.getProperty("agora.home") + "/bin", (usual, own) -> own + ":" + usual);
        return shell.start();
    }
}
