package org.agoradb.testing;

import static org.agoradb.testing.StreamsTest.insert;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site whose queries run on a standalone Flink cluster, which has none of Agora's libraries. */
@Tag("thorough")
class FlinkClusterIT {
    @TempDir
    static Path folder;

    private static final List<Process> processes = new ArrayList<>();
    private static String url;

    @BeforeAll
    static void start() throws Exception {
        int port = Federation.freePorts(3);
        url = "jdbc:agora://127.0.0.1:" + (port + 1);
        Files.writeString(folder.resolve("config.yaml"), """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.rpc.port: %d
        jobmanager.bind-host: 127.0.0.1
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.numberOfTaskSlots: 8
        taskmanager.cpu.cores: 2
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.task.heap.size: 256m
        taskmanager.memory.task.off-heap.size: 0m
        taskmanager.memory.managed.size: 1m
        taskmanager.memory.network.min: 32m
        taskmanager.memory.network.max: 32m
        taskmanager.memory.jvm-metaspace.size: 256m
        taskmanager.memory.jvm-overhead.min: 192m
        taskmanager.memory.jvm-overhead.max: 192m
        """.formatted(port + 2, port + 3));
        Path manager = startFlink("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
        startFlink("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");

        SiteFolder site = new SiteFolder(folder.resolve("site"));
        site.create(SiteConfig.of("site1", "127.0.0.1:" + (port + 1), null));
        Files.writeString(
                site.configFile(), "[streams]\ncluster = '127.0.0.1:" + (port + 3) + "'\n", StandardOpenOption.APPEND);
        Path output = start(List.of(
                System.getProperty("agora.home") + "/bin/agora",
                "site",
                "run",
                "--dir",
                site.path().toString()));
        Eventually.holds(() -> assertThat(Files.readString(output)).contains("is serving"));
        Eventually.holds(() -> assertThat(Files.readString(manager)).contains("Registering TaskManager"));
    }

    private static Path startFlink(String main) throws IOException {
        Path home = Path.of(System.getProperty("agora.home"));
        String jars = Stream.concat(
                        MoreFiles.listFiles(home.resolve("flink")).stream(),
                        MoreFiles.listFiles(home.resolve("lib")).stream()
                                .filter(jar -> jar.getFileName().toString().startsWith("ch.qos.logback")))
                .filter(jar -> !jar.getFileName().toString().startsWith("org.agoradb"))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        Files.writeString(folder.resolve("logback.xml"), """
        <configuration>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%msg%n</pattern></encoder></appender>
          <root level="info"><appender-ref ref="out"/></root>
        </configuration>""");
        return start(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-Dlogback.configurationFile=" + folder.resolve("logback.xml"),
                "-cp",
                jars,
                main,
                "--configDir",
                folder.toString()));
    }

    private static Path start(List<String> command) throws IOException {
        Path output = Files.createTempFile(folder, "output", "");
        processes.add(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start());
        return output;
    }

    @AfterAll
    static void stop() throws InterruptedException {
        processes.forEach(Process::destroy);
        for (Process process : processes) {
            process.waitFor();
        }
    }

    @Test
    void runsAKeyedWindowWithATableAndAFunctionAndReportsAnError() throws Exception {
        try (Client client = Client.of(url)) {
            client.run(
                    "CREATE STREAM ticks (ts TIMESTAMP, symbol TEXT, price INT) ORDERED BY ts SLACK '2s'",
                    "CREATE TABLE names AS VALUES ('A', 'Apples'), ('B', 'Berries'), ('C', 'Cherry')",
                    Wat.times("triple", 3),
                    """
          CREATE CONTINUOUS QUERY q INTO totals AS
          SELECT name, sum(triple(price)) AS total
          FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) JOIN names AS n (symbol, name) USING (symbol)
          WHERE name LIKE '%s' AND text_match(name, 'apple OR berry')
          GROUP BY window_end, name""",
                    insert("ticks", "2, 'A', 1", "1, 'B', 2", "3, 'A', 4", "4, 'C', 8", "70, 'A', 0"));
            Eventually.holds(() -> assertThat(client.rows("SELECT * FROM totals"))
                    .as("%s", client.rows("SELECT message FROM agora.continuous_queries"))
                    .containsExactlyInAnyOrder("Apples|15", "Berries|6"));
            assertThat(client.failure("SELECT STREAM 1 / price FROM ticks STARTING AT '2026-01-01'"))
                    .isEqualTo("22012: division by zero");
        }
        try (Stream<Path> outputs =
                Files.list(folder).filter(file -> file.getFileName().toString().startsWith("output"))) {
            assertThat(outputs)
                    .anySatisfy(
                            output -> assertThat(Files.readString(output)).contains("Job Agora: q", "stage 1 (2/2)"));
        }
    }
}
