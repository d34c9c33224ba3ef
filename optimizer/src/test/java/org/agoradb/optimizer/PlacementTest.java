package org.agoradb.optimizer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.agoradb.core.command.Query;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Task;
import org.agoradb.core.wire.TaskCodec;
import org.junit.jupiter.api.Test;

/** Where work runs, and what is shipped. That the answers are right is for the SQL scripts to show. */
class PlacementTest {
    private final Shop shop = new Shop();

    @Test
    void explainsStrideByStrideWithColumnNames() {
        assertThat(
                        shop.explain(
                                "SELECT nation, count(*) AS n FROM customer WHERE name LIKE 'A%' GROUP BY nation ORDER BY n DESC LIMIT 3"))
                .isEqualTo("""
                        Stride 1
                          Task 1 at site1: aggregate customer[1]
                          Task 2 at site2: aggregate customer[2]
                          Task 3 at site3: aggregate customer[3]
                            Gather into exchange 1
                              Aggregate count() by nation
                                Filter like(name, 'A%', '\\')
                                  Scan public.customer (nation, name)
                        Stride 2
                          Task 4 anywhere: aggregate exchange 1
                            Result
                              Top 3 by count DESC
                                Compute coalesce(count, 0) AS count
                                  Aggregate sum(count) by nation
                                    Receive exchange 1 (nation, count), about 25 rows""");
    }

    @Test
    void joinsTablesFragmentedAlikeBesideTheirData() {
        assertThat(shop.tasks("SELECT sum(quantity) FROM orders o JOIN line l ON l.orders = o.id"))
                .extracting(task -> task.scans().size())
                .containsExactly(2, 2, 2, 0);
    }

    @Test
    void broadcastsASmallSide() {
        Task first = shop.tasks("SELECT count(*) FROM customer c JOIN nation n ON n.id = c.nation")
                .get(0);
        assertThat(first.scans().get(0).name().name()).isEqualTo("nation");
        assertThat(first.output().key()).isEmpty();
        assertThat(first.output().routes()).hasSize(3);
    }

    @Test
    void neverBroadcastsTheSideThatAnOuterJoinKeeps() {
        List<Task> tasks = shop.tasks("SELECT count(c.id) FROM nation n LEFT JOIN customer c ON n.id = c.nation");
        assertThat(tasks).filteredOn(task -> task.work() == Task.Work.JOIN).hasSize(1);
    }

    @Test
    void repartitionsOneSideToWhereTheOtherAlreadyIs() {
        assertThat(shop.explain("SELECT max(name) FROM orders o JOIN customer c ON c.id = o.customer"))
                .containsOnlyOnce("Repartition by customer")
                .contains("at site2: join customer[2], exchange 1");
    }

    @Test
    void repartitionsBothSidesWhenNeitherIsPlacedByTheKey() {
        assertThat(
                        shop.explain(
                                "SELECT count(a.total + b.total + b.id) FROM orders a JOIN orders b ON a.customer = b.customer"))
                .contains("anywhere: join exchange 1, exchange 2", "Repartition by customer into exchange 2");
    }

    @Test
    void finishesAnAggregateByTheFragmentKeyAtItsHolder() {
        List<Task> tasks = shop.tasks("SELECT orders FROM line GROUP BY orders HAVING sum(quantity) > 300");
        assertThat(tasks)
                .extracting(Task::work)
                .containsExactly(Task.Work.AGGREGATE, Task.Work.AGGREGATE, Task.Work.AGGREGATE, Task.Work.MERGE);
    }

    @Test
    void keepsTheTopRowsOfEachFragmentBeforeMerging() {
        assertThat(shop.tasks("SELECT id FROM orders ORDER BY total LIMIT 5 OFFSET 2"))
                .extracting(task -> task.plan().all(Sort.class).get(0).limit().getAsLong())
                .containsExactly(7L, 7L, 7L, 5L);
    }

    @Test
    void computesAWithItemThatIsReadTwiceOnce() {
        List<Task> tasks = shop.tasks(
                "WITH t AS (SELECT nation, count(*) AS n FROM customer GROUP BY 1) SELECT * FROM t WHERE n = (SELECT max(n) FROM t)");
        assertThat(tasks.stream().flatMap(task -> task.scans().stream())).hasSize(3);
    }

    @Test
    void sendsManySmallTablesThroughOneExchange() {
        shop.table("tiny (id INT, next INT) FRAGMENT BY HASH (id) INTO 3", 30, 30, 30);
        String joins = IntStream.range(1, 20)
                .mapToObj(i -> " JOIN tiny t%d ON t%d.id = t%d.next".formatted(i, i, i - 1))
                .collect(joining());
        assertThat(shop.tasks("SELECT count(*) FROM tiny t0" + joins))
                .extracting(task -> task.scans().size())
                .containsExactly(3, 3, 3, 0);
    }

    @Test
    void joinsWhatLiesTogetherBeforeShippingAnything() {
        assertThat(
                        shop.tasks(
                                "SELECT sum(quantity), max(name) FROM customer c JOIN orders o ON o.customer = c.id JOIN line l ON l.orders = o.id WHERE total < 5 AND quantity = 1"))
                .filteredOn(task -> task.stride() == 1)
                .isNotEmpty()
                .allSatisfy(task -> assertThat(task.scans())
                        .extracting(scan -> scan.name().name())
                        .containsExactlyInAnyOrder("orders", "line"));
    }

    @Test
    void seesACompositeKeyThroughAnEarlierJoin() {
        shop.table("part (id INT, kind INT) FRAGMENT BY HASH (id) INTO 3", 1_000_000, 1_000_000, 20);
        shop.table("offer (part INT, size INT) FRAGMENT BY HASH (part) INTO 3", 4_000_000, 1_000_000, 50);
        Task last = shop.query(
                        "SELECT l.orders FROM line l, offer f, part p WHERE l.part = p.id AND f.part = p.id AND l.quantity = f.size AND kind = 1")
                .pushed()
                .last();
        assertThat(last.plan().all(Receive.class).get(0).rows()).isBetween(2e6, 1e7);
    }

    @Test
    void alsoOffersAPlanInWhichHoldersOnlyScan() {
        Query query = shop.query("SELECT sum(quantity) FROM orders o JOIN line l ON l.orders = o.id");
        assertThat(query.gathered().get().orElseThrow().tasks())
                .filteredOn(task -> task.holder().isPresent())
                .extracting(Task::work)
                .containsOnly(Task.Work.SCAN);
        assertThat(shop.query("SELECT id FROM orders").gathered().get()).isEmpty();
    }

    @Test
    void everyTaskSurvivesTheWire() {
        List<Task> tasks = shop.tasks("""
                WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i + 1 FROM r WHERE i < 3)
                SELECT name, sum(id) OVER (ORDER BY id ROWS 1 PRECEDING), id > ALL (SELECT i FROM r WHERE i < nation)
                FROM customer, generate_series(1, nation) g WHERE id IN (1, 2)
                EXCEPT SELECT name, count(DISTINCT id), true FROM nation GROUP BY ROLLUP (name) ORDER BY 1 LIMIT 2""");
        assertThat(tasks)
                .allSatisfy(task ->
                        assertThat(TaskCodec.decode(TaskCodec.encode(task))).isEqualTo(task));
    }
}
