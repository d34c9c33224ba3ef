package org.agoradb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.bench.Engine;
import org.agoradb.bench.TpchBenchmark;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H at scale 0.01 on three sites, against the answers that its generator's library publishes. */
class TpchTest {
    private static Federation federation;

    @BeforeAll
    static void load() throws Exception {
        federation = Federation.of(3);
        try (Client client = federation.connect(1)) {
            new TpchData(0.01).load(client.connection(), 3, rows -> {});
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    static List<TpchQuery> queries() {
        return TpchQuery.all();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesThePublishedAnswer(TpchQuery query) throws SQLException {
        try (Client client = federation.connect(1 + query.number() % 3)) {
            PublishedAnswers.check(query, client);
        }
    }

    @Test
    void theBenchmarkTellsRightAnswersFromWrong() throws Exception {
        Engine agora = Engine.agora(federation.url(1));
        Engine lossy = new Engine("lossy", () -> {
            Client client = federation.connect(1);
            client.run("BEGIN", "DELETE FROM lineitem WHERE l_orderkey < 1000");
            return client.connection();
        });
        ByteArrayOutputStream report = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(report, true, UTF_8);
        var method = new TpchBenchmark.Method(List.of(new TpchQuery(6)), 0, 1, Duration.ofMinutes(1), List.of(2));
        try (TpchBenchmark benchmark = new TpchBenchmark(new TpchData(0.01), method, out)) {
            assertThat(benchmark.run(agora, List.of(), Optional.empty(), out)).isTrue();
            assertThat(benchmark.run(agora, List.of(lossy), Optional.empty(), out))
                    .isFalse();
        }
        assertThat(report.toString(UTF_8))
                .contains("WRONG: lossy", "bytes_shipped", "Queries a second")
                .doesNotContain("NaN");
    }

    @Test
    void loadingAgainKeepsTheRowsAndRefusesAnotherScale() throws SQLException {
        try (Client client = federation.connect(1)) {
            new TpchData(0.01).load(client.connection(), 3, rows -> {});
            assertThatThrownBy(() -> new TpchData(0.02).load(client.connection(), 3, rows -> {}))
                    .hasMessageContaining("supplier already has 100 rows, where scale 0.02 has 200");
        }
    }

    @Test
    void aggregatesAtTheHoldersInsteadOfGathering() throws SQLException {
        try (Client client = federation.connect(1)) {
            List<Map<String, String>> tasks = client.records("EXPLAIN ANALYZE " + new TpchQuery(1).sql());
            assertThat(tasks).extracting(task -> task.get("site")).contains("site1", "site2", "site3");
            assertThat(tasks).extracting(task -> task.get("rows")).containsOnly("4");
        }
    }
}
