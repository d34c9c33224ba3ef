package org.agoradb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H at scale 0.01, with its tables in PostgreSQL, MariaDB, Trino, Parquet files and Agora's own fragments. */
@Tag("servers")
class ScatteredTpchTest {
    private static final Map<Server, List<String>> TABLES = Map.of(
            Server.POSTGRESQL, List.of("lineitem", "orders"),
            Server.MARIADB, List.of("customer", "nation"),
            Server.TRINO, List.of("part", "supplier"));

    private static Federation federation;

    @BeforeAll
    static void load() throws Exception {
        String sources = Stream.of(Server.values()).map(Server::section).collect(joining())
                + "[sources.lake]\nkind = 'files'\nfolder = 'lake'\n";
        federation = Federation.of(3);
        try (Client client = federation.connect(1)) {
            new TpchData(0.01).load(client.connection(), 3, rows -> {});
            writeParquet(
                    client,
                    Files.createDirectory(federation.folder(3).path().resolve("lake"))
                            .resolve("partsupp.parquet"));
            for (int site = 1; site <= 3; site++) {
                federation.configure(site, config -> config + sources);
            }
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT * FROM agora.sources")).hasSize(12));
            for (Server server : Server.values()) {
                server.emptySchema("tpch");
                for (String table : TABLES.get(server)) {
                    server.mirror(client, table, "tpch." + table);
                    client.run("DROP TABLE " + table);
                }
                client.run("IMPORT FOREIGN SCHEMA tpch FROM SERVER %s AT site%d INTO public"
                        .formatted(server.source(), server.site()));
            }
            client.run(
                    "DROP TABLE partsupp",
                    "IMPORT FOREIGN SCHEMA public FROM SERVER lake AT site3 INTO public",
                    "CREATE TABLE scattered FRAGMENT BY HASH (r_regionkey) INTO 3 AS SELECT * FROM region",
                    "DROP TABLE region",
                    "ALTER TABLE scattered RENAME TO region");
            try (Client postgresql = Server.POSTGRESQL.connect()) {
                postgresql.run("ANALYZE tpch.lineitem, tpch.orders");
            }
            client.run("ANALYZE");
            assertThat(client.rows("SELECT count(*) FROM information_schema.tables WHERE table_type = 'FOREIGN'"))
                    .containsExactly("7");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @ParameterizedTest
    @MethodSource("org.agoradb.bench.TpchQuery#all")
    void givesThePublishedAnswer(TpchQuery query) throws SQLException {
        try (Client client = federation.connect(1 + query.number() % 3)) {
            PublishedAnswers.check(query, client);
        }
    }

    private static void writeParquet(Client agora, Path file) throws SQLException {
        try (Client duckdb = Client.of("jdbc:duckdb:")) {
            duckdb.run(
                    "CREATE TABLE t (ps_partkey BIGINT, ps_suppkey BIGINT, ps_availqty INTEGER, ps_supplycost DECIMAL(15,2), ps_comment VARCHAR)",
                    agora.rows("SELECT * FROM partsupp").stream()
                            .map(row -> "('" + row.replace("|", "', '") + "')")
                            .collect(joining(", ", "INSERT INTO t VALUES ", "")),
                    "COPY t TO '" + file + "'");
        }
    }
}
