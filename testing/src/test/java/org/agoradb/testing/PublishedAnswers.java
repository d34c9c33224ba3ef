package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agoradb.bench.TpchQuery;

/** The answers to TPC-H at scale 0.01 that its generator's library publishes. */
public final class PublishedAnswers {
    private PublishedAnswers() {}

    public static void check(TpchQuery query, Client client) throws SQLException {
        List<Map<String, String>> rows = client.records(query.sql());
        List<List<String>> published = query.publishedAnswer();
        assertThat(rows).hasSameSizeAs(published);
        for (int i = 0; i < rows.size(); i++) {
            List<String> expected = published.get(i).stream().map(String::strip).toList();
            assertThat(roundedLike(expected, new ArrayList<>(rows.get(i).values())))
                    .isEqualTo(expected);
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
