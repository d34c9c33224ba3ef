package org.agoradb.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetSourceTest {
    private static final int ROWS = 400_000;
    private static final ReadOptions USUAL = new ReadOptions(
            null, UTF_8, null, false, null, false, null, null, null, List.of(), false, null, null, false, false);

    @TempDir
    Path folder;

    @Test
    void aFileThatIsLargerThanMemoryIsReadOnlyInSmallRowGroups() throws Exception {
        assertThat(readInGroupsOf(ROWS / 20)).isEqualTo(ROWS);
        assertThatThrownBy(() -> readInGroupsOf(ROWS))
                .hasMessageContainingAll("t.parquet, row 1", "does not fit in memory");
    }

    private long readInGroupsOf(int rows) throws IOException, SQLException {
        Path file = folder.resolve("t.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (SELECT sha256(n::text) FROM range(%d) r(n)) TO '%s' (ROW_GROUP_SIZE %d)"
                    .formatted(ROWS, file, rows));
        }
        LongAdder read = new LongAdder();
        try (Staging staging = new Staging(USUAL, new Room(folder, 16 << 20, 1 << 20))) {
            staging.openInPlace("t.parquet", file).orElseThrow().scan(row -> read.increment());
        }
        return read.sum();
    }
}
