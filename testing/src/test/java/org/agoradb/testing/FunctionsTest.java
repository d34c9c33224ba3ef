package org.agoradb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Users' functions in SQL. */
class FunctionsTest {
    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws IOException, SQLException {
        federation = Federation.of(3);
        client = federation.connect(1);
        client.run(
                "CREATE TABLE item (id BIGINT PRIMARY KEY, shelf INTEGER) FRAGMENT BY HASH (id) INTO 3",
                "INSERT INTO item SELECT n, n % 3 FROM generate_series(1, 10000) n",
                Wat.times("twice", 2),
                "CREATE AGGREGATE digits(d BIGINT) RETURNS BIGINT"
                        + Wat.body(folding("digits", "(i64.add (i64.mul (local.get 0) (i64.const 10)) (local.get 1))")),
                "CREATE AGGREGATE total(x BIGINT) RETURNS BIGINT PARALLEL SAFE"
                        + Wat.body(
                                folding("total", "(i64.add (local.get 0) (local.get 1))"),
                                "(func (export \"total_merge\") (param i64 i64) (result i64) (i64.add (local.get 0) (local.get 1)))"),
                "CREATE FUNCTION countdown(n INTEGER) RETURNS TABLE (n INTEGER, half DOUBLE PRECISION)"
                        + Wat.body("""
                    (global $n (mut i32) (i32.const 0))
                    (func (export "countdown") (param i32) (global.set $n (i32.add (local.get 0) (i32.const 1))))
                    (func (export "countdown_next") (result i32)
                      (global.set $n (i32.sub (global.get $n) (i32.const 1))) (global.get $n))
                    (func (export "countdown_get_n") (result i32) (global.get $n))
                    (func (export "countdown_get_half") (result f64)
                      (f64.div (f64.convert_i32_s (global.get $n)) (f64.const 2)))
                    (func (export "countdown_get_half_is_null") (result i32) (i32.eq (global.get $n) (i32.const 2)))"""));
    }

