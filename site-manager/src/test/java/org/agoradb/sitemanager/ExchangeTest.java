package org.agoradb.sitemanager;

import static org.agoradb.sitemanager.Sites.ONE;
import static org.agoradb.sitemanager.Sites.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agoradb.core.config.Memory;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.HashRange;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.PartitionHash;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.sitemanager.engine.Engine;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.sitemanager.exchange.Batch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExchangeTest {
    private static final SqlType[] TYPES = {
        SqlType.BIGINT,
        SqlType.BOOLEAN,
        SqlType.SMALLINT,
        SqlType.INTEGER,
        SqlType.decimal(4, 2),
        SqlType.decimal(18, 0),
        SqlType.decimal(38, 10),
        SqlType.REAL,
        SqlType.DOUBLE,
        SqlType.TEXT,
        SqlType.BYTEA,
        SqlType.UUID,
        SqlType.DATE,
        SqlType.TIME,
        SqlType.TIMESTAMP,
        SqlType.TIMESTAMPTZ,
        SqlType.INTERVAL
    };

    private static final List<List<Object>> EXTREMES = List.of(
            List.of(
                    Long.MIN_VALUE,
                    false,
                    -32768L,
                    (long) Integer.MIN_VALUE,
                    new BigDecimal("-99.99"),
                    new BigDecimal("-" + "9".repeat(18)),
                    new BigDecimal("-" + "9".repeat(28) + "." + "9".repeat(10)),
                    Float.NEGATIVE_INFINITY,
                    Double.MIN_VALUE,
                    "",
                    ByteString.EMPTY,
                    new UUID(0, 0),
                    LocalDate.of(1, 1, 1),
                    LocalTime.MIDNIGHT,
                    LocalDateTime.of(1, 1, 1, 0, 0),
                    Instant.parse("1969-12-31T23:59:59.999999Z"),
                    new Interval(-14, -3, -1)),
            List.of(
                    Long.MAX_VALUE,
                    true,
                    32767L,
                    (long) Integer.MAX_VALUE,
                    new BigDecimal("99.99"),
                    new BigDecimal("9".repeat(18)),
                    new BigDecimal("9".repeat(28) + "." + "9".repeat(10)),
                    Float.NaN,
                    Double.MAX_VALUE,
                    "😀 ".repeat(2_000_000),
                    ByteString.copyFrom(new byte[] {0, -1}),
                    new UUID(-1, -1),
                    LocalDate.of(9999, 12, 31),
                    LocalTime.of(23, 59, 59, 999_999_000),
                    LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000),
                    Instant.parse("9999-12-31T23:59:59.999999Z"),
                    new Interval(14, 400, 86_400_000_001L)),
            Arrays.asList(Arrays.copyOf(new Object[] {0L}, TYPES.length)));

    private Sites sites;

    @BeforeEach
    void start(@TempDir Path folder) {
        sites = new Sites(folder);
    }

    @AfterEach
    void stop() {
        sites.close();
    }

    @Test
    void everyTypeSurvivesTheImageAndAKeyLookup() {
        TableDefinition table = sites.create(TYPES);
        sites.insert(table, EXTREMES);
        sites.outgrowDirectScans(table);
        Scan.Lookup keys = new Scan.Lookup(
                100, EXTREMES.stream().map(row -> row.subList(0, 1)).toList());

        assertThat(sites.run(Sites.scan(table, Optional.empty()), sites.now()).equals(EXTREMES))
                .isTrue();
        assertThat(sites.run(Sites.scan(table, Optional.of(keys)), sites.now()).equals(EXTREMES))
                .isTrue();
    }

    @Test
    void aRouteGetsJustTheRowsThatStorageWouldPlaceInItsRange() {
        TableDefinition table = sites.create(TYPES);
        sites.insert(table, EXTREMES);
        Scan scan = Sites.scan(table, Optional.empty());

        for (int column = 0; column < TYPES.length; column++) {
            int key = column;
            long hash = PartitionHash.of(EXTREMES.get(column % 2).get(key));
            HashRange range = new HashRange(hash, hash + 1);
            List<List<Object>> rows = sites.start(routed(scan, OptionalInt.of(key), range), sites.now())
                    .await();
            assertThat(rows.equals(List.of(EXTREMES.get(column % 2))))
                    .as("routed by %s", TYPES[key])
                    .isTrue();
        }
    }

    @Test
    void manyBatchesArriveWhole() {
        TableDefinition table = sites.create(SqlType.BIGINT, SqlType.TEXT);
        List<List<Object>> rows = LongStream.range(0, 70_000)
                .mapToObj(id -> Arrays.<Object>asList(id, id % 7 == 0 ? null : "row " + id))
                .toList();
        sites.insert(table, rows);
        HashRange half = HashRange.split(2).get(1);

        assertThat(sites.start(routed(Sites.scan(table, Optional.empty()), OptionalInt.of(0), half), sites.now())
                        .await())
                .isEqualTo(rows.stream()
                        .filter(row -> half.contains(PartitionHash.of(row.get(0))))
                        .toList());
    }

    @Test
    void rowsArriveWholeOverALinkThatWasFoundSlow() {
        Throughputs links = sites.site(TWO).manager().throughputs();
        for (int transfer = 0; transfer < 3; transfer++) {
            links.record(ONE, 1000, Duration.ofSeconds(1));
        }
        manyBatchesArriveWhole();
        assertThat(links.bytesPerSecond(ONE))
                .as("compressed rows measure nothing")
                .isEqualTo(1000);
    }

    @Test
    void cancellingStopsAProducerAndItsConsumer() {
        Sites.Running query =
                sites.start(routed(endless(Literal.TRUE), OptionalInt.empty(), HashRange.ALL), sites.now());
        Sites.await("batches flow", () -> !sites.site(TWO).manager().isIdle());

        query.cancel();

        Sites.await(
                "both stop",
                () -> sites.site(ONE).manager().isIdle()
                        && sites.site(TWO).manager().isIdle());
        assertThat(query.rows().isDone() && !query.rows().isCompletedExceptionally())
                .isFalse();
    }

    @Test
    void aQueryThatHasBegunToStreamCanStillBeInterrupted(@TempDir Path folder) {
        try (BufferAllocator memory = new RootAllocator();
                Engine engine = Engine.open(folder, Memory.usual(), memory);
                Workspace workspace = engine.workspace()) {
            String firstRowsThenNone = "SELECT i FROM range(1000000000000000) r(i) WHERE i < 3000000 OR hash(i) = 0";
            assertThatThrownBy(() -> workspace.query(firstRowsThenNone, 32_768, workspace::interrupt, Batch::close))
                    .hasMessageContaining("canceling statement");
        }
    }

    @Test
    void aProducersFailureIsTheQuerysFailure() {
        Expression oneOverZero = new Call(
                ScalarFunction.DIVIDE,
                SqlType.BIGINT,
                NUMBER,
                new Call(ScalarFunction.SUBTRACT, SqlType.BIGINT, NUMBER, new Literal(SqlType.BIGINT, 500_000L)));
        Operator failing =
                endless(new Call(ScalarFunction.EQUAL, SqlType.BOOLEAN, oneOverZero, new Literal(SqlType.BIGINT, 0L)));

        assertThatThrownBy(sites.start(routed(failing, OptionalInt.empty(), HashRange.ALL), sites.now())::await)
                .hasMessage("division by zero");
    }

    @Test
    @Timeout(60)
    void aJavaErrorInATaskFailsTheQuery() {
        Sites.Running query =
                sites.start(Map.of(Sites.only(endless(new Literal(SqlType.BOOLEAN, true))), ONE), sites.now(), () -> {
                    throw new NoClassDefFoundError("Missing");
                });

        assertThatThrownBy(query::await).hasMessageContaining("NoClassDefFoundError: Missing");
    }

    private static final Column NUMBER = new Column(1, "n", SqlType.BIGINT);

    private static Operator endless(Expression condition) {
        List<Expression> bounds = Stream.of(1L, 1L << 50, 1L)
                .<Expression>map(bound -> new Literal(SqlType.BIGINT, bound))
                .toList();
        return new Filter(new Series(NUMBER, bounds), condition);
    }

    /** Site 1 sends a range of a plan's rows to site 2, which lands them and gives them back. */
    private static Map<Task, SiteId> routed(Operator plan, OptionalInt key, HashRange range) {
        TaskId producer = new TaskId(1);
        TaskId consumer = new TaskId(2);
        Operator landed = new Filter(
                new Receive(
                        1, plan.columns(), 1, Collections.nCopies(plan.columns().size(), 1.0)),
                Literal.TRUE);
        return Map.of(
                new Task(
                                producer,
                                1,
                                plan,
                                List.of(),
                                new Task.Output(1, key, List.of(new Task.Route(consumer, range))),
                                Optional.of(ONE),
                                Eligibility.PLAIN),
                        ONE,
                new Task(
                                consumer,
                                2,
                                landed,
                                List.of(new Task.Input(1, List.of(producer))),
                                new Task.Output(2, OptionalInt.empty(), List.of()),
                                Optional.empty(),
                                Eligibility.PLAIN),
                        TWO);
    }
}
