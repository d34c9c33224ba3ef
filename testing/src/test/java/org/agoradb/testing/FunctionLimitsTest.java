package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A function that misbehaves fails its own statement, and the site goes on. */
@Tag("thorough")
class FunctionLimitsTest {
    private static final String FOREVER = "(loop $again (br $again)) (local.get $x)";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws IOException, SQLException {
        federation = Federation.of(1, site -> "", "functions = { timeout = \"1s\", memory = \"2MiB\" }\n");
        client = federation.connect(1);
        client.run(Wat.times("twice", 2));
    }

    @AfterEach
    void siteGoesOn() throws SQLException {
        federation.awaitIdle();
        assertThat(client.rows("SELECT sum(twice(n)) FROM generate_series(1, 5000) n"))
                .containsExactly("25005000");
    }

    @AfterAll
    static void stop() throws IOException, SQLException {
        client.close();
        federation.close();
    }

    private static String failureOf(String code, String... otherFields) throws SQLException {
        client.run(Wat.numeric("bad", code, otherFields));
        return client.failure("SELECT sum(bad(n)) FROM generate_series(1, 300000) n");
    }

    @Test
    void stopsEndlessCall() throws SQLException {
        assertThat(failureOf(FOREVER)).startsWith("54000").contains("public.bad", "more than 1s");
    }

    @Test
    void stopsEndlessStartFunction() throws SQLException {
        assertThat(failureOf("(local.get $x)", "(func $begin (loop $again (br $again))) (start $begin)"))
                .startsWith("54000");
    }

    @Test
    void endsCallWithItsStatement() throws SQLException {
        client.run(Wat.numeric("slow", FOREVER));
        try (Client hasty = federation.connect(1)) {
            hasty.run("SET statement_timeout = '200ms'");
            assertThat(hasty.failure("SELECT slow(1)")).startsWith("57014");
        }
    }

    @Test
    void capsMemoryAndTables() throws SQLException {
        assertThat(failureOf(
                        "(loop $more (br_if $more (i32.ne (memory.grow (i32.const 1)) (i32.const -1)))) (unreachable)",
                        "(memory 1)"))
                .startsWith("53200")
                .contains("2097152 of its 2097152 bytes");
        assertThat(failureOf("(local.get $x)", "(memory 60000)"))
                .startsWith("53A02")
                .contains("needs 3932160000 bytes");
        client.run(Wat.numeric(
                "grabs", "(i64.extend_i32_s (table.grow (ref.null func) (i32.const 9000000)))", "(table 1 funcref)"));
        assertThat(client.rows("SELECT grabs(1)")).containsExactly("-1");
        assertThat(client.failure(Wat.numeric("f", "(local.get $x)", "(table 9000000 funcref)")))
                .startsWith("54000");
    }

    @Test
    void evictsFunctionThatOutgrowsTheSitesShare() throws IOException, SQLException {
        try (Federation small = Federation.of(1, site -> "", "memory = '512MB'\nfunctions = { memory = '64MiB' }\n");
                Client own = small.connect(1)) {
            own.run(Wat.numeric("hoard", "(drop (memory.grow (i32.const 800)))" + FOREVER, "(memory 1)"));
            assertThat(own.failure("SELECT hoard(1)"))
                    .startsWith("53200")
                    .contains("no more room for function public.hoard");
        }
    }

    @Test
    void capsRowsOfTableFunction() throws SQLException {
        client.run(
                "CREATE FUNCTION flood() RETURNS TABLE (n INTEGER)"
                        + Wat.body(
                                "(func (export \"flood\")) (func (export \"flood_next\") (export \"flood_get_n\") (result i32) (i32.const 1000000000))"));
        assertThat(client.failure("SELECT count(*) FROM flood()")).startsWith("53200");
    }

    @Test
    void reportsTraps() throws SQLException {
        assertThat(failureOf("(call $self (local.get $x))")).startsWith("38000").contains("call stack exhausted");
        assertThat(failureOf("(i64.div_s (local.get $x) (i64.const 0))"))
                .startsWith("38000")
                .contains("divide by zero");
        assertThat(failureOf("(i64.load (i32.const 70000))", "(memory 1)"))
                .startsWith("38000")
                .contains("out of bounds");
        assertThat(client.rows("SELECT CASE WHEN n > 5 THEN bad(1) END FROM generate_series(1, 1) n"))
                .containsExactly("null");
    }

    @Test
    void refusesResultsThatAreNotText() throws SQLException {
        client.run(
                "CREATE FUNCTION span(BIGINT) RETURNS TEXT"
                        + Wat.body(
                                "(memory 1) (data (i32.const 0) \"a\\00\\ff\") (func (export \"span\") (param i64) (result i64) (local.get 0))"));
        assertThat(client.rows("SELECT span(1)")).containsExactly("a");
        for (long span : List.of(2L, (2L << 32) + 1, 70_000L, -1L)) {
            assertThat(client.failure("SELECT span(" + span + ")")).startsWith("39000");
        }
    }

    @Test
    void refusesModuleThatReachesOutOrIsTooLarge() {
        assertThat(client.failure(Wat.numeric(
                        "f",
                        "(local.get $x)",
                        "(import \"wasi_snapshot_preview1\" \"sched_yield\" (func (result i32)))")))
                .startsWith("42P13")
                .contains("imports wasi_snapshot_preview1.sched_yield");
        assertThat(client.failure(Wat.numeric("f", "(drop (v128.const i64x2 0 0)) (local.get $x)")))
                .startsWith("42P13")
                .contains("SIMD");
        assertThat(client.failure(Wat.numeric("f", "(local" + " i64".repeat(2001) + ") (local.get $x)")))
                .startsWith("54000")
                .contains("locals");
        assertThat(client.failure(
                        "CREATE FUNCTION f() RETURNS BIGINT LANGUAGE WASM AS X'" + "ab".repeat((1 << 20) + 1) + "'"))
                .startsWith("54000");
    }

    @Test
    void takesOrRefusesAnyDamagedModuleCleanly() {
        String whole = Wat.numeric(
                "damaged",
                "(if (result i64) (i64.eqz (local.get $x)) (then (i64.load (i32.const 0))) (else (global.get 0)))",
                "(memory 1) (data (i32.const 0) \"abc\") (global i64 (i64.const 7)) (table 1 funcref) (elem (i32.const 0) $self)");
        int from = whole.indexOf("X'") + 2;
        Random random = new Random(1);
        Set<String> outcomes = new HashSet<>();
        for (int i = 0; i < 200; i++) {
            int at = from + 2 * random.nextInt((whole.length() - from) / 2);
            String sql = whole.substring(0, at)
                    + HexFormat.of().toHexDigits((byte) random.nextInt())
                    + whole.substring(at + 2);
            try {
                client.run(sql);
                outcomes.add("ran " + client.rows("SELECT damaged(0)").size());
            } catch (SQLException e) {
                assertThat(e.getSQLState()).as("%s: %s", sql, e).isIn("42P13", "54000", "38000", "53A02");
                outcomes.add(e.getSQLState());
            }
        }
        assertThat(outcomes).contains("42P13", "ran 1");
    }
}
