package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
            List<Map<String, String>> rows = client.records(query.sql());
            List<List<String>> published = query.publishedAnswer();
            assertThat(rows).hasSameSizeAs(published);
            for (int i = 0; i < rows.size(); i++) {
                List<String> expected =
                        published.get(i).stream().map(String::strip).toList();
                assertThat(roundedLike(expected, new ArrayList<>(rows.get(i).values())))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void theBenchmarkTellsRightAnswersFromWrong() throws SQLException {
        try (Client client = federation.connect(1);
                TpchBenchmark same = new TpchBenchmark(new TpchData(0.01))) {
            assertThat(same.measure(client.connection(), new TpchQuery(6), 1).correct())
                    .isTrue();
            client.run("BEGIN", "DELETE FROM lineitem WHERE l_orderkey < 1000");
            assertThat(same.measure(client.connection(), new TpchQuery(6), 1).correct())
                    .isFalse();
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

    private static List<String> roundedLike(List<String> expected, List<String> actual) {
        return IntStream.range(0, actual.size())
                .mapToObj(i -> String.valueOf(actual.get(i)).matches("-?\\d+\\.\\d+")
                        ? new BigDecimal(actual.get(i))
                                .setScale(new BigDecimal(expected.get(i)).scale(), RoundingMode.HALF_UP)
                                .toPlainString()
                        : String.valueOf(actual.get(i)).strip())
                .toList();
    }
}
