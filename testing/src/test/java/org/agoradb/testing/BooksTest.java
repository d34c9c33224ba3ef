package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BooksTest {
    /** Only scans of table t cost anything. */
    private static final String PRICES = """
            [[rule]]
            price = "'public.t' in tables ? 2 : 0"
            """;

    private static Federation federation;
    private static Client owner;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2, site -> PRICES);
        owner = federation.connect(2);
        owner.run("CREATE TABLE t AT site2 AS SELECT 1 AS a", "SELECT * FROM t");
    }

    @AfterAll
    static void stop() throws Exception {
        owner.close();
        federation.close();
    }

    @AfterEach
    void restorePrices() throws IOException {
        federation.price(1, PRICES);
        federation.price(2, PRICES);
        awaitPrice("2.000000");
    }

    @Test
    void bothSitesBooksShowWhoPaidWhomForWhat() throws Exception {
        try (Client ada = user("ada")) {
            ada.rows("SELECT a FROM t");
            Eventually.holds(() -> assertThat(ada.rows("""
                    SELECT l.site, payer, payee, reason LIKE '%scan of public.t%', amount = b.paid AND amount > 0, b.cost, q.state
                    FROM agora.ledger l JOIN agora.queries q USING (query_id) JOIN agora.bids b USING (query_id)
                    WHERE requester = 'ada' AND statement = 'SELECT a FROM t' AND won AND b.cost > 0 ORDER BY 1, 2"""))
                    .containsExactly(
                            "site1|site1|site2|true|true|2.000000|finished",
                            "site1|user:ada|site1|false|true|2.000000|finished",
                            "site2|site1|site2|true|true|2.000000|finished"));
        }
    }

    @Test
    void aUserWhoseCreditIsSpentIsRefusedUntilGivenMore() throws Exception {
        String account = PRICES + "[[account]]\nuser = 'bob'\ncredit = ";
        String credit = "SELECT credit FROM agora.accounts WHERE account = 'user:bob'";
        try (Client bob = user("bob")) {
            bob.rows("SELECT a FROM t");
            federation.price(1, account + 2);
            Eventually.holds(() -> assertThat(owner.rows(credit)).containsExactly("2.000000"));
            assertThat(bob.failure("SELECT a FROM t"))
                    .startsWith("53A03: \"bob\" is out of credit at site1: the query costs 2");
            assertThat(bob.rows(credit)).containsExactly("2.000000");

            federation.price(1, account + 4);
            Eventually.holds(() -> assertThat(owner.rows(credit)).containsExactly("4.000000"));
            assertThat(bob.rows("SELECT a FROM t")).containsExactly("1");
        }
    }

    @Test
    void aContractIsPaidOnceAndLastsForItsTasksThroughRestarts() throws Exception {
        String offers =
                "SELECT site, offer, kind, terms, tasks_used, held_by FROM agora.advertisements WHERE offer IS NOT NULL";
        federation.price(2, PRICES + "[[offer]]\nname = 'bulk'\nuntil = 2999-01-01\nprice = 0\ntasks = 2\nprepaid = 3");
        Eventually.holds(() -> assertThat(owner.rows(offers)).containsExactly("site2|bulk|contract|price 0|0|null"));
        awaitPrice("2.000000");

        federation.price(1, PRICES + "[[buy]]\nsite = 'site2'\noffer = 'bulk'\nprepaid = 3");
        awaitPrice("0.000000");
        for (int restarted = 1; restarted <= 2; restarted++) {
            try (Client eve = user("eve")) {
                eve.rows("SELECT a FROM t");
            }
            federation.stop(restarted);
            federation.start(restarted);
        }
        owner.close();
        owner = federation.connect(2);

        awaitPrice("2.000000");
        assertThat(owner.rows(offers)).containsExactly("site2|bulk|contract|price 0|2|site1");
        Eventually.holds(() -> assertThat(owner.rows(
                        "SELECT site, payer, amount FROM agora.ledger WHERE reason LIKE 'offer bulk%' ORDER BY 1"))
                .containsExactly("site1|site1|3.000000", "site2|site1|3.000000"));
        assertThat(owner.rows("SELECT * FROM agora.accounts WHERE account = 'user:eve'"))
                .isEmpty();
    }

    private static void awaitPrice(String cost) {
        Eventually.holds(() -> {
            try (Client client = user("shopper")) {
                assertThat(client.records("EXPLAIN BIDS SELECT a FROM t").get(0))
                        .containsEntry("cost", cost);
            }
        });
    }

    private static Client user(String name) throws SQLException {
        return Client.of(federation.url(1) + "?user=" + name);
    }
}
