package org.agoradb.bench;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The runs of one query on one engine. */
final class Trial {
    enum Verdict {
        RIGHT,
        WRONG,
        TIMEOUT,
        FAILED
    }

    private final TpchQuery query;
    private final String sql;
    private final Answer expected;
    private final List<Double> millis = new ArrayList<>();
    private Verdict verdict = Verdict.RIGHT;
    private Optional<String> trouble = Optional.empty();

    Trial(TpchQuery query, Answer expected) {
        this.query = query;
        this.sql = query.sql();
        this.expected = expected;
    }

    /** Once the engine has given no answer, it is not asked again. A zero {@code timeout} means none. */
    void run(Connection connection, Duration timeout) {
        if (!isAnswered()) {
            return;
        }
        Stopwatch waited = Stopwatch.createStarted();
        try {
            Answer answer = Answer.of(connection, sql, timeout);
            millis.add(answer.millis());
            if (!answer.agreesWith(expected)) {
                verdict = Verdict.WRONG;
            }
        } catch (SQLException e) {
            // Drivers have no common way to report a timeout, so the clock tells.
            boolean late = !timeout.isZero() && waited.elapsed().compareTo(timeout) >= 0;
            if (verdict != Verdict.WRONG) {
                verdict = late ? Verdict.TIMEOUT : Verdict.FAILED;
            }
            trouble = Optional.of(
                    late
                            ? "timed out after " + timeout.toSeconds() + " s"
                            : "failed: "
                                    + String.valueOf(e.getMessage())
                                            .lines()
                                            .findFirst()
                                            .orElse(""));
        }
    }

    /** Ends the warm-up. A wrong answer in it still counts. */
    void forgetTimes() {
        millis.clear();
    }

    TpchQuery query() {
        return query;
    }

    String sql() {
        return sql;
    }

    Answer expected() {
        return expected;
    }

    Verdict verdict() {
        return verdict;
    }

    boolean isAnswered() {
        return trouble.isEmpty();
    }

    /** Why there is no answer. */
    Optional<String> trouble() {
        return trouble;
    }

    double median() {
        return Quantiles.median().compute(millis);
    }

    double fastest() {
        return Collections.min(millis);
    }

    double slowest() {
        return Collections.max(millis);
    }
}
