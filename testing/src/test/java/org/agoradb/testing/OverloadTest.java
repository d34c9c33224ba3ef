package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Sites that compute one task at a time, under more work than that. */
class OverloadTest {
    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3, site -> "[capacity]\ntasks = 1\nmemory_mb = 1");
        try (Client client = federation.connect(1)) {
            client.run(
                    "CREATE TABLE t (k INTEGER, v INTEGER) FRAGMENT BY HASH (k) INTO 3",
                    "INSERT INTO t SELECT n, 3001 - n FROM generate_series(1, 3000) AS s(n)");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void overlappingStridesAllFinishThoughOneClientStopsReading() throws Exception {
        try (Client idle = federation.connect(1);
                Statement unread = idle.connection().createStatement()) {
            assertThat(unread.executeQuery("SELECT n, k FROM t, generate_series(1, 100000000000) AS s(n)")
                            .next())
                    .isTrue();
            assertThat(together(6, "", "SELECT count(*) FROM t a JOIN t b ON a.v = b.k JOIN t c ON b.v = c.k"))
                    .containsOnly("3000");
        }
    }

    @Test
    void aWinnerThatHasBecomeTooBusyDeclinesAndTheRunnerUpTakesTheTask() {
        String work = "SELECT count(*) FROM generate_series(1, 30000000) AS s(n) WHERE n % 3 = 0";
        Eventually.holds(() -> {
            assertThat(together(8, "?protocol=bid", work)).containsOnly("10000000");
            try (Client client = federation.connect(1)) {
                assertThat(client.rows("SELECT 1 FROM agora.bids WHERE note LIKE '%too busy%'"))
                        .isNotEmpty();
            }
        });
    }

    /** Starts a query from several clients at one moment, and gives each one's first row. */
    private static List<String> together(int clients, String settings, String sql) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        CyclicBarrier start = new CyclicBarrier(clients);
        Callable<String> ask = () -> {
            try (Client client = Client.of(federation.url(1) + settings)) {
                start.await();
                return client.rows(sql).get(0);
            }
        };
        try {
            return threads.invokeAll(Collections.nCopies(clients, ask)).stream()
                    .map(Futures::getUnchecked)
                    .toList();
        } finally {
            threads.shutdown();
        }
    }
}
