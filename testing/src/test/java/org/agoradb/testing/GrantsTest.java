package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.proto.Contract;
import org.agoradb.proto.RequestForBids;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TableRef;
import org.agoradb.proto.TableVersions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users, roles and grants, on sites that take clients at their word for their names. */
class GrantsTest {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static Federation federation;
    private static Client admin;

    private String name;
    private Client user;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3, site -> "", "[security]\ngrant_lease = '2s'\n");
        admin = federation.connect(1);
        admin.run("CREATE USER first");
    }

    @BeforeEach
    void newUserAndSchema() throws Exception {
        name = "u" + NAMES.incrementAndGet();
        admin.run(
                "CREATE USER " + name,
                "CREATE SCHEMA " + name,
                "GRANT USAGE ON SCHEMA " + name + " TO " + name,
                "SET schema = " + name,
                "CREATE TABLE staff (id INTEGER PRIMARY KEY, who TEXT, pay INTEGER) FRAGMENT BY HASH (id) INTO 2 AT (site2, site3)",
                "INSERT INTO staff VALUES (1, 'a', 10), (2, 'b', 20), (3, 'c', 30), (4, 'd', 40)");
        user = as(name, 2);
    }

    @AfterEach
    void leave() throws Exception {
        federation.wires.stopForging();
        admin.run("RESET ALL");
        user.close();
    }

    @AfterAll
    static void stop() throws Exception {
        admin.close();
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void whoeverCreatesTheFirstUserStaysInChargeAndStrangersStayOut() throws Exception {
        assertThat(admin.rows("SELECT superuser FROM agora.roles WHERE role_name = current_user"))
                .containsExactly("true");
        assertThat(Client.failureOf(() -> as("nobody", 3))).startsWith("28000: role \"nobody\" does not exist");
        assertThat(admin.failure("ALTER USER \"" + System.getProperty("user.name") + "\" NOSUPERUSER"))
                .contains("no superuser");
        assertThat(user.rows("SELECT current_user")).containsExactly(name);
    }

    @Test
    void aGrantOpensOnlyItsColumnsAndARevocationHoldsAtOnce() throws Exception {
        assertThat(user.failure("SELECT count(*) FROM staff"))
                .startsWith("42501")
                .contains("no SELECT on " + name + ".staff");
        grant("SELECT (id, who) ON staff");
        assertThat(user.rows("SELECT count(*), max(who) FROM staff")).containsExactly("4|d");
        assertThat(user.rows("SELECT who FROM staff WHERE id = 2")).containsExactly("b");
        admin.run("CREATE INDEX ON staff (pay)");
        for (String sql : List.of(
                "SELECT * FROM staff",
                "SELECT id FROM staff WHERE pay = 20",
                "SELECT id FROM staff ORDER BY pay LIMIT 1",
                "SELECT (SELECT max(pay) FROM staff)",
                "EXPLAIN SELECT id FROM staff WHERE pay > 25")) {
            assertThat(user.failure(sql)).as(sql).startsWith("42501").contains("column \"pay\"");
        }
        admin.run("REVOKE SELECT ON staff FROM " + name);
        assertThat(user.failure("SELECT who FROM staff WHERE id = 2")).startsWith("42501");
    }

    @Test
    void aViewGivesNoColumnThatItsReaderLacks() throws Exception {
        admin.run(
                "CREATE VIEW everything AS SELECT * FROM staff",
                "CREATE VIEW rich AS SELECT who FROM staff WHERE pay > 25");
        grant("SELECT (id, who) ON staff");
        assertThat(user.failure("SELECT who FROM everything")).contains("no SELECT on " + name + ".everything");
        grant("SELECT ON everything, rich", "CREATE ON SCHEMA " + name);
        user.run("CREATE VIEW mine AS SELECT pay FROM staff");
        assertThat(user.rows("SELECT min(who) FROM everything")).containsExactly("a");
        for (String sql : List.of(
                "SELECT pay FROM everything",
                "SELECT who FROM rich",
                "SELECT * FROM mine",
                "CREATE TABLE loot AS SELECT pay FROM staff",
                "CREATE MATERIALIZED VIEW loot AS SELECT pay FROM staff")) {
            assertThat(user.failure(sql)).as(sql).startsWith("42501").contains("column \"pay\"");
        }
        admin.run("ALTER VIEW mine OWNER TO first", "GRANT CREATE ON SCHEMA " + name + " TO first");
        assertThat(user.failure("DROP VIEW mine")).contains("does not own");
    }

    @Test
    void aWriteNeedsItsPrivilegeAndSelectOnWhatItReads() throws Exception {
        assertThat(user.failure("INSERT INTO staff VALUES (5, 'e', 50)")).contains("no INSERT");
        grant("INSERT (id, who), UPDATE (who), SELECT (id) ON staff");
        user.run("INSERT INTO staff (id, who) VALUES (5, 'e')", "UPDATE staff SET who = 'z' WHERE id = 1");
        for (String sql : List.of(
                "INSERT INTO staff VALUES (6, 'f', 60)",
                "UPDATE staff SET pay = 0",
                "UPDATE staff SET who = pay::text",
                "UPDATE staff SET who = 'x' WHERE pay = 10",
                "UPDATE staff s SET who = (SELECT s.pay::text)",
                "UPDATE staff SET who = (SELECT max(pay)::text FROM staff)",
                "UPDATE staff SET who = 'x' RETURNING pay",
                "INSERT INTO staff (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET who = staff.pay::text",
                "INSERT INTO staff (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET who = 'x' WHERE staff.pay = 10")) {
            assertThat(user.failure(sql)).as(sql).startsWith("42501").contains("column \"pay\"");
        }
        assertThat(user.failure("DELETE FROM staff")).contains("no DELETE");
        assertThat(user.failure("TRUNCATE staff")).contains("no DELETE");
        grant("DELETE ON staff");
        user.run("DELETE FROM staff WHERE id IN (2, 3, 4)");
        assertThat(admin.rows("SELECT * FROM staff ORDER BY id")).containsExactly("1|z|10", "5|e|null");
    }

    @Test
    void aTableIsMeasuredOnlyForThoseWhoMayUseIt() throws Exception {
        List<Object> asked = new CopyOnWriteArrayList<>();
        federation.wires.forge(2, message -> {
            if (message instanceof TableRef) {
                asked.add(message);
            }
            return message;
        });
        assertThat(user.failure("ANALYZE staff")).startsWith("42501");
        user.run("ANALYZE");
        assertThat(asked).isEmpty();

        grant("INSERT ON staff");
        user.run("ANALYZE staff", "ANALYZE");
        assertThat(asked).hasSize(2);
    }

    @Test
    void privilegesComeThroughRolesAndNeedTheSchema() throws Exception {
        String team = name + "_team";
        String staff = name + "_all";
        admin.run(
                "CREATE ROLE " + team,
                "CREATE ROLE " + staff,
                "GRANT " + staff + " TO " + team,
                "GRANT " + team + " TO " + name,
                "GRANT SELECT ON ALL TABLES IN SCHEMA " + name + " TO " + staff);
        assertThat(user.rows("SELECT sum(pay) FROM staff")).containsExactly("100");
        assertThat(admin.failure("GRANT " + name + " TO " + staff))
                .startsWith("0LP01")
                .contains("member of itself");
        assertThat(admin.failure("DROP ROLE " + staff)).startsWith("2BP01");
        assertThat(Client.failureOf(() -> as(team, 1))).contains("not permitted to log in");
        admin.run("REVOKE USAGE ON SCHEMA " + name + " FROM " + name);
        assertThat(user.failure("SELECT sum(pay) FROM staff")).contains("no USAGE on schema");
        admin.run("GRANT USAGE ON SCHEMA " + name + " TO PUBLIC", "DROP ROLE " + team);
        assertThat(user.failure("SELECT sum(pay) FROM staff")).contains("no SELECT");
    }

    @Test
    void aSchemaThatIsMadeAgainHasNoGrants() throws Exception {
        admin.run("DROP SCHEMA " + name + " CASCADE", "CREATE SCHEMA " + name);
        assertThat(admin.rows("SELECT * FROM agora.grants WHERE table_schema = '" + name + "'"))
                .isEmpty();
        admin.run("DROP USER " + name);
        assertThat(user.failure("SELECT 1")).startsWith("28000");
    }

    @Test
    void aUserWithTheNameOfASiteIsNotThatSite() throws Exception {
        admin.run("CREATE USER site2");
        try (Client namesake = as("site2", 2)) {
            admin.run("DROP USER site2");
            assertThat(namesake.failure("SELECT pay FROM staff")).startsWith("28000");
        }
    }

    @Test
    void aSchemaThatCannotBeDroppedKeepsItsGrants() throws Exception {
        federation.wires.cutAt(Wires.Moment.BEFORE, StepSpec.class::isInstance, 3, () -> {});
        try {
            assertThat(admin.failure("DROP SCHEMA " + name + " CASCADE")).contains("site3");
        } finally {
            federation.wires.mend(3);
        }
        assertThat(admin.rows(
                        "SELECT grantee FROM agora.grants WHERE privilege = 'USAGE' AND table_schema = '" + name + "'"))
                .containsExactly(name);
    }

    @Test
    void onlyOwnersDefineAndOnlySuperusersAdminister() throws Exception {
        grant("ALL ON staff");
        for (String sql : List.of(
                "DROP TABLE staff",
                "ALTER TABLE staff ADD COLUMN x INTEGER",
                "CREATE INDEX ON staff (who)",
                "ALTER TABLE staff MOVE FRAGMENT 1 TO site1",
                "ALTER TABLE staff RESTRICT TO (site2, site3)",
                "ALTER TABLE staff OWNER TO " + name,
                "GRANT SELECT ON staff TO first",
                "CREATE TABLE mine (k INTEGER)",
                "CREATE TABLE public.mine (k INTEGER)",
                "CREATE SCHEMA mine",
                "DROP SCHEMA " + name + " CASCADE",
                "CREATE USER friend",
                "ALTER USER " + name + " SUPERUSER",
                "ALTER USER first PASSWORD 'x'",
                "GRANT first TO " + name,
                "GRANT CREATE ON SCHEMA public TO " + name,
                "EXPEL SITE site3",
                "COMMIT PREPARED 'x'")) {
            assertThat(user.failure(sql)).as(sql).startsWith("42501");
        }
        admin.run("ALTER TABLE staff OWNER TO " + name);
        user.run(
                "ALTER TABLE staff ADD COLUMN x INTEGER",
                "GRANT SELECT (x) ON staff TO first",
                "ALTER TABLE staff DROP COLUMN x");
        assertThat(user.failure("ALTER TABLE staff OWNER TO first")).contains("is not a member of");
        assertThat(admin.rows(
                        "SELECT privilege FROM agora.grants WHERE grantee = 'first' AND table_schema = '" + name + "'"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GRANT SELECT ON staff TO nobody           | 42704
            GRANT SELECT (nothing) ON staff TO first  | 42703
            GRANT DELETE (id) ON staff TO first       | 0LP01
            GRANT USAGE ON staff TO first             | 0LP01
            GRANT SELECT ON SCHEMA public TO first    | 0LP01
            GRANT USAGE ON SCHEMA nowhere TO first    | 3F000
            GRANT SELECT ON agora.queries TO first    | 0A000
            GRANT TRIGGER ON staff TO first           | 42601
            GRANT SELECT ON staff TO first WITH GRANT OPTION | 0A000
            GRANT nobody TO first                     | 42704
            GRANT                                     | 42601
            CREATE USER first                         | 42710
            CREATE USER public                        | 0LP01
            CREATE USER "site:site1"                  | 0LP01
            CREATE USER x PASSWORD hunter2            | 42601
            CREATE USER x 'hunter2'                   | 42601
            ALTER TABLE staff OWNER TO nobody         | 42704
            ALTER TABLE staff RESTRICT TO CLASS none  | 42704
            DROP USER nobody                          | 42704
            """)
    void aMistakeIsNamed(String sql, String state) {
        assertThat(admin.failure(sql)).startsWith(state).doesNotContain("hunter2");
    }

    @Test
    void usersSeeOnlyTheirOwnQueriesAndCharges() throws Exception {
        grant("SELECT ON staff");
        admin.rows("SELECT sum(pay) FROM staff");
        user.run("SET protocol = 'bid'", "SELECT max(pay) FROM staff");
        Eventually.holds(() ->
                assertThat(user.rows("SELECT DISTINCT payer FROM agora.ledger")).containsExactly("user:" + name));
        assertThat(user.rows("SELECT DISTINCT requester FROM agora.queries")).containsExactly(name);
        assertThat(user.rows("SELECT DISTINCT account FROM agora.accounts")).containsExactly("user:" + name);
        assertThat(user.rows("SELECT DISTINCT home FROM agora.bids")).containsExactly("site2");
        assertThat(admin.rows("SELECT DISTINCT requester FROM agora.queries"))
                .contains(name)
                .hasSizeGreaterThan(1);
    }

    @Test
    void aMaterializedViewStandsInOnlyForThoseWhoMayReadIt() throws Exception {
        admin.run("CREATE MATERIALIZED VIEW total AT site3 AS SELECT who, sum(pay) AS pay FROM staff GROUP BY who");
        grant("SELECT ON staff");
        user.run("SET max_staleness = '1h'");
        String bids = "EXPLAIN BIDS SELECT who, sum(pay) FROM staff GROUP BY who";
        assertThat(user.rows(bids)).noneMatch(bid -> bid.contains("total"));
        grant("SELECT ON total");
        assertThat(user.rows(bids)).anyMatch(bid -> bid.contains("total"));
    }

    /** The home site checks a superuser's statement, and then names a lesser user to the holders. */
    @Test
    void holdersEnforceGrantsThemselvesAndLogTheDenial() throws Exception {
        grant("SELECT (id) ON staff");
        federation.wires.forge(1, this::inUsersName);
        try (Log log = new Log()) {
            for (String protocol : List.of("bid", "order")) {
                admin.run("SET protocol = '" + protocol + "'");
                assertThat(admin.rows("SELECT sum(id) FROM staff")).containsExactly("10");
                assertThat(admin.failure("SELECT sum(pay) FROM staff")).contains("no SELECT on column \"pay\"");
                assertThat(admin.failure("SELECT pay FROM staff WHERE id = 1")).contains("no SELECT on column \"pay\"");
            }
            assertThat(admin.failure("INSERT INTO staff VALUES (9, 'i', 90)")).contains("no INSERT");
            assertThat(admin.failure("DELETE FROM staff")).contains("no UPDATE");
            assertThat(admin.failure("DROP TABLE staff")).contains("does not own");
            assertThat(log.text()).contains("Denied \"" + name + "\" of site1 from site1: permission denied");
        }
    }

    @Test
    void aNewCopyThatAskedForItsLeaseTooSoonAsksAgainWhenItIsNeeded() throws Exception {
        admin.run("CREATE TABLE early AT site3 AS SELECT 1 AS n");
        federation.wires.forgeAnswers(
                2, answer -> answer instanceof TableVersions ? TableVersions.getDefaultInstance() : answer);
        admin.run("ALTER TABLE early COPY FRAGMENT 1 TO site2");
        Eventually.holds(() ->
                assertThat(admin.rows("EXPLAIN BIDS SELECT n FROM early")).anyMatch(bid -> bid.contains("lease")));

        federation.wires.stopForging();

        assertThat(admin.rows("EXPLAIN BIDS SELECT n FROM early"))
                .anyMatch(bid -> bid.contains("site2"))
                .noneMatch(bid -> bid.contains("lease"));
    }

    @Test
    void aCopyEnforcesGrantsAndStopsServingWhenItsLeaseRunsOut() throws Exception {
        admin.run(
                "CREATE TABLE secret AT site3 AS SELECT 1 AS open, 2 AS closed",
                "ALTER TABLE secret COPY FRAGMENT 1 TO site2 REFRESH EVERY '100ms'",
                "SET max_staleness = '1h'");
        grant("SELECT (open) ON secret");
        federation.price(3, "[[rule]]\nwhen = 'true'\nrefuse = 'closed'");
        try {
            Eventually.holds(() -> assertThat(admin.rows("EXPLAIN BIDS SELECT open FROM secret"))
                    .anyMatch(bid -> bid.contains("closed")));
            federation.wires.forge(1, this::inUsersName);
            assertThat(admin.rows("SELECT open FROM secret")).containsExactly("1");
            assertThat(admin.failure("SELECT closed FROM secret")).contains("no SELECT on column \"closed\"");
            federation.wires.stopForging();
            federation.wires.cut(3);
            Eventually.holds(() -> assertThat(admin.failure("SELECT open FROM secret"))
                    .startsWith("53A02")
                    .contains("lease"));
        } finally {
            federation.wires.mend(3);
            federation.price(3, "");
        }
        Eventually.holds(() -> assertThat(admin.rows("EXPLAIN BIDS SELECT open FROM secret"))
                .noneMatch(bid -> bid.contains("lease") || bid.contains("closed")));
    }

    @Test
    void rowsAndStatisticsReachOnlyTheSitesOfATrustClass() throws Exception {
        federation.configure(2, text -> text + "[trust]\nfriends = ['site3']\n");
        try (Client owner = Client.of(federation.url(2) + "/" + name)) {
            Eventually.holds(() -> assertThatCode(() -> owner.run("ALTER TABLE staff RESTRICT TO CLASS friends"))
                    .doesNotThrowAnyException());
            String sizes = "SELECT sum(row_count) FROM agora.fragments WHERE table_schema = '" + name + "'";
            assertThat(owner.rows("SELECT sum(pay) FROM staff")).containsExactly("100");
            assertThat(owner.rows(sizes)).containsExactly("4");
            assertThat(admin.rows(sizes)).containsExactly("0");
            for (String sql : List.of(
                    "SELECT count(*) FROM staff",
                    "EXPLAIN BIDS SELECT * FROM staff",
                    "INSERT INTO staff VALUES (9, 'i', 90)",
                    "ALTER TABLE staff RESTRICT TO ALL",
                    "DROP TABLE staff",
                    "ALTER TABLE staff MOVE FRAGMENT 1 TO site3")) {
                assertThat(admin.failure(sql))
                        .as(sql)
                        .startsWith("42501")
                        .contains("\"friends\" of site site2, which leaves out site1");
            }
            assertThat(owner.failure("ALTER TABLE staff COPY FRAGMENT 1 TO site1"))
                    .startsWith("42501");

            federation.configure(2, text -> text.replace("['site3']", "['site1', 'site3']"));
            Eventually.holds(() -> assertThatCode(() -> admin.rows("SELECT sum(pay) FROM staff"))
                    .doesNotThrowAnyException());
            federation.configure(2, text -> text.replace("['site1', 'site3']", "['site3']"));
            Eventually.holds(() -> assertThat(admin.rows(sizes)).containsExactly("0"));
            assertThat(admin.failure("SELECT sum(pay) FROM staff")).startsWith("42501");
            owner.run("DROP TABLE staff");
        }
    }

    @Test
    void aTrustClassHoldsForWhatIsMadeFromItsTableOrSaidOfIt() throws Exception {
        federation.configure(3, text -> text + "[trust]\npair = ['site2']\n");
        try (Client owner = Client.of(federation.url(3) + "/" + name + "?protocol=bid")) {
            owner.run(
                    "CREATE TABLE counted (k INTEGER GENERATED ALWAYS AS IDENTITY, v TEXT)",
                    "INSERT INTO counted (v) VALUES ('a'), ('b')",
                    "CREATE TABLE open AT site1 AS SELECT CAST(2 AS BIGINT) AS n");
            Eventually.holds(() -> assertThatCode(() -> owner.run("ALTER TABLE counted RESTRICT TO CLASS pair"))
                    .doesNotThrowAnyException());
            owner.run(
                    "CREATE TABLE derived AS SELECT v FROM counted",
                    "UPDATE counted SET v = 'for the pair' WHERE k = 1");

            assertThat(admin.failure("SELECT v FROM derived"))
                    .startsWith("42501")
                    .contains("\"pair\"");
            String said = "SELECT count(*) FROM agora.queries WHERE statement LIKE 'UPDATE%for the pair%'";
            assertThat(admin.rows(said)).containsExactly("0");
            try (Client partner = federation.connect(2)) {
                assertThat(partner.rows(said)).containsExactly("1");
            }
            String recipe = "SELECT sql FROM agora.definitions WHERE kind = 'table' AND name = 'counted'";
            assertThat(owner.rows(recipe)).singleElement().asString().contains("START WITH 3");
            assertThat(admin.rows(recipe)).singleElement().asString().doesNotContain("START WITH 3");

            List<Object> toStranger = new CopyOnWriteArrayList<>();
            federation.holds.listen((route, request) -> {
                if (route.from() == 3 && route.to() == 1) {
                    toStranger.add(request);
                }
            });
            String sizes = " FROM agora.fragments WHERE table_name = 'counted'";
            assertThat(owner.rows("SELECT row_count" + sizes)).containsExactly("2");
            assertThat(owner.rows("SELECT n FROM open WHERE n IN (SELECT row_count" + sizes + ")"))
                    .containsExactly("2");
            assertThat(owner.rows("SELECT n, (SELECT row_count + n" + sizes + ") FROM open"))
                    .containsExactly("2|4");
            assertThat(owner.rows("SELECT n FROM open UNION ALL SELECT row_count" + sizes))
                    .containsExactly("2", "2");
            assertThat(toStranger)
                    .filteredOn(RequestForBids.class::isInstance)
                    .isNotEmpty()
                    .noneMatch(request -> request.toString().contains("derived"));

            owner.run("DROP TABLE counted, derived");
        } finally {
            federation.holds.release();
        }
    }

    @Test
    void aSiteThatWasAwayLearnsOfNewUsersBeforeItServes() throws Exception {
        federation.stop(3);
        admin.run("ALTER USER " + name + " NOLOGIN");
        federation.start(3);
        assertThat(Client.failureOf(() -> as(name, 3))).contains("not permitted to log in");
    }

    private Object inUsersName(Object message) {
        if (message instanceof RequestForBids request) {
            return request.toBuilder()
                    .setOrigin(request.getOrigin().toBuilder().setRequester(name))
                    .build();
        } else if (message instanceof Contract award) {
            return award.toBuilder()
                    .setOrigin(award.getOrigin().toBuilder().setRequester(name))
                    .build();
        }
        return message instanceof StepSpec step
                ? step.toBuilder().setRequester(name).build()
                : message;
    }

    private void grant(String... privileges) throws SQLException {
        for (String privilege : privileges) {
            admin.run("GRANT " + privilege + " TO " + name);
        }
    }

    private Client as(String role, int site) throws SQLException {
        return Client.of(federation.url(site) + "/" + name + "?user=" + role);
    }
}
