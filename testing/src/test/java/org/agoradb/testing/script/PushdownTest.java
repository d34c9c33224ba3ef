package org.agoradb.testing.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.agoradb.testing.Client;
import org.agoradb.testing.Federation;
import org.agoradb.testing.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a source is left to compute, the answer is the one that Agora gives over its own copy of the rows. */
@Tag("servers")
class PushdownTest {
    /** Their tables hold only values that every source can. */
    private static final String SCRIPTS =
            "(text-case|decimal-precision|order-by-nulls|dates-and|avg-over|having|limit|not-in|mixed-width|outer-join|pruning|empty-fragment).*";

    private static final int QUERIES = Integer.getInteger("queries", 60);

    private static Federation federation;

    @BeforeAll
    static void start() throws IOException {
        String sources = Stream.of(Server.values()).map(Server::section).collect(joining());
        federation = Federation.of(2, site -> "", sources);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    static Stream<Arguments> scripts() throws IOException {
        return Script.all().stream()
                .filter(script -> script.name().matches(SCRIPTS))
                .flatMap(script -> Stream.of(Server.values()).map(server -> Arguments.of(script, server)));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void aScriptsQueriesGiveTheSameAnswersFromASource(Script script, Server server) throws SQLException {
        List<String> faults = new ArrayList<>();
        try (Client own = inFreshSchema();
                Client foreign = federation.connect(1);
                Statement statement = foreign.connection().createStatement()) {
            boolean mirrored = false;
            for (Script.Entry entry : script.entries()) {
                if (entry.isQuery()) {
                    if (!mirrored) {
                        mirror(own, server, foreign);
                    }
                    ScriptRun.fault(entry, entry.sql(), statement)
                            .ifPresent(
                                    fault -> faults.add("%n%d: %s%n  %s".formatted(entry.line(), fault, entry.sql())));
                    mirrored = true;
                } else if (!entry.mustFail()) {
                    own.run(Layouts.whole(entry.sql()));
                    mirrored = false;
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void randomQueriesGiveTheSameAnswersFromASource(Server server) throws SQLException {
        Random random = new Random(ShuffledMarket.SEED + server.site());
        try (Client own = inFreshSchema();
                Client foreign = federation.connect(1)) {
            for (String table : RandomTables.NAMES) {
                own.run(RandomTables.create(table));
                for (int fills = 0; fills < 2; fills++) {
                    own.run(new RandomTables(random).fill(table));
                }
            }
            mirror(own, server, foreign);
            List<RandomQueries.Query> queries = Stream.generate(new RandomQueries(random)::next)
                    .filter(query -> !query.sql().matches("(?s)(INSERT|UPDATE|DELETE).*"))
                    .limit(QUERIES)
                    .toList();
            for (RandomQueries.Query query : queries) {
                assertThat(RandomTrial.answer(foreign, query))
                        .as(query.sql())
                        .isEqualTo(RandomTrial.answer(own, query));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theCornersOfEachTypeAreAgoras(Server server) throws SQLException {
        String alike = "x".repeat(2000);
        try (Client own = inFreshSchema();
                Client foreign = federation.connect(1)) {
            own.run(
                    "CREATE TABLE t (k INTEGER, b BOOLEAN, big BIGINT, c CHAR(3), v VARCHAR(5), long TEXT, r REAL, d DOUBLE PRECISION, seen TIMESTAMPTZ, clock TIME, day DATE, u UUID)",
                    """
                    INSERT INTO t VALUES
                      (2147483647, true, 9223372036854775807, 'a', '😀', '%1$sa', 0.1, 0.1, '2024-03-31 01:30:00.5+00', '00:00', '1582-10-10', 'ffffffff-0000-1000-8000-000000000001'),
                      (1, false, 9223372036854775807, 'A', 'ｚ', '%1$sb', 1.2345678, 1e30, '2024-03-30 23:30+00', '23:59:59.999999', '0001-01-01', '00000000-0000-1000-8000-ffffffffffff'),
                      (2, NULL, -1, 'a b', 'e!%%', '%1$sA', NULL, -2.5, NULL, NULL, '9999-12-31', NULL),
                      (3, true, NULL, NULL, 'é\\_', NULL, -1, NULL, '1999-12-31 23:59:59+00', '12:00', NULL, NULL)""".formatted(alike));
            mirror(own, server, foreign);
            for (String sql : List.of(
                    "SELECT * FROM t ORDER BY k",
                    "SELECT k + 1 FROM t ORDER BY 1",
                    "SELECT sum(big), sum(k), count(b), count(DISTINCT c), count(DISTINCT long), min(v), max(v), max(long), max(clock), min(day), max(seen) FROM t",
                    "SELECT count(*) FROM t WHERE big + big > 0",
                    "SELECT long, count(*) FROM t GROUP BY 1 ORDER BY 1",
                    "SELECT k FROM t ORDER BY long DESC LIMIT 2 OFFSET 1",
                    "SELECT k FROM t ORDER BY v DESC LIMIT 2",
                    "SELECT k FROM t ORDER BY u LIMIT 1",
                    "SELECT k FROM t ORDER BY b DESC, k LIMIT 2",
                    "SELECT k FROM t WHERE c = 'a' OR c = 'a b ' ORDER BY k",
                    "SELECT k FROM t WHERE c IN ('A', 'z')",
                    "SELECT k FROM t WHERE v LIKE 'e!\\%' OR v LIKE '_' ORDER BY k",
                    "SELECT k FROM t WHERE v LIKE 'é\\%' ESCAPE ''",
                    "SELECT k FROM t WHERE v = '''; DROP TABLE t; -- \\' OR v = '?'",
                    "SELECT k FROM t WHERE r = 0.1::real OR d = 1e30 ORDER BY k",
                    "SELECT sum(d), count(*) FILTER (WHERE b) FROM t WHERE d < 1",
                    "SELECT k FROM t WHERE seen >= DATE '2024-03-31'",
                    "SELECT k FROM t WHERE seen < '2024-03-31 09:00+09' AND clock > '12:00'",
                    "SELECT extract(year FROM day), extract(day FROM day), count(*) FROM t WHERE day <= '1582-10-10' GROUP BY 1, 2 ORDER BY 1",
                    "SELECT k FROM t WHERE u = 'FFFFFFFF-0000-1000-8000-000000000001'",
                    "SELECT CASE WHEN b THEN 'a' WHEN NOT b THEN 'A' END, count(*) FROM t GROUP BY 1 ORDER BY 1",
                    "SELECT x.k, y.k FROM t x LEFT JOIN t y ON x.c = y.c AND x.k = y.k ORDER BY 1")) {
                assertThat(outcome(foreign, sql)).as(sql).isEqualTo(outcome(own, sql));
            }
        }
    }

    private static List<String> outcome(Client client, String sql) {
        try {
            return client.rows(sql);
        } catch (SQLException e) {
            assertThat(e.getSQLState()).as(sql + ": " + e.getMessage()).isEqualTo("22003");
            return List.of("overflow");
        }
    }

    private static Client inFreshSchema() throws SQLException {
        Client client = federation.connect(1);
        client.run("DROP SCHEMA IF EXISTS own CASCADE", "CREATE SCHEMA own", "SET search_path = own");
        return client;
    }

    private static void mirror(Client own, Server server, Client foreign) throws SQLException {
        server.emptySchema("pushdown");
        for (String table : own.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'own'")) {
            server.mirror(own, table, "pushdown." + table);
        }
        foreign.run(
                "DROP SCHEMA IF EXISTS there CASCADE",
                "IMPORT FOREIGN SCHEMA pushdown FROM SERVER " + server.source() + " AT site2 INTO there",
                "SET search_path = there");
    }
}
