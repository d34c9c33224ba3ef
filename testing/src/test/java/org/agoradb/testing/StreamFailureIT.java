package org.agoradb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.daemon.SiteFolder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, killed while a producer is at work. */
@Tag("thorough")
class StreamFailureIT {
    private static final int BATCH = 100;

    @TempDir
    Path folder;

    private final AtomicLong acknowledged = new AtomicLong();
    private volatile boolean producing = true;

    @Test
    void everyAcknowledgedEventCountsOnceThoughFlinkAndThenItsSiteAreKilled() throws Exception {
        int port = Federation.freePorts(3);
        String url = "jdbc:agora://127.0.0.1:" + (port + 1);
        local("up", "--port", "" + port);
        try (Client client = Client.of(url)) {
            client.run(
                    "CREATE STREAM s (ts TIMESTAMP, n BIGINT) ORDERED BY ts TIMEOUT '1h' AT site2 STANDBY site3", """
          CREATE CONTINUOUS QUERY q INTO counts AS
          SELECT window_start, n % 7 AS k, count(*) AS events, sum(n) AS total
          FROM TABLE(TUMBLE(TABLE s, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY window_start, window_end, n % 7""");
            Future<Boolean> producer = Eventually.started(() -> produce(url));
            awaitResults(client);
            assertThat(client.rows("SELECT host FROM agora.continuous_queries")).containsExactly("site2");

            ProcessHandle flink = site(2).children().findFirst().orElseThrow();
            flink.destroyForcibly();
            flink.onExit().get();
            awaitResults(client);

            Eventually.holds(() -> assertThat(client.rows("SELECT host, state FROM agora.continuous_queries"))
                    .containsExactly("site2|running"));
            ProcessHandle host = site(2);
            ProcessHandle orphan = host.children().findFirst().orElseThrow();
            host.destroyForcibly();
            host.onExit().get();
            awaitResults(client);
            Eventually.holds(() -> assertThat(orphan.info().commandLine()).isEmpty());

            producing = false;
            producer.get();
            client.run("INSERT INTO s VALUES ('2030-01-01', 0)");
            long events = acknowledged.get();
            Eventually.holds(() -> assertThat(
                            client.rows(
                                    "SELECT sum(events), sum(total), count(*) = count(DISTINCT window_start || '/' || k) FROM counts"))
                    .containsExactly(events + "|" + events * (events + 1) / 2 + "|true"));
        } finally {
            producing = false;
            local("down");
        }
    }

    /** Until the results cover events that were yet to be sent. */
    private void awaitResults(Client client) {
        long sent = acknowledged.get() + BATCH;
        Eventually.holds(() -> assertThat(client.rows("SELECT sum(events) > " + sent + " FROM counts"))
                .containsExactly("true"));
    }

    private boolean produce(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO s VALUES (?, ?)")) {
            while (producing) {
                for (long n = acknowledged.get() + 1; n <= acknowledged.get() + BATCH; n++) {
                    insert.setObject(1, LocalDateTime.of(2026, 1, 1, 0, 0).plus(Duration.ofMillis(n / 10)));
                    insert.setLong(2, n);
                    insert.addBatch();
                }
                insert.executeBatch();
                acknowledged.addAndGet(BATCH);
            }
        }
        return true;
    }

    private ProcessHandle site(int number) throws IOException {
        return new SiteFolder(folder.resolve("site" + number)).process().orElseThrow();
    }

    private void local(String... arguments) throws Exception {
        ProcessBuilder command =
                new ProcessBuilder(System.getProperty("agora.home") + "/bin/agora", "local").redirectErrorStream(true);
        command.command().addAll(List.of(arguments));
        command.command().addAll(List.of("--dir", folder.toString()));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
