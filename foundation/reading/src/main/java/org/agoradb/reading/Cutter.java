package org.agoradb.reading;

import static java.util.stream.Collectors.joining;

import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB's reader of delimited text, started afresh for each stretch of a file. Only its sequential mode takes ragged rows
 * with line ends in quotes, and that mode holds on to every byte that it has read.
 */
final class Cutter implements AutoCloseable {

    private final Staging.Copy file;
    private final long stretch;
    private final String arguments;
    private final Statement statement;
    private @Nullable ResultSet records;
    private long stretchEnd;

    Cutter(Connection duck, Staging.Copy file, Records.Dialect dialect, int width) throws SQLException {
        this.file = file;
        this.stretch = file.room().stretch();
        // With two columns or more, DuckDB passes over empty lines.
        String columns = IntStream.range(0, Math.max(2, width))
                .mapToObj(i -> "c" + i + ": 'VARCHAR'")
                .collect(joining(", "));
        String separator = String.valueOf(dialect.separator()).replace("'", "''");
        arguments = """
                auto_detect = false, header = false, columns = {%s}, delim = '%s', quote = '%3$s', escape = '%3$s',
                allow_quoted_nulls = false, null_padding = true, strict_mode = false, parallel = false, compression = 'none',
                hive_partitioning = false, max_line_size = %4$s, buffer_size = %4$s""".formatted(
                columns, separator, dialect.quoted() ? "\"" : "", file.room().longestRecord());
        statement = duck.createStatement();
    }

    /**
     * A result that stands at the next record, or null if DuckDB has no more.
     *
     * @param offset the byte at which that record starts
     */
    @Nullable
    ResultSet next(long offset) throws IOException, SQLException {
        if (records == null || offset >= stretchEnd) {
            Staging.Copy part = file;
            if (records != null) {
                records.close();
                part = partFrom(offset);
            }
            records = statement.executeQuery("FROM read_csv(" + part.literal() + ", " + arguments + ")");
            stretchEnd = offset + stretch;
        }
        return records.next() ? records : null;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    /** A stretch, and enough after it to finish its last record. */
    private Staging.Copy partFrom(long offset) throws IOException {
        Path path = file.path().resolveSibling("part");

        // From the line end before it, lest its first character be taken for a byte order mark.
        try (InputStream rest = MoreFiles.asByteSource(file.path())
                        .slice(offset - 1, Long.MAX_VALUE)
                        .openBufferedStream();
                OutputStream part = Files.newOutputStream(path)) {
            ByteStreams.copy(ByteStreams.limit(rest, stretch + file.room().longestRecord()), part);
            // The rest of a character that was cut.
            for (int next = rest.read(); (next & 0xC0) == 0x80; next = rest.read()) {
                part.write(next);
            }
        }
        return new Staging.Copy(file.name(), path, file.format(), file.room());
    }
}
