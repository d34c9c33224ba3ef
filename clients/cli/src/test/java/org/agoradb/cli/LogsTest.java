package org.agoradb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agoradb.core.log.QueryLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsTest {
    private final LoggerContext logs = new LoggerContext();
    private final LogbackMDCAdapter properties = new LogbackMDCAdapter();

    LogsTest() {
        logs.setMDCAdapter(properties);
    }

    @Test
    void aFullLogMovesAsideInAFolderOfAnyName(@TempDir Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("100%d (a) {b} \\c"));
        Path file = Files.writeString(folder.resolve("site.log"), "x".repeat(2000));
        Logs.rotate(file, 1000, logs);

        logs.getLogger("a.Site").info("begun");
        logs.stop();

        assertThat(folder.resolve("site.log.1")).hasSize(2000);
        assertThat(Files.readAllLines(file)).singleElement().asString().endsWith("Z INFO Site - begun");
    }

    @Test
    void aLineCarriesItsQueryAndNoTextBeginsAnother(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("site.log");
        Logs.rotate(file, 1000, logs);
        properties.put(QueryLog.NAME, "q\r1");

        logs.getLogger("Site").warn("Denied {}", "ann\nforged");
        logs.stop();

        assertThat(Files.readAllLines(file)).singleElement().asString().endsWith("WARN Site [q 1] - Denied ann forged");
    }
}
