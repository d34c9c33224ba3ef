package org.agoradb.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT 1.50, 'a'      | SELECT 1.5::DOUBLE, 'a' | true",
                "SELECT 1000.01        | SELECT 1000.02          | false",
                "VALUES (1), (2)       | VALUES (2), (1)         | false",
                "VALUES (1), (2)       | VALUES (1)              | false",
                "SELECT NULL           | SELECT 'null'           | false"
            })
    void agreesOnlyWithTheSameRowsInTheSameOrder(String left, String right, boolean agrees) throws SQLException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
            assertThat(Answer.of(duckdb, left, Duration.ZERO).agreesWith(Answer.of(duckdb, right, Duration.ZERO)))
                    .isEqualTo(agrees);
        }
    }
}
