package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** PostgreSQL at site1, MariaDB at site2 and Trino at site3. */
@Tag("servers")
class SqlSourceTest {
    private static final String ROWS =
            "CREATE TABLE facts AS SELECT n AS k, n % 3 AS g, 'name ' || n % 5 AS name, (n * 0.01)::decimal(10,2) AS amount FROM generate_series(1, 3000) AS s(n)";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
        client = federation.connect(1);
        client.run(ROWS);
        for (Server server : Server.values()) {
            federation.configure(server.site(), config -> config + server.section() + "connections = 3\n");
            server.emptySchema("shop");
            server.mirror(client, "facts", "shop.facts");
        }
        Eventually.holds(
                () -> assertThat(client.rows("SELECT * FROM agora.sources")).hasSize(3));
        for (Server server : Server.values()) {
            importFrom(server);
        }
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    @ParameterizedTest
    @EnumSource
    void aSourceSendsItsAnswerAndNotItsRows(Server server) throws Exception {
        Map<String, Integer> rowsSent = Map.of(
                "SELECT name, avg(amount), sum(amount * (1 - amount)), count(*) FROM %s WHERE k > 10 AND name LIKE 'name%%' GROUP BY 1 ORDER BY 1",
                        5,
                "SELECT k FROM %s ORDER BY amount DESC LIMIT 3 OFFSET 1", 4,
                "SELECT count(*) FROM %1$s a JOIN %1$s b ON a.k = b.g", 1,
                "SELECT k FROM %s WHERE k <= 20 AND sqrt(k) = 3", 20,
                "SELECT k FROM %s WHERE name = 'NAME 1'", 0);
        for (Map.Entry<String, Integer> query : rowsSent.entrySet()) {
            long before = rowsRead(server);

            assertThat(client.rows(query.getKey().formatted(server.source() + ".facts")))
                    .isEqualTo(client.rows(query.getKey().formatted("facts")));

            assertThat(rowsRead(server) - before).as(query.getKey()).isEqualTo((long) query.getValue());
        }
        client.run("ANALYZE " + server.source() + ".facts");
        assertThat(client.rows(
                        "SELECT row_count BETWEEN 100 AND 9000 FROM agora.fragments WHERE table_name = 'facts' AND table_schema = '"
                                + server.source() + "'"))
                .containsExactly("true");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void manyClientsReadALargeTableInRangesUnderTheCap(Server server) throws Exception {
        try (Client source = server.connect()) {
            source.run(
                    "CREATE TABLE shop.large (k bigint PRIMARY KEY)",
                    "INSERT INTO shop.large SELECT a.k * 40 + b.k - 60000 FROM shop.facts a, shop.facts b WHERE b.k <= 40",
                    server == Server.MARIADB ? "ANALYZE TABLE shop.large" : "ANALYZE shop.large");
        }
        importFrom(server);
        client.run("ANALYZE " + server.source() + ".large");
        Callable<List<String>> read = () -> {
            try (Client reader = federation.connect(server.site())) {
                return reader.rows("SELECT count(DISTINCT abs(k) + k % 2 * 0), sum(sign(k) * abs(k)), count(*) FROM "
                        + server.source() + ".large");
            }
        };

        assertThat(read.call()).containsExactly("60041|4860000|120000");
        assertThat(connections(server, "")).isEqualTo(3);
        for (Future<List<String>> other :
                Stream.generate(() -> Eventually.started(read)).limit(5).toList()) {
            assertThat(other.get()).containsExactly("60041|4860000|120000");
        }
        assertThat(connections(server, "")).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledOrSlowQueryIsStoppedAtTheSource(Server server) throws Exception {
        try (Client source = server.connect()) {
            source.run(
                    "CREATE VIEW shop.endless AS SELECT sum(a.k * b.g + c.g * d.g) AS n FROM shop.facts a, shop.facts b, shop.facts c, shop.facts d");
        }
        String config = Files.readString(federation.folder(server.site()).configFile());
        federation.configure(
                server.site(),
                old -> old + server.section().replace("[sources." + server.source(), "[sources.hasty")
                        + "timeout = '2s'\n");
        Eventually.holds(
                () -> assertThat(client.rows("SELECT * FROM agora.sources")).hasSize(4));
        client.run("IMPORT FOREIGN SCHEMA shop LIMIT TO (endless) FROM SERVER hasty AT site" + server.site()
                + " INTO hasty");
        try {
            assertThat(client.failure("SELECT n FROM hasty.endless"))
                    .startsWith("HV000: source hasty failed: it gave no row for 2s");
            Eventually.holds(() -> assertThat(connections(server, "endless")).isZero());

            client.run("SET statement_timeout = '1s'");
            assertThat(client.failure("SELECT n FROM hasty.endless")).startsWith("57014");
            Eventually.holds(() -> assertThat(connections(server, "endless")).isZero());
        } finally {
            client.run("RESET ALL", "DROP SCHEMA hasty CASCADE");
            federation.configure(server.site(), old -> config);
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT * FROM agora.sources")).hasSize(3));
            try (Client source = server.connect()) {
                source.run("DROP VIEW shop.endless");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aChangedTableIsNamedWithItsChange(Server server) throws Exception {
        String table = server.source() + ".fickle";
        try (Client source = server.connect()) {
            source.run("CREATE TABLE shop.fickle (a integer, b integer)");
            importFrom(server);
            assertThat(client.rows("SELECT b FROM " + table)).isEmpty();

            source.run("DROP TABLE shop.fickle");
            assertThat(client.failure("SELECT b FROM " + table))
                    .startsWith("HV021: source " + server.source() + " has changed")
                    .contains("the table is gone");

            source.run("CREATE TABLE shop.fickle (a integer, b date)");
            assertThat(client.failure("SELECT a FROM " + table)).contains("column \"b\" was integer and is date");
            assertThat(Client.failureOf(() -> importFrom(server))).startsWith("42P07");
            client.run("DROP TABLE " + table);
            importFrom(server);
            assertThat(client.rows("SELECT b FROM " + table + " WHERE b > DATE '2020-01-01'"))
                    .isEmpty();
        }
    }

    @Test
    void eachProductsOwnTypesComeThrough() throws Exception {
        try (Client maria = Server.MARIADB.connect();
                Client postgresql = Server.POSTGRESQL.connect()) {
            maria.run(
                    "SET sql_mode = ''",
                    "CREATE TABLE shop.Quirks (ID bigint unsigned, `a``?b` int unsigned, day date, size enum('s', 'M'), word varchar(4) CHARACTER SET latin1, raw blob, y year, flag bit(1))",
                    "INSERT INTO shop.Quirks VALUES (18446744073709551615, 1, '0000-00-00', 'M', 'é', x'00ff', 2024, 1), (1, 2, '2024-01-31', 's', 'E', NULL, NULL, 0)");
            postgresql.run(
                    "CREATE DOMAIN shop.cents AS numeric(6,2)",
                    "CREATE TABLE shop.quirks (\"Mixed?\" shop.cents, free numeric, doc jsonb, tags int[], raw bytea, day date)",
                    "INSERT INTO shop.quirks VALUES (1.5, 1.0 / 3, '{\"a\": 1}', '{1,2}', '\\x00ff', 'infinity')");
        }
        importFrom(Server.MARIADB);
        importFrom(Server.POSTGRESQL);

        assertThat(client.rows("SELECT * FROM mariadb.quirks ORDER BY id DESC LIMIT 1"))
                .containsExactly("18446744073709551615|1|null|M|é|\\x00ff|2024|true");
        assertThat(client.rows(
                        "SELECT \"a`?b\" - 5 FROM mariadb.quirks WHERE day < DATE '2025-01-01' OR word IN ('😀', 'e')"))
                .containsExactly("-3");
        assertThat(client.rows("SELECT min(size), count(day) FROM mariadb.quirks"))
                .containsExactly("M|1");
        assertThat(client.rows("SELECT \"Mixed?\", free, doc, tags, raw FROM postgresql.quirks"))
                .containsExactly("1.50|0.333333333333333333|{\"a\": 1}|{1,2}|\\x00ff");
        assertThat(client.failure("SELECT day FROM postgresql.quirks"))
                .startsWith(
                        "HV024: source postgresql has a value that Agora cannot hold: 'infinity' in column \"day\"");
    }

    @Test
    void aUnionOfSourcesIsPrunedCanDoWithoutOneAndCanBeKeptAsACopy() throws Exception {
        client.run("""
                CREATE VIEW everywhere AS
                  SELECT 'fr' AS country, k, amount AS euros FROM postgresql.facts WHERE k <= 10
                  UNION ALL SELECT 'uk', k, amount * 2 FROM mariadb.facts WHERE k > 10 AND k <= 20
                  UNION ALL SELECT 'jp', k, amount FROM trino.facts WHERE k > 20 AND k <= 30""", "CREATE MATERIALIZED VIEW kept AT site1 REFRESH EVERY '1h' AS SELECT * FROM mariadb.facts");
        String config = Files.readString(federation.folder(2).configFile());
        federation.configure(
                2,
                old -> old.replace(
                        Server.MARIADB.url(),
                        "jdbc:mariadb://127.0.0.1:" + (Federation.freePorts(1) + 1) + "/?password=hunter2"));
        try {
            Eventually.holds(() -> assertThat(client.failure("SELECT count(*) FROM everywhere"))
                    .contains("source mariadb cannot be reached")
                    .doesNotContain("hunter2"));
            assertThat(client.rows("SELECT source FROM agora.sources WHERE state = 'down'"))
                    .containsExactly("mariadb");

            assertThat(client.rows("SELECT count(*) FROM everywhere WHERE country = 'fr' OR country = 'jp'"))
                    .containsExactly("20");
            assertThat(client.rows("SELECT country FROM everywhere WHERE k IN (1, 30) ORDER BY 1"))
                    .containsExactly("fr", "jp");
            try (PreparedStatement query =
                    client.connection().prepareStatement("SELECT k FROM everywhere WHERE k > ? AND country <> ?")) {
                query.setInt(1, 20);
                query.setString(2, "fr");
                assertThat(Client.drain(query.executeQuery())).isEqualTo(10);
            }

            client.run("SET min_coverage = 0.7");
            assertThat(client.failure("SELECT count(*) FROM everywhere")).startsWith("53A02");
            client.run("SET min_coverage = 0.6");
            assertThat(String.join("\n", client.answer("SELECT count(*) FROM everywhere")))
                    .startsWith("20\n01A01: the answer leaves out 1 of the 3 fragments of the union of ")
                    .contains("fragment 1 of mariadb.facts (site2: source mariadb cannot be reached");
            assertThat(client.failure("SELECT count(*) FROM everywhere JOIN mariadb.facts USING (k)"))
                    .startsWith("53A02");

            client.run("RESET ALL", "SET max_staleness = '1h'");
            assertThat(client.rows("SELECT count(*) FROM mariadb.facts")).containsExactly("3000");
        } finally {
            client.run("RESET ALL", "DROP MATERIALIZED VIEW kept", "DROP VIEW everywhere");
            federation.configure(2, old -> config);
            Eventually.holds(() -> assertThat(client.rows("SELECT * FROM agora.sources WHERE state = 'down'"))
                    .isEmpty());
        }
    }

    private static void importFrom(Server server) throws SQLException {
        client.run("IMPORT FOREIGN SCHEMA shop FROM SERVER %1$s AT site%2$d INTO %1$s"
                .formatted(server.source(), server.site()));
    }

    private static long rowsRead(Server server) throws SQLException {
        return Long.parseLong(
                client.rows("SELECT rows_read FROM agora.sources WHERE source = '" + server.source() + "'")
                        .get(0));
    }

    /** Those of other clients that are running a query on a table; with no table, all of theirs. */
    private static int connections(Server server, String table) throws SQLException {
        String sql = switch (server) {
            case POSTGRESQL ->
                "SELECT CASE WHEN state = 'active' THEN query ELSE '' END FROM pg_stat_activity WHERE application_name = 'Agora'";
            case MARIADB ->
                "SELECT coalesce(info, '') FROM information_schema.processlist WHERE id <> connection_id() AND user = 'root'";
            case TRINO ->
                "SELECT query FROM system.runtime.queries WHERE source = 'Agora' AND state NOT IN ('FINISHED', 'FAILED')";
        };
        try (Client source = server.connect()) {
            return (int) source.rows(sql).stream()
                    .filter(query -> query.contains(table))
                    .count();
        }
    }
}
