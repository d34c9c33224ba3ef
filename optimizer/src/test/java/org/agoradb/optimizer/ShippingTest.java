package org.agoradb.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.plan.Task;
import org.junit.jupiter.api.Test;

class ShippingTest {
    private final Shop shop = new Shop();

    @Test
    void sendsTheKeysOfASmallSideAheadOfAnOuterJoin() {
        String join = "SELECT c.name, o.total FROM customer c LEFT JOIN orders o ON o.customer = c.id";
        assertThat(shop.explain(join + " WHERE c.name = 'Ada'")).contains("Join semi on customer = id");
        assertThat(shop.explain(join)).doesNotContain("Join semi");
    }

    @Test
    void sendsNoKeysAheadThatASecondRunMightNotGive() {
        assertThat(shop.explain(
                        "SELECT c.name, o.total FROM (SELECT * FROM customer WHERE name = 'Ada' AND random() < 0.5) c"
                                + " LEFT JOIN orders o ON o.customer = c.id"))
                .doesNotContain("Join semi");
    }

    @Test
    void aggregatesASideBeforeShippingIt() {
        String grouped = "SELECT name, %s FROM customer c LEFT JOIN orders o ON o.customer = c.id GROUP BY name";
        assertThat(firstWork(grouped.formatted("sum(total)"))).isEqualTo(Task.Work.AGGREGATE);
        // A customer with no order counts once, which no share of the orders could say.
        assertThat(firstWork(grouped.formatted("count(*)"))).isEqualTo(Task.Work.SCAN);
    }

    @Test
    void computesNothingBelowAJoinThatCouldFailOnRowsThatItDrops() {
        shop.table("client (id INT, a TEXT, b TEXT, c TEXT) FRAGMENT BY HASH (id) INTO 3", 3_000_000, 3_000_000);
        String grouped = "SELECT sum(%s) FROM client c JOIN orders o ON o.customer = c.id GROUP BY a, b, c";
        assertThat(firstWork(grouped.formatted("total * 2"))).isEqualTo(Task.Work.AGGREGATE);
        for (String fallible : List.of("100 / o.id", "o.id * o.id", "total::smallint")) {
            assertThat(firstWork(grouped.formatted(fallible))).as(fallible).isEqualTo(Task.Work.SCAN);
        }
    }

    @Test
    void sendsEqualRowsThroughOneExchange() {
        String twice =
                "SELECT (SELECT count(*) FROM customer c JOIN nation n ON n.id = c.nation WHERE n.name = 'Peru'),"
                        + " (SELECT max(c.id) FROM customer c JOIN nation n ON n.id = c.nation WHERE n.name = '%s')";
        assertThat(shop.explain(twice.formatted("Peru"))).containsOnlyOnce("Scan public.nation");
        assertThat(shop.explain(twice.formatted("Chad"))).contains("'Peru'", "'Chad'");
    }

    @Test
    void fusesTheTasksOfOneSite() {
        shop.table("region (id INT) AT site1", 5, 5);
        shop.table("abroad (id INT) AT site2", 5, 5);
        String query = "SELECT name FROM nation WHERE id > (SELECT max(id) FROM %s)";
        assertThat(shop.tasks(query.formatted("region"))).hasSize(1);
        assertThat(shop.tasks(query.formatted("abroad"))).hasSize(2);
    }

    @Test
    void broadcastsTheOtherSideRatherThanRepartitionASkewedOne() {
        shop.table("visit (id INT, guest INT) FRAGMENT BY HASH (id) INTO 3", 3_000_000, 3_000_000, 1_000_000);
        shop.table("guest (id INT) FRAGMENT BY HASH (id) INTO 3", 1_500_000, 1_500_000);
        String join = "SELECT g.id FROM visit v JOIN guest g ON g.id = v.guest";
        assertThat(shop.explain(join)).contains("Repartition by guest");
        shop.skew("visit", 1, 2_000_000, 0);
        assertThat(shop.explain(join)).contains("Broadcast").doesNotContain("Repartition");
    }

    @Test
    void shipsNoNullKeysToAJoinThatDropsThem() {
        shop.skew("orders", 1, 0, 15_000_000);
        String join = "SELECT name FROM orders o %s JOIN customer c ON c.id = o.customer";
        assertThat(shop.explain(join.formatted("INNER"))).contains("Filter not(is_null(customer))");
        assertThat(shop.explain(join.formatted("FULL"))).doesNotContain("is_null");
    }

    @Test
    void takesFewerStridesOverALongLinkThoughItShipsMore() {
        shop.table("shop (id INT, nation INT) AT site2", 100_000, 100_000, 25);
        shop.table("sale (id INT, shop INT, note TEXT) FRAGMENT BY HASH (id) INTO 3", 600_000, 600_000, 60_000, 10);
        String join = "SELECT s.id, max FROM sale s JOIN (SELECT shop.id, max(n.name) AS max FROM shop JOIN nation n"
                + " ON n.id = shop.nation AND n.id < 3 GROUP BY 1) t ON t.id = s.shop";
        int near = shop.query(join).pushed().strides().size();
        shop.link = new LinkQuality(Duration.ofMillis(128), LinkQuality.NEAR.bytesPerSecond());
        assertThat(shop.query(join).pushed().strides()).hasSizeLessThan(near);
    }

    private Task.Work firstWork(String sql) {
        return shop.tasks(sql).get(0).work();
    }
}
