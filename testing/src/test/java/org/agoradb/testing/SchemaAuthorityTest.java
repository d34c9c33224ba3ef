package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Schemas whose authority is moved, or is lost and comes back, in a federation with TLS and users. */
class SchemaAuthorityTest {
    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.secure(3);
        try (Client admin = federation.connect(1)) {
            admin.run("CREATE USER ann");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @Test
    void anAuthorityThatAnswersHandsOver() throws SQLException {
        try (Client client = federation.connect(2)) {
            client.run(
                    "CREATE SCHEMA moved",
                    "CREATE VIEW moved.v AS SELECT 1 AS k",
                    "ALTER SCHEMA moved MOVE AUTHORITY TO site3");
            assertThat(authority(client, "moved")).containsExactly("site3");

            client.run("ALTER SCHEMA moved TAKE AUTHORITY", "ALTER SCHEMA moved TAKE AUTHORITY");
            assertThat(authority(client, "moved")).containsExactly("site2");
            assertThat(client.rows("SELECT k FROM moved.v")).containsExactly("1");
            assertThat(client.failure("ALTER SCHEMA absent TAKE AUTHORITY")).startsWith("3F000");
            assertThat(client.failure("ALTER SCHEMA agora TAKE AUTHORITY")).startsWith("0A000");
            assertThat(client.failure("ALTER SCHEMA moved TAKE")).startsWith("42601");
        }
    }

    @Test
    void onlyASuperuserTakesASchema() throws Exception {
        try (Client admin = federation.connect(1);
                Client ann = Client.of(federation.url(2, "ann"))) {
            admin.run("CREATE SCHEMA coveted");
            assertThat(ann.failure("ALTER SCHEMA coveted TAKE AUTHORITY")).startsWith("42501");
            federation.wires.cut(1);
            try {
                assertThat(ann.failure("ALTER SCHEMA coveted TAKE AUTHORITY")).startsWith("42501");
            } finally {
                federation.wires.mend(1);
            }
            assertThat(authority(ann, "coveted")).containsExactly("site1");
        }
    }

    @Test
    void definitionsAreListedThoughTheKeeperOfAnIdentityIsLost() throws Exception {
        try (Client client = federation.connect(2)) {
            client.run("CREATE SCHEMA numbered");
            for (String table : List.of("numbered.alone", "numbered.copied")) {
                client.run(
                        "CREATE TABLE " + table + " (k INTEGER GENERATED ALWAYS AS IDENTITY (START WITH 7)) AT site3",
                        "INSERT INTO " + table + " DEFAULT VALUES");
            }
            client.run("ALTER TABLE numbered.copied COPY FRAGMENT 1 TO site1");
            String query =
                    "SELECT sql, fingerprint FROM agora.definitions WHERE kind = 'table' AND schema_name = 'numbered' ORDER BY name";
            List<Map<String, String>> before = client.records(query);
            federation.wires.cut(3);
            List<Map<String, String>> after = client.records(query);

            assertThat(before).hasSize(2).allMatch(table -> table.get("sql").contains("START WITH 8"));
            assertThat(after.get(0).get("sql")).contains("START WITH 7");
            assertThat(after.get(0).get("fingerprint"))
                    .isNotEqualTo(before.get(0).get("fingerprint"));
            assertThat(after.get(1)).isEqualTo(before.get(1));
        } finally {
            federation.wires.mend(3);
        }
    }

    @Test
    void theFoundersSchemaIsTakenAndWhatOnlyItKnewComesBackWithIt() throws Exception {
        try (Client founder = federation.connect(1)) {
            founder.run("CREATE TABLE shared AT site3 AS SELECT 1 AS k");
            federation.wires.cut(2);
            federation.wires.cut(3);
            founder.run(
                    "CREATE TABLE own AS SELECT 2 AS k",
                    "CREATE TABLE twice AS SELECT 3 AS k",
                    "CREATE VIEW doubled AS SELECT 2 * k AS k FROM own");
        }
        federation.stop(1);
        federation.wires.mend(2);
        federation.wires.mend(3);
        try (Client client = federation.connect(2)) {
            assertThat(client.rows("SELECT k FROM shared")).containsExactly("1");
            assertThat(client.rows("SELECT site FROM agora.fragments WHERE table_name = 'shared'"))
                    .containsExactly("site3");
            assertThat(client.failure("CREATE TABLE twice (k INTEGER)"))
                    .startsWith("08006")
                    .contains("ALTER SCHEMA public TAKE AUTHORITY");

            client.run(
                    "ALTER SCHEMA public TAKE AUTHORITY",
                    "ALTER TABLE shared ADD COLUMN n INTEGER",
                    "CREATE TABLE twice AS SELECT 4 AS k");
            federation.start(1);

            try (Client returned = federation.connect(1)) {
                assertThat(authority(returned, "public")).containsExactly("site2");
                assertThat(returned.rows("SELECT k FROM twice")).containsExactly("4");
                awaitRows(client, "SELECT k FROM doubled", "4");
                client.run("ALTER TABLE twice RENAME TO newer");
                awaitRows(client, "SELECT k FROM twice", "3");
                assertThat(client.failure("DROP TABLE own")).startsWith("2BP01");
            }
            client.run("ALTER SCHEMA public MOVE AUTHORITY TO site1");
            assertThat(authority(client, "public")).containsExactly("site1");
        }
    }

    @Test
    void anAuthorityThatWasCutOffIsFencedAndStaysSoThoughTheSchemaIsDropped() throws Exception {
        try (Client deposed = federation.connect(3);
                Client heir = federation.connect(2)) {
            deposed.run(
                    "CREATE SCHEMA fenced",
                    "CREATE TABLE fenced.t (k INTEGER) AT site1",
                    "CREATE VIEW fenced.v AS SELECT 1 AS k");
            assertThat(heir.rows("SELECT k FROM fenced.v")).containsExactly("1");
            federation.wires.cut(3);
            heir.run("ALTER SCHEMA fenced TAKE AUTHORITY", "DROP VIEW fenced.v", "CREATE TABLE fenced.u (k INTEGER)");
            federation.wires.mend(3);

            assertThat(deposed.failure("CREATE TABLE fenced.u (k INTEGER)")).startsWith("42P07");
            assertThat(deposed.failure("SELECT k FROM fenced.v")).startsWith("42P01");

            federation.wires.cut(2);
            deposed.run("ALTER SCHEMA fenced TAKE AUTHORITY");
            federation.wires.mend(2);
            deposed.run("DROP SCHEMA fenced CASCADE");
            assertThat(authority(heir, "fenced")).isEmpty();
            heir.run("CREATE SCHEMA fenced");
            assertThat(authority(deposed, "fenced")).containsExactly("site2");
        }
    }

    private static void awaitRows(Client client, String query, String... rows) {
        Eventually.holds(
                () -> assertThatCode(() -> assertThat(client.rows(query)).containsExactly(rows))
                        .doesNotThrowAnyException());
    }

    private static List<String> authority(Client client, String schema) throws SQLException {
        return client.rows("SELECT authority FROM agora.schemas WHERE schema_name = '" + schema + "'");
    }
}
