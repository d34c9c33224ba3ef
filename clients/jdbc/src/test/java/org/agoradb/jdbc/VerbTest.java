package org.agoradb.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerbTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "((select 1)) | HARMLESS",
                "/* a * b / c */ SET budget = none | HARMLESS",
                "WITH w AS (SELECT updated FROM t) SELECT * FROM w | HARMLESS",
                "WITH w AS (SELECT 1) insert INTO t SELECT * FROM w | WRITE",
                "/* SELECT */ DELETE FROM t | WRITE",
                "/* /* nested */ SELECT */ DELETE FROM t | UNKNOWN",
                "-- SELECT | UNKNOWN",
                "commit work ; | COMMIT",
                "COMMIT PREPARED 'x' | UNKNOWN",
                "ABORT | ROLLBACK",
                "ROLLBACK TO s | UNKNOWN"
            })
    void onlyWhatSurelyChangesNothingIsTakenForHarmless(String sql, Verb verb) {
        assertThat(Verb.of(sql)).isEqualTo(verb);
    }

    @Test
    void aHugeCommentTakesNoStack() {
        assertThat(Verb.of("/*" + "*/ /* a*b ".repeat(200_000) + "*/" + "-- c\n".repeat(200_000) + "SELECT 1"))
                .isEqualTo(Verb.HARMLESS);
    }
}
