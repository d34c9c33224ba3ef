package org.agoradb.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Query 6 reads {@code lineitem} and query 13 does not, so a view of that name decides what becomes of the first. */
class ComparisonTest {
    private static final String ROW =
            "SELECT DATE '1994-06-01' AS l_shipdate, 0.06 AS l_discount, 1 AS l_quantity, 100 AS l_extendedprice";
    private static final String ENDLESS = ROW + " FROM range(1000000000000000) t(n) WHERE hash(n) % 2 = 0";

    @Test
    void aPeersTimeoutIsNamedAndLeftOutOfTotalsAndRatios() throws SQLException {
        Comparison comparison = beside(series("slow", ENDLESS, Duration.ofSeconds(1)));

        assertThat(comparison.holds()).isTrue();
        assertThat(text(comparison))
                .containsPattern("q6 .* timeout ")
                .containsPattern("total .* >[\\d.]+ +1 of 2 ")
                .contains("The total of slow leaves out q6, which timed out after 1 s", "over the 1 queries");
    }

    @Test
    void aPeerMayFailButAgoraMayNot() throws SQLException {
        Series broken = series("broken", "SELECT 1", Duration.ZERO);

        assertThat(beside(broken).holds()).isTrue();
        assertThat(text(beside(broken))).contains("leaves out q6, which failed: ");
        Comparison reversed = new Comparison(broken, series("duckdb", ROW, Duration.ZERO), List.of());
        assertThat(reversed.holds()).isFalse();
        assertThat(text(reversed)).containsPattern("total .* FAILED");
    }

    @Test
    void aWrongAnswerIsNotHiddenByALaterFailure() throws SQLException {
        Series peer = series("erratic", ROW.replace("100", "200"), Duration.ZERO);
        try (Connection broken = withLineitem("SELECT 1")) {
            peer.trials().forEach(trial -> trial.run(broken, Duration.ZERO));
        }

        assertThat(beside(peer).holds()).isFalse();
        assertThat(text(beside(peer))).containsPattern("q6 .* WRONG: erratic");
    }

    private static Comparison beside(Series peer) throws SQLException {
        return new Comparison(series("agora", ROW, Duration.ZERO), series("duckdb", ROW, Duration.ZERO), List.of(peer));
    }

    private static Series series(String name, String lineitem, Duration timeout) throws SQLException {
        try (Connection right = withLineitem(ROW);
                Connection connection = withLineitem(lineitem)) {
            List<Trial> trials = List.of(trial(6, right), trial(13, right));
            trials.forEach(trial -> trial.run(connection, timeout));
            return new Series(new Engine(name, () -> withLineitem(lineitem)), trials);
        }
    }

    private static Trial trial(int number, Connection right) throws SQLException {
        TpchQuery query = new TpchQuery(number);
        return new Trial(query, Answer.of(right, query.sql(), Duration.ZERO));
    }

    private static Connection withLineitem(String view) throws SQLException {
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckdb.createStatement()) {
            statement.execute("CREATE VIEW lineitem AS " + view);
            statement.execute("CREATE TABLE customer (c_custkey BIGINT)");
            statement.execute("CREATE TABLE orders (o_orderkey BIGINT, o_custkey BIGINT, o_comment TEXT)");
        }
        return duckdb;
    }

    private static String text(Comparison comparison) {
        ByteArrayOutputStream report = new ByteArrayOutputStream();
        comparison.sheet().print(new PrintStream(report, true, UTF_8));
        return report.toString(UTF_8);
    }
}
