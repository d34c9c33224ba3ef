package org.agoradb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.agoradb.bench.Engine;
import org.agoradb.bench.LoadBenchmark;
import org.agoradb.bench.LookupBenchmark;
import org.agoradb.bench.TpchData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lookup and load benchmarks, on a few rows. */
class BenchmarkTest {
    /** Few scales below 0.01 give partsupp distinct keys. This one does. */
    private static final TpchData LITTLE = new TpchData(0.00291);

    private static Federation federation;

    private final ByteArrayOutputStream report = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(report, true, UTF_8);

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(3);
    }

    @AfterAll
    static void stop() throws Exception {
        federation.awaitIdle();
        federation.close();
    }

    @Test
    void lookupsGoThroughASiteWithoutTheRowsAndBesideAPeer(@TempDir Path folder) throws Exception {
        Engine peer = new Engine("other", () -> DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("peer")));
        var method = new LookupBenchmark.Method(
                EnumSet.allOf(LookupBenchmark.Operation.class), 50, Duration.ZERO, Duration.ofMillis(20), List.of(2));

        assertThat(new LookupBenchmark(method, out)
                        .run(Engine.agora(federation.url(1)), List.of(peer), Optional.empty(), out))
                .isTrue();

        assertThat(report.toString(UTF_8)).containsPattern("update +other").contains("Selects a second");
        try (Client client = federation.connect(1)) {
            assertThat(client.records("SELECT site FROM agora.fragments WHERE table_name = 'bench_item'"))
                    .extracting(fragment -> fragment.get("site"))
                    .containsExactlyInAnyOrder("site2", "site3");
        }
    }

    @Test
    void aLoadPutsTheSameRowsIntoDerbyAndAgora(@TempDir Path folder) throws Exception {
        LoadBenchmark.Result result = LoadBenchmark.intoDerby(LITTLE, folder.resolve("derby"), rows -> {})
                .intoAgora(Engine.agora(federation.url(1)), rows -> {});

        result.sheet().print(out);
        assertThat(result.right()).isTrue();
        assertThat(report.toString(UTF_8)).containsPattern("nation +25 ");
    }
}
