package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Real sites that are set to work as thousands would: site1 is the only server, and the others start as strangers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LargeFederationTest {
    private static Federation federation;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.secure(5, site -> "", site ->
                """
                [yellow_pages]
                small_up_to = 1
                neighbours = 1
                backbone = %s
                subscribe = [%s]
                label = [{ of = "sky", themes = ["weather"], attributes = { region = "eu" } }]
                """.formatted(site == 1, site == 5 ? "\"theme = 'weather' AND rows >= 64\"" : ""));
        try (Client admin = federation.connect(1)) {
            admin.run("CREATE USER ann");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        federation.close();
    }

    @Test
    @Order(1)
    void everySiteIsListedThoughFewAreKnown() throws SQLException {
        try (Client client = federation.connect(2)) {
            assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'up'"))
                    .hasSize(5);
            assertThat(client.rows("SELECT site FROM agora.sites WHERE backbone"))
                    .containsExactly("site1");
            assertThat(client.rows("SELECT site FROM agora.sites WHERE NOT known"))
                    .isNotEmpty();
        }
    }

    @Test
    @Order(2)
    void whatOneSiteDefinesAStrangerFindsAtOnce() throws SQLException {
        try (Client one = federation.connect(2);
                Client other = federation.connect(3)) {
            one.run(
                    "CREATE SCHEMA shop",
                    "CREATE TABLE shop.item FRAGMENT BY HASH (k) INTO 2 AT (site4, site5) AS SELECT k FROM generate_series(1, 10) k",
                    "CREATE INDEX by_k ON shop.item (k)");
            assertThat(other.rows("SELECT sum(k) FROM shop.item")).containsExactly("55");
            assertThat(other.failure("CREATE SCHEMA shop")).startsWith("42P06");
            assertThat(other.failure("SELECT * FROM shop.absent")).startsWith("42P01");
            assertThat(other.failure("CREATE TABLE t (k INTEGER) AT site9")).startsWith("42704");

            other.run(
                    "CREATE SCHEMA reports",
                    "CREATE VIEW reports.total AS SELECT sum(k) AS k FROM shop.item",
                    "DROP INDEX shop.by_k",
                    "ALTER TABLE shop.item MOVE FRAGMENT 1 TO site2");
            assertThat(one.failure("DROP TABLE shop.item")).startsWith("2BP01").contains("total");
            one.run("BEGIN", "DELETE FROM shop.item WHERE k > 3", "COMMIT");
        }
        try (Client third = federation.connect(4)) {
            third.run("CREATE TABLE shop.keyed (k INTEGER PRIMARY KEY)", "ALTER TABLE shop.keyed RENAME TO older");
            try (Client fourth = federation.connect(5)) {
                fourth.run("CREATE TABLE shop.keyed (k INTEGER PRIMARY KEY)", "DROP TABLE shop.older");
            }
            assertThat(third.rows("SELECT k FROM reports.total")).containsExactly("6");
            assertThat(third.rows("SELECT site FROM agora.fragments WHERE table_name = 'item' ORDER BY 1"))
                    .containsExactly("site2", "site5");
            third.run("DROP SCHEMA shop CASCADE");
            assertThat(third.rows("SELECT name FROM agora.definitions WHERE kind NOT IN ('schema', 'role')"))
                    .isEmpty();
        }
    }

    @Test
    @Order(3)
    void advertisementsAreSearchedInSqlAndKeptByRule() throws Exception {
        federation.price(
                3,
                "[rates]\ngb_read = 0.25\n[[offer]]\nname = 'trial'\nuntil = 2999-01-01T00:00:00Z\nprice = 0\nbuyer = 'site5'");
        try (Client owner = federation.connect(3);
                Client reader = federation.connect(5)) {
            owner.run(
                    "CREATE SCHEMA sky",
                    "CREATE TABLE sky.many AS SELECT k FROM generate_series(1, 100) k",
                    "CREATE TABLE sky.few AS SELECT 1 AS k");

            Eventually.holds(() -> assertThat(
                            reader.rows(
                                    "SELECT site, name, price, kept FROM agora.advertisements WHERE themes = 'weather' AND price > 0 "
                                            + "AND attributes LIKE '%region = ''eu''%' AND issued_at <= now() AND expires_at > now() ORDER BY name"))
                    .containsExactly("site3|sky.few|0.250000|false", "site3|sky.many|0.250000|true"));
            assertThat(reader.rows("SELECT kept FROM agora.subscriptions WHERE rule LIKE 'theme%'"))
                    .containsExactly("1");
            assertThat(
                            reader.rows(
                                    "SELECT site, offer, kind, buyer, terms, extract(year FROM expires_at), kept FROM agora.advertisements WHERE offer IS NOT NULL"))
                    .containsExactly("site3|trial|coupon|site5|price 0|2999|true");
            assertThat(reader.rows("SELECT count(*) FROM agora.advertisements WHERE kind = 'cycles' AND price = 1"))
                    .containsExactly("5");
        }
    }

    @Test
    @Order(4)
    void aSchemaIsTakenFromALostSite() throws Exception {
        try (Client lost = federation.connect(4);
                Client heir = federation.connect(2)) {
            lost.run(
                    "CREATE SCHEMA orphan",
                    "CREATE TABLE orphan.far AT site3 AS SELECT 1 AS k",
                    "CREATE TABLE orphan.near AS SELECT 2 AS k");
            federation.stop(4);
            heir.run("ALTER SCHEMA orphan TAKE AUTHORITY", "ALTER TABLE orphan.far RENAME TO kept");
            federation.start(4);

            Eventually.holds(
                    () -> assertThat(heir.rows("SELECT table_name FROM agora.fragments WHERE table_schema = 'orphan'"))
                            .containsExactly("kept", "near"));
            assertThat(heir.rows("SELECT authority FROM agora.schemas WHERE schema_name = 'orphan'"))
                    .containsExactly("site2");
        }
    }

    @Test
    @Order(5)
    void withTheServerAndFounderDownQueriesGoOnFromCaches() throws Exception {
        String join = "SELECT count(*) FROM a JOIN b ON a.v = b.k";
        try (Client client = federation.connect(2)) {
            client.run(
                    "CREATE TABLE a FRAGMENT BY HASH (k) INTO 2 AT (site3, site4) AS SELECT k, k + 1 AS v FROM generate_series(1, 100) k",
                    "CREATE TABLE b FRAGMENT BY HASH (k) INTO 2 AT (site5, site3) AS SELECT k FROM generate_series(1, 100) k",
                    // A party to a change tells the server at once what it follows, so no later push leaves that out.
                    "CREATE TABLE c (k INTEGER) AT site2",
                    "SELECT * FROM a, b WHERE FALSE");
            federation.stop(1);

            assertThat(client.rows(join)).containsExactly("99");
            client.run("INSERT INTO b VALUES (101)");
            assertThat(client.rows("SELECT site FROM agora.fragments WHERE table_name = 'a'"))
                    .containsExactly("site3", "site4");
            assertThat(client.rows(
                            "SELECT site FROM agora.advertisements WHERE name = 'public.a' AND expires_at IS NULL"))
                    .containsExactly("site3", "site4");
            assertThat(client.failure("CREATE SCHEMA late")).startsWith("08006").contains("backbone");
        }
        federation.stop(2);
        federation.start(2);
        try (Client restarted = federation.connect(2)) {
            assertThat(restarted.rows(join)).containsExactly("100");
        }
    }
}
