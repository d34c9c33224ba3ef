package org.agoradb.optimizer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.error.AgoraException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest {
    private static final List<String> SAMPLES = List.of(
            "SELECT DISTINCT ON ( id ) id , sum ( id ) OVER ( PARTITION BY name ORDER BY id ROWS 1 PRECEDING ) FROM nation n LEFT JOIN reading ON id = value ORDER BY 1 LIMIT 2",
            "WITH RECURSIVE r ( i ) AS ( VALUES ( 1 ) UNION SELECT i + 1 FROM r ) SELECT CASE i WHEN 1 THEN 'a' END , ( i , 2 ) IN ( SELECT id , 1.5 FROM nation ) FROM r",
            "SELECT name :: text , count ( * ) FILTER ( WHERE id BETWEEN 1 AND NULL ) , substring ( name FROM 1 ) FROM nation GROUP BY ROLLUP ( name ) HAVING NOT true",
            "INSERT INTO nation ( id , name ) VALUES ( 1 , DEFAULT ) ON CONFLICT ( id ) DO UPDATE SET name = excluded . name RETURNING *",
            "UPDATE reading SET day = day - INTERVAL '1' DAY , value = extract ( year FROM day ) FROM generate_series ( 1 , 2 ) g WHERE EXISTS ( SELECT 1 )",
            "CREATE TABLE t ( a DECIMAL ( 4 , 2 ) DEFAULT 1 CHECK ( a > 0 ) , b INT , PRIMARY KEY ( a ) ) FRAGMENT BY RANGE ( a ) SPLIT AT ( 1 , 2 ) AT ( site1 )",
            "ALTER TABLE nation ADD COLUMN c INT NOT NULL , DROP COLUMN name , ALTER id SET DEFAULT round ( 1.5 , 0 )");

    private final Shop shop = new Shop();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT nme FROM nation              | 42703 | 8  | Did you mean "name"?
            SELECT * FROM custmer               | 42P01 | 15 | Did you mean "customer"?
            SELECT 1, lenght(name) FROM nation  | 42883 | 11 | Did you mean "length"?
            SELECT nations.id FROM nation       | 42P01 | 8  | Did you mean "nation"?
            SELECT 1::integr                    | 42704 | 11 | Did you mean "integer"?
            SELECT 1 FROM nation AS n order     | 42601 | 32 | ``
            SELECT id + name FROM nation        | 42883 | 11 | An explicit cast may be needed.
            CREATE TABLE t (a INT) AT site9     | 42704 | 27 | The sites that are up: site1, site2, site3.
            """)
    void namesWhatIsWrongWithItsPlaceAndAWayOut(String sql, String sqlState, int column, String hint) {
        assertThat(shop.refusal(sql))
                .extracting(AgoraException::sqlState, AgoraException::column, AgoraException::hint)
                .containsExactly(sqlState, column, hint);
    }

    static Stream<String> pastALimit() {
        return Stream.of(
                "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000),
                "SELECT " + "- ".repeat(100_000) + "id FROM nation",
                "SELECT id" + " + id".repeat(100_000) + " FROM nation",
                "SELECT 1" + " UNION SELECT 1 EXCEPT SELECT 2".repeat(5000),
                "SELECT 1 FROM nation" + " JOIN nation".repeat(100_000),
                "SELECT 1 FROM nation WHERE id IN (1" + ",1".repeat(100_000) + ")",
                "SELECT 1" + ", 1".repeat(1600),
                "SELECT 1 FROM nation GROUP BY CUBE (id" + ", id".repeat(40) + ")",
                "SELECT " + "nullif(".repeat(60) + "id" + ", 1)".repeat(60) + " FROM nation",
                "SELECT " + "(".repeat(60) + "(id > 0)" + " BETWEEN true AND true)".repeat(60) + " FROM nation");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("pastALimit")
    void refusesAStatementPastALimit(String sql) {
        assertThat(shop.refusal(sql).sqlState()).isEqualTo("54000");
    }

    @Test
    void plansWhatIsLargeButReal() {
        String numbers = IntStream.range(0, 10_000).mapToObj(Integer::toString).collect(joining(", "));
        assertThat(shop.tasks("SELECT 1 FROM orders WHERE id IN (" + numbers + ")"))
                .hasSize(4);
        String text = "é".repeat(10 << 20);
        Change change = (Change) shop.command(
                "INSERT INTO nation VALUES (0, '" + text + "'), (" + numbers.replace(", ", ", 'x'), (") + ", 'x')");
        assertThat(((RowSource.Known) change.source()).rows())
                .hasSize(10_001)
                .first()
                .isEqualTo(List.of(0L, text));
    }

    @Test
    void noMangledStatementIsAnInternalError() {
        Random random = new Random(1);
        List<String> vocabulary =
                SAMPLES.stream().flatMap(sample -> Stream.of(sample.split(" "))).toList();
        int planned = 0;
        for (int round = 0; round < 8000; round++) {
            List<String> words =
                    new ArrayList<>(List.of(SAMPLES.get(round % SAMPLES.size()).split(" ")));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(words.size());
                String other = vocabulary.get(random.nextInt(vocabulary.size()));
                words.set(at, List.of("", other, other + " " + words.get(at)).get(random.nextInt(3)));
            }
            String sql = String.join(" ", words);
            Throwable failure = catchThrowable(() -> shop.command(sql));
            assertThat(failure == null || failure instanceof AgoraException)
                    .as("%s: %s", sql, failure)
                    .isTrue();
            planned += failure == null ? 1 : 0;
        }
        assertThat(planned).isGreaterThan(2000);
    }
}
