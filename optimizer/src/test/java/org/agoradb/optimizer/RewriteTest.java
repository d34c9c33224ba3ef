package org.agoradb.optimizer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.RowSource;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rewrite fires where it may, and not where it may not. */
class RewriteTest {
    private final Shop shop = new Shop();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            day = '2026-01-01'                                   | [2]
            day < '2026-01-01'                                   | [1]
            day <= '2026-01-01'                                  | [1, 2]
            day IS NULL OR day >= '2026-07-01'                   | [1, 3]
            day > DATE '2026-08-01' - INTERVAL '1' DAY           | [3]
            day < '2025-01-01' OR value = 1                      | [1, 2, 3]
            day NOT IN ('2026-02-01')                            | [1, 2, 3]
            day = NULL                                           | []
            """)
    void readsOnlyTheFragmentsThatAFilterAllows(String condition, String fragments) {
        assertThat(scans("SELECT * FROM reading WHERE " + condition)
                        .flatMap(scan -> scan.fragments().stream())
                        .toList())
                .hasToString(fragments);
    }

    @Test
    void carriesAKeyAcrossAJoinToPruneBothSides() {
        assertThat(shop.tasks("SELECT quantity FROM orders o JOIN line l ON l.orders = o.id WHERE o.id = 7.0"))
                .hasSize(1);
    }

    @Test
    void looksUpKeysInAnIndexButScansForARange() {
        assertThat(scans("SELECT name FROM nation WHERE id IN (3, 4)").flatMap(scan -> scan.lookup().stream()))
                .extracting(Scan.Lookup::keys)
                .containsExactly(List.of(List.of(3L), List.of(4L)));
        assertThat(scans("SELECT name FROM nation WHERE id > 3").flatMap(scan -> scan.lookup().stream()))
                .isEmpty();
    }

    @Test
    void turnsExistsAndInIntoJoinsButNotNotIn() {
        assertThat(
                        shop.explain(
                                "SELECT 1 FROM orders o WHERE NOT EXISTS (SELECT 1 FROM line WHERE orders = o.id) AND id IN (SELECT orders FROM line)"))
                .contains("Join anti", "Join semi")
                .doesNotContain("Subquery");
        assertThat(shop.explain("SELECT 1 FROM orders WHERE id NOT IN (SELECT value FROM reading)"))
                .contains("Subquery")
                .doesNotContain("Join");
    }

    @Test
    void turnsAnAggregateCorrelatedByEqualityIntoAJoin() {
        String sql = "SELECT (SELECT sum(quantity) FROM line WHERE orders %s o.id) FROM orders o";
        assertThat(shop.explain(sql.formatted("="))).contains("Join left").doesNotContain("Subquery");
        assertThat(shop.explain(sql.formatted("<"))).contains("Subquery");
    }

    @Test
    void aggregatesOnlyTheGroupsThatASelectiveTableAsksFor() {
        String sql = "SELECT 1 FROM customer c WHERE %s 100 < (SELECT sum(total) FROM orders WHERE customer = c.id)";
        assertThat(shop.explain(sql.formatted("name = 'Ada' AND"))).contains("Join semi");
        assertThat(shop.explain(sql.formatted(""))).doesNotContain("Join semi");
    }

    @Test
    void makesAnOuterJoinInnerOnlyWhenItsNullsWouldBeDropped() {
        String sql = "SELECT 1 FROM orders o LEFT JOIN line l ON l.orders = o.id WHERE ";
        assertThat(shop.explain(sql + "quantity > 1")).contains("Join inner");
        assertThat(shop.explain(sql + "quantity > 1 OR quantity IS NULL")).contains("Join left");
    }

    @Test
    void findsAJoinAndFiltersInsideAnOr() {
        assertThat(
                        shop.explain(
                                "SELECT 1 FROM orders o, line l WHERE (orders = id AND quantity = 1 AND customer = 1) OR (orders = id AND quantity = 2 AND customer = 2)"))
                .contains("Filter (quantity = 1) OR (quantity = 2)")
                .doesNotContain("Broadcast");
    }

    @Test
    void doesNotFilterBeneathALimit() {
        assertThat(scans("SELECT * FROM (SELECT id FROM orders LIMIT 5) s WHERE id = 1"))
                .hasSize(3);
    }

    @Test
    void joinsTheMostSelectiveTablesFirst() {
        List<Task> tasks = shop.tasks(
                "SELECT count(*) FROM orders o, customer c, nation n WHERE o.customer = c.id AND c.nation = n.id AND n.name = 'Peru'");
        assertThat(tasks.stream()
                        .flatMap(task -> task.scans().stream())
                        .map(scan -> scan.name().name())
                        .distinct())
                .containsExactly("nation", "customer", "orders");
    }

    @Test
    void ordersSixtyFourTablesWithoutACrossProduct() {
        List<Integer> order = new ArrayList<>(IntStream.range(0, 64).boxed().toList());
        Collections.shuffle(order, new Random(1));
        String from = order.stream().map(i -> "nation n" + i).collect(joining(", "));
        String where = IntStream.range(1, 64)
                .mapToObj(i -> "n" + i + ".id = n" + (i - 1) + ".id + 1")
                .collect(joining(" AND "));
        assertThat(shop.tasks("SELECT 1 FROM " + from + " WHERE " + where).stream()
                        .flatMap(task -> task.plan().all(Join.class).stream()))
                .hasSize(63)
                .noneMatch(join -> join.condition().equals(Literal.TRUE));
    }

    @Test
    void computesABatchOfValuesAtHome() {
        List<List<Object>> batch = List.of(List.of(1L, "Peru"), List.of("2", "Chad"));
        Optimizer optimizer = new Optimizer();
        Change change = (Change) optimizer
                .planBatch("INSERT INTO nation VALUES (? + 1, ?)", batch, shop.context())
                .orElseThrow();
        assertThat(change.source()).isEqualTo(new RowSource.Known(List.of(List.of(2L, "Peru"), List.of(3L, "Chad"))));
        assertThat(optimizer.planBatch(
                        "INSERT INTO nation VALUES (? + (SELECT max(id) FROM nation), ?)", batch, shop.context()))
                .isEmpty();
    }

    private Stream<Scan> scans(String sql) {
        return shop.tasks(sql).stream().flatMap(task -> task.scans().stream());
    }
}
