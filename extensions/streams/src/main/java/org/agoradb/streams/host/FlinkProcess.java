package org.agoradb.streams.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.Launch;
import org.agoradb.streams.log.Durably;

/** A site's child process, which runs Flink or submits jobs to a cluster. It reads launches from its input, and ends with that, and so with the site. */
public final class FlinkProcess implements AutoCloseable {
    private static final String MAIN = "org.agoradb.flink.Launcher";

    private final Process process;
    private final Path log;

    FlinkProcess(StreamsConfig config, Path scratch, Path log) throws IOException {
        this.log = log;
        Durably.keepOnly(scratch, Set.of());
        List<String> command = command(MAIN, config.memory(), Files.createDirectories(scratch));
        config.cluster()
                .ifPresent(cluster -> command.addAll(List.of(cluster.getHost(), String.valueOf(cluster.getPort()))));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** What starts a class with Flink's libraries, which a distribution keeps apart from the site's. */
    public static List<String> command(String main, long heap, Path scratch) {
        String flink = Optional.ofNullable(System.getProperty("agora.home"))
                .map(home -> File.pathSeparator + Path.of(home, "flink") + File.separator + "*")
                .orElse("");
        return new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + (heap >> 20) + "m",
                "-Xmn" + (heap >> 23) + "m",
                "-Xss8m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:ActiveProcessorCount=" + Runtime.getRuntime().availableProcessors(),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + scratch.toAbsolutePath(),
                "-Dlogback.configurationFile=org/agoradb/flink/logback.xml",
                "-cp",
                System.getProperty("java.class.path") + flink,
                main));
    }

    boolean isAlive() {
        return process.isAlive();
    }

    synchronized void launch(Launch launch) {
        try {
            launch.writeDelimitedTo(process.getOutputStream());
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw failure("its process has ended");
        }
    }

    AgoraException failure(String reason) {
        return Problem.FLINK_FAILED.with(reason).hint("The host's " + log.getFileName() + " may say why.");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
