package org.agoradb.sitemanager;

import static java.util.stream.Collectors.joining;
import static org.agoradb.sitemanager.Sites.ONE;
import static org.agoradb.sitemanager.Sites.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.transactions.Answers;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transaction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTest {
    private static final List<List<Object>> ROWS = List.of(List.of(1L, "a"), List.of(2L, "b"));

    @TempDir
    Path folder;

    private Sites sites;
    private TableDefinition table;
    private Scan scan;

    @BeforeEach
    void start() {
        sites = new Sites(folder);
        table = sites.create(SqlType.BIGINT, SqlType.TEXT);
        scan = Sites.scan(table, Optional.empty());
        sites.insert(table, ROWS);
        sites.outgrowDirectScans(table);
    }

    @AfterEach
    void stop() {
        sites.close();
    }

    @Test
    void oneImageServesOldAndNewSnapshots() {
        Snapshot before = sites.now();
        sites.commit(Map.of(ONE, Sites.edit(table, List.of(firstRowId()), List.of(List.of(1L, "c")))));

        assertThat(sites.run(scan, sites.now())).containsExactly(List.of(2L, "b"), List.of(1L, "c"));
        assertThat(sites.run(scan, before)).isEqualTo(ROWS);
    }

    @Test
    void aTransactionsOwnWritesAreLaidOverTheImage() {
        try (Transaction transaction = sites.site(TWO).transactions().begin()) {
            Answers.await(transaction.send(ONE, Sites.edit(table, List.of(firstRowId()), List.of(List.of(3L, "c")))));

            assertThat(sites.run(scan, transaction.snapshot(sites.now().at())))
                    .containsExactlyInAnyOrder(List.of(2L, "b"), List.of(3L, "c"));
            assertThat(sites.run(scan, sites.now())).isEqualTo(ROWS);
        }
    }

    @Test
    void aScanPlannedForAnotherVersionIsRefusedAsStale() {
        sites.define(new Definition.AlterTable(table, table, Map.of(), Optional.empty()));

        assertThatThrownBy(() -> sites.run(scan, sites.now()))
                .isInstanceOfSatisfying(
                        AgoraException.class,
                        e -> assertThat(e.is(Problem.STALE)).isTrue());
    }

    @Test
    void statisticsFollowTheRowsUnasked() {
        sites.insert(table, List.of(Arrays.asList(3L, null), List.of(4L, "b")));
        FragmentId fragment = new FragmentId(table.id(), 1);
        FragmentStatistics.ColumnStatistics expected = new FragmentStatistics.ColumnStatistics(2, 1, 0, "a", "b");

        Sites.await("site 2 learns them", () -> {
            sites.site(TWO).catalog().refresh();
            return expected.equals(
                    sites.site(TWO).catalog().of(fragment).columns().get(2));
        });
        assertThat(sites.site(TWO).catalog().of(fragment).rows()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "truncated", "garbled", "partly garbled"})
    void aDamagedImageIsRebuilt(String damage) throws IOException {
        Random random = new Random(1);
        List<List<Object>> more = LongStream.range(10, 20_000)
                .mapToObj(id -> List.<Object>of(
                        id, random.longs(8).mapToObj(Long::toHexString).collect(joining())))
                .toList();
        sites.insert(table, more);
        List<List<Object>> expected = sites.run(scan, sites.now());
        sites.close();

        try (Stream<Path> generations = Files.list(folder.resolve("site1/images"))) {
            damage(generations.findFirst().orElseThrow().resolve("images.duckdb"), damage);
        }
        sites.start();

        assertThat(runAgainIfStale()).hasSize(ROWS.size() + more.size()).isEqualTo(expected);
    }

    @Test
    void aStoppingSiteCatchesUpOnALoadAndAnImageThatLacksRowsIsRebuiltAtItsFirstUse() throws Exception {
        sites.insert(
                table,
                LongStream.range(10, 10_010)
                        .mapToObj(id -> List.<Object>of(id, "v"))
                        .toList());
        sites.close();

        try (Stream<Path> generations = Files.list(folder.resolve("site1/images"));
                Connection images = DriverManager.getConnection(
                        "jdbc:duckdb:" + generations.findFirst().orElseThrow().resolve("images.duckdb"));
                Statement statement = images.createStatement()) {
            String image;
            try (ResultSet progress = statement.executeQuery("SELECT image FROM progress")) {
                assertThat(progress.next()).isTrue();
                image = progress.getString(1);
            }
            assertThat(statement.executeUpdate("DELETE FROM " + image + " WHERE c1 >= 10"))
                    .isEqualTo(10_000);
        }
        sites.start();

        assertThat(sites.run(scan, sites.now())).hasSize(ROWS.size() + 10_000);
    }

    private List<List<Object>> runAgainIfStale() {
        try {
            return sites.run(scan, sites.now());
        } catch (AgoraException e) {
            assertThat(e.sqlState()).as(e.getMessage()).isEqualTo(Problem.STALE.sqlState());
            return sites.run(scan, sites.now());
        }
    }

    private static void damage(Path image, String how) throws IOException {
        if (how.equals("missing")) {
            Files.delete(image);
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(image.toFile(), "rw")) {
            if (how.equals("truncated")) {
                file.setLength(file.length() / 2);
            } else {
                file.seek(how.equals("garbled") ? 0 : file.length() / 2);
                file.write(new byte[20_000]);
            }
        }
    }

    private long firstRowId() {
        Scan ids = new Scan(
                table.id(),
                table.version(),
                table.name(),
                List.of(1),
                List.of(new Column(1, "id", SqlType.BIGINT)),
                List.of(Scan.ROW_ID),
                Optional.empty(),
                Optional.empty());
        return (Long) sites.run(ids, sites.now()).get(0).get(0);
    }
}