    @AfterAll
    static void stop() throws IOException, SQLException {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    private static String folding(String name, String step) {
        return """
            (func (export "%1$s_start") (result i64) (i64.const 0))
            (func (export "%1$s_step") (param i64 i64) (result i64) %2$s)
            (func (export "%1$s_finish") (param i64) (result i64) (local.get 0))""".formatted(name, step);
    }

    @Test
    void runsScalarWhereverAnExpressionMayStand() throws SQLException {
        assertThat(client.rows("SELECT twice(21), public.twice(twice(1)), twice(NULL)"))
                .containsExactly("42|4|null");
        assertThat(client.rows("SELECT sum(twice(id)) FROM item")).containsExactly("100010000");
        assertThat(client.rows("SELECT twice(id) FROM item WHERE id = 7")).containsExactly("14");
        assertThat(
                        client.rows(
                                "SELECT twice(shelf), count(*) FROM item WHERE twice(id) <= 8 GROUP BY twice(shelf) ORDER BY twice(shelf) DESC"))
                .containsExactly("4|1", "2|2", "0|1");
        assertThat(client.rows("SELECT count(*) FROM item a JOIN item b ON twice(a.id) = b.id"))
                .containsExactly("5000");
        assertThat(client.rows(
                        "SELECT (SELECT max(b.id) FROM item b WHERE b.id < twice(a.id)) FROM item a WHERE id = 5"))
                .containsExactly("9");
        assertThat(client.rows("SELECT * FROM twice(4)")).containsExactly("8");
        assertThat(String.join("\n", client.rows("EXPLAIN SELECT twice(id) FROM item")))
                .contains("public.twice(id)");
    }

    @Test
    void carriesEveryTypeThereAndBack() throws SQLException {
        String spans =
                "(param i32 i32) (result i64) (i64.or (i64.shl (i64.extend_i32_u (local.get 0)) (i64.const 32)) (i64.extend_i32_u (local.get 1)))";
        Map<String, String> words =
                Map.of("BOOLEAN", "i32", "INTEGER", "i32", "BIGINT", "i64", "REAL", "f32", "FLOAT8", "f64");
        Map<String, List<String>> samples = Map.of(
                "BOOLEAN", List.of("true", "false"),
                "INTEGER", List.of("-2147483648", "2147483647"),
                "BIGINT", List.of("-9223372036854775808", "9007199254740993"),
                "REAL", List.of("0.1", "-Infinity", "3.4e38"),
                "FLOAT8", List.of("0.1", "NaN", "Infinity", "5e-324", "-1.7976931348623157e308"),
                "TEXT", List.of("", "_", "a,b;c", "Zoë 🦉"),
                "BYTEA", List.of("\\x", "\\x00ff3b"));
        for (Map.Entry<String, List<String>> sample : samples.entrySet()) {
            String type = sample.getKey();
            String word = words.getOrDefault(type, "i32 i32");
            String same = words.containsKey(type) ? "(param %1$s) (result %1$s) (local.get 0)".formatted(word) : spans;
            String body = Wat.body(
                    Wat.MEMORY,
                    "(func $same (export \"same\") (export \"last_finish\") " + same + ")",
                    "(func (export \"last_start\") (result %1$s) (%1$s.const 0))"
                            .formatted(words.getOrDefault(type, "i64")),
                    "(func (export \"last_step\") (param %1$s %1$s) (result %2$s) (call $same %3$s))"
                            .formatted(
                                    word,
                                    words.getOrDefault(type, "i64"),
                                    words.containsKey(type) ? "(local.get 1)" : "(local.get 2) (local.get 3)"));
            client.run(
                    "CREATE FUNCTION same(%1$s) RETURNS %1$s".formatted(type) + body,
                    "CREATE AGGREGATE last(%1$s) RETURNS %1$s".formatted(type) + body);
            String values = sample.getValue().stream()
                    .map(value -> "('" + value + "'::" + type + ")")
                    .collect(joining(", ", "(VALUES ", ") t(v)"));
            assertThat(client.rows("SELECT same(v) = v AND last(v) = v FROM " + values + " GROUP BY v"))
                    .as(type)
                    .hasSameSizeAs(sample.getValue())
                    .containsOnly("true");
            client.run("DROP FUNCTION same(" + type + ")", "DROP AGGREGATE last");
        }
    }

    @Test
    void tellsFunctionOfNullsAndTakesNullFromIt() throws SQLException {
        client.run("CREATE FUNCTION missing(a BIGINT, b TEXT) RETURNS INTEGER CALLED ON NULL INPUT"
                + Wat.body(Wat.MEMORY, """
            (global $mask (mut i32) (i32.const 0))
            (func (export "mask") (param i64 i32 i32 i32) (result i32) (global.set $mask (local.get 3)) (local.get 3))
            (func (export "mask_is_null") (result i32) (i32.eqz (global.get $mask)))""") + ", 'mask'");
        assertThat(client.rows("SELECT missing(NULL, 'a'), missing(1, NULL), missing(NULL, NULL), missing(1, 'a')"))
                .containsExactly("1|2|3|null");
    }

    @Test
    void aggregatesWithEveryModifier() throws SQLException {
        assertThat(
                        client.rows(
                                "SELECT digits(id ORDER BY id DESC), total(DISTINCT shelf), total(id) FILTER (WHERE shelf = 1) FROM item WHERE id < 6"))
                .containsExactly("54321|3|5");
        assertThat(client.rows(
                        "SELECT digits(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM item WHERE id < 4 ORDER BY id"))
                .containsExactly("1", "12", "23");
        assertThat(client.rows("SELECT total(id), digits(id), total(NULL) FROM item WHERE shelf = 9"))
                .containsExactly("null|null|null");
        assertThat(client.rows("SELECT total(nullif(shelf, 1)), total(NULL) FROM item"))
                .containsExactly("6666|null");
        assertThat(client.rows("SELECT total(n) FROM generate_series(1, 20000) n"))
                .containsExactly("200010000");
        assertThat(client.rows("SELECT total(n) FROM generate_series(1, 4096) n"))
                .containsExactly("8390656");
    }

    @Test
    void splitsAggregateThatCanMerge() throws SQLException {
        String grouped = "SELECT shelf, %s(id) FROM item GROUP BY ROLLUP (shelf) ORDER BY 1";
        assertThat(client.rows(grouped.formatted("total"))).isEqualTo(client.rows(grouped.formatted("sum")));
        assertThat(client.rows("EXPLAIN SELECT total(id) FROM item"))
                .filteredOn(line -> line.contains("Aggregate public.total("))
                .hasSize(2);
    }

    @Test
    void givesTableAloneOrForEachRow() throws SQLException {
        assertThat(client.rows("SELECT c.n, half FROM countdown(3) c ORDER BY n"))
                .containsExactly("1|0.5", "2|null", "3|1.5");
        assertThat(client.rows("SELECT count(*) FROM countdown(NULL)")).containsExactly("0");
        assertThat(client.rows("SELECT count(*), sum(n) FROM item, countdown(shelf)"))
                .containsExactly("10000|13333");
        assertThat(
                        client.rows(
                                "SELECT id, k FROM item LEFT JOIN LATERAL countdown(shelf) c(k) ON true WHERE id < 4 ORDER BY 1, 2"))
                .containsExactly("1|1", "2|1", "2|2", "3|null");
    }

    @Test
    void takesModuleAndArgumentsAsParameters() throws SQLException {
        String sql = Wat.times("given", 7);
        int module = sql.indexOf("X'");
        try (PreparedStatement create = client.connection().prepareStatement(sql.substring(0, module) + "?");
                PreparedStatement call =
                        client.connection().prepareStatement("SELECT given(?) FROM item WHERE id = ?")) {
            create.setBytes(1, HexFormat.of().parseHex(sql, module + 2, sql.length() - 1));
            create.execute();
            for (long x = 1; x <= 3; x++) {
                call.setLong(1, x);
                call.setLong(2, x);
                try (ResultSet result = call.executeQuery()) {
                    assertThat(result.next()).isTrue();
                    assertThat(result.getLong(1)).isEqualTo(7 * x);
                }
            }
        }
    }

    @Test
    void readsHexInEitherCaseAndOverSeveralLines() throws SQLException {
        assertThat(client.rows("SELECT X'00aB\ncd' = '\\x00abcd'::bytea, x'00'\n'ff' = '\\x00ff'::bytea, length(X'')"))
                .containsExactly("true|true|0");
        assertThat(client.failure("SELECT X'abc'")).startsWith("42601");
        assertThat(client.failure("SELECT X'zz'")).startsWith("42601");
    }

    @Test
    void servesWrites() throws SQLException {
        client.run(
                "CREATE TABLE twice (k BIGINT PRIMARY KEY, v BIGINT)",
                "INSERT INTO twice VALUES (1, twice(1)), (2, twice(2)), (3, 0)",
                "UPDATE twice SET v = twice(v) WHERE k = 2",
                "DELETE FROM twice WHERE twice(k) = 6",
                "INSERT INTO twice VALUES (1, 5) ON CONFLICT (k) DO UPDATE SET v = twice(excluded.v)");
        assertThat(client.rows("SELECT * FROM twice ORDER BY k")).containsExactly("1|10", "2|8");
    }

    @Test
    void viewsFollowReplacementAndHoldBackDrop() throws SQLException {
        client.run(
                Wat.times("scaled", 3),
                "CREATE VIEW few AS SELECT scaled(id) AS s FROM item WHERE id < 3",
                "CREATE MATERIALIZED VIEW kept AS SELECT total(s) AS t FROM few");
        try (Client elsewhere = federation.connect(2)) {
            assertThat(elsewhere.rows("SELECT s FROM few ORDER BY s")).containsExactly("3", "6");
            client.run(Wat.times("scaled", 5));
            assertThat(elsewhere.rows("SELECT s FROM few ORDER BY s")).containsExactly("5", "10");
            assertThat(elsewhere.rows("SELECT t FROM kept")).containsExactly("9");
            client.run("REFRESH MATERIALIZED VIEW kept");
            assertThat(elsewhere.rows("SELECT t FROM kept")).containsExactly("15");

            assertThat(client.failure("DROP FUNCTION scaled"))
                    .startsWith("2BP01")
                    .contains("public.few");
            client.run("DROP FUNCTION scaled(BIGINT) CASCADE", "DROP FUNCTION IF EXISTS scaled");
            assertThat(elsewhere.failure("SELECT * FROM kept")).startsWith("42P01");
            assertThat(elsewhere.failure("SELECT scaled(1)")).startsWith("42883");
        }
    }

    @Test
    void passesNoStateFromOneQueryToTheNext() throws SQLException {
        client.run(Wat.numeric("tally", """
            (global.set $seen (i64.add (global.get $seen) (local.get $x)))
            (i64.store (i32.const 0) (i64.add (i64.load (i32.const 0)) (local.get $x)))
            (i64.add (global.get $seen) (i64.load (i32.const 0)))""", "(memory 1) (global $seen (mut i64) (i64.const 0))"));
        for (int i = 0; i < 3; i++) {
            assertThat(client.rows("SELECT tally(id) FROM item WHERE id = 1")).containsExactly("2");
        }
    }

    @Test
    void namesWhatIsWrongWithStatement() {
        String body = Wat.body("(func (export \"f\") (param i64) (result i64) (local.get 0))");
        Map.ofEntries(
                        Map.entry("SELECT twice('a'::text)", "42883"),
                        Map.entry("SELECT nowhere.twice(1)", "42883"),
                        Map.entry("SELECT twice(1) OVER ()", "42809"),
                        Map.entry("SELECT countdown(1)", "0A000"),
                        Map.entry("SELECT digits(DISTINCT id ORDER BY id) FROM item", "0A000"),
                        Map.entry("SELECT * FROM \"twice()\"", "42809"),
                        Map.entry("SELECT 1 FROM item WHERE total(id) > 0", "42803"),
                        Map.entry("DROP FUNCTION twice(TEXT)", "42883"),
                        Map.entry("DROP FUNCTION f", "42883"),
                        Map.entry("CREATE TABLE t (a BIGINT DEFAULT twice(1))", "0A000"),
                        Map.entry("CREATE TABLE t (a BIGINT CHECK (twice(a) > 0))", "0A000"),
                        Map.entry("CREATE FUNCTION twice(BIGINT) RETURNS BIGINT" + body, "42723"),
                        Map.entry("CREATE FUNCTION abs(BIGINT) RETURNS BIGINT" + body, "42723"),
                        Map.entry("CREATE OR REPLACE FUNCTION twice(BIGINT) RETURNS TEXT" + body, "42P13"),
                        Map.entry("CREATE FUNCTION g(BIGINT) RETURNS BIGINT" + body, "42P13"),
                        Map.entry("CREATE FUNCTION f(INTEGER) RETURNS BIGINT" + body, "42P13"),
                        Map.entry("CREATE FUNCTION f(BIGINT) RETURNS TEXT" + body, "42P13"),
                        Map.entry("CREATE FUNCTION f(BIGINT) RETURNS TABLE ()" + body, "42P13"),
                        Map.entry("CREATE FUNCTION f(BIGINT) RETURNS BIGINT PRICE -1" + body, "42P13"),
                        Map.entry("CREATE FUNCTION f(BIGINT) RETURNS BIGINT LANGUAGE WASM", "42P13"),
                        Map.entry("CREATE FUNCTION f(DATE) RETURNS BIGINT" + body, "0A000"),
                        Map.entry("CREATE FUNCTION f(BIGINT) RETURNS BIGINT LANGUAGE sql AS 'SELECT 1'", "0A000"),
                        Map.entry("CREATE FUNCTION nowhere.f(BIGINT) RETURNS BIGINT" + body, "3F000"))
                .forEach((sql, state) -> assertThat(client.failure(sql)).as(sql).startsWith(state));
    }

    @Test
    void runsTheExampleInC() throws IOException, InterruptedException, SQLException {
        Path script = Path.of("../examples/travel/functions.sh");
        Process process = new ProcessBuilder("sh", script.toString()).start();
        client.run(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .strip()
                .split(";", 3));
        assertThat(process.waitFor()).isZero();
        assertThat(client.rows("SELECT rank_hotel(120, 4.5, 80)")).containsExactly("2.25");
        assertThat(client.rows("SELECT * FROM legs('LIS-MAD-FCO') ORDER BY leg"))
                .containsExactly("1|LIS|MAD", "2|MAD|FCO");
        assertThat(client.rows("SELECT count(*) FROM legs(repeat('LIS-', 50000))"))
                .containsExactly("50000");
        assertThat(client.rows("SELECT fair_rating(id) FROM item WHERE id <= 15"))
                .containsExactly("6.75");
    }
}
