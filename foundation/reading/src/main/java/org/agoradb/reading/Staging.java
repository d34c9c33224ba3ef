package org.agoradb.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * A temporary folder with a copy of each input, unzipped and in UTF-8, and a DuckDB to read them. A copy can be read
 * twice though it came from a pipe, cannot change meanwhile, and has a name that DuckDB cannot take for a pattern or URL.
 */
public final class Staging implements AutoCloseable {
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final byte[] PARQUET = "PAR1".getBytes(UTF_8);
    private static final byte[] ZIP = {'P', 'K', 3, 4};
    private static final Pattern OPENS_JSON = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]");
    private static final Pattern TEXT_NAME = Pattern.compile("(?is).*\\.(csv|tsv|txt)(\\.gz)?");
    private static final int BUFFER = 1 << 16;

    /** Stands for bytes that the encoding does not have: half of a surrogate pair, which no decoded text holds alone. */
    private static final char UNDECODED = '\uDC00';

    /** @param format absent for text whose separator is still to be found */
    record Copy(String name, Path path, ReadOptions.@Nullable FileFormat format, Room room) {
        String literal() {
            return "'" + path.toString().replaceAll("[*?\\[]", "[$0]").replace("'", "''") + "'";
        }
    }

    private final ReadOptions options;
    private final Room room;
    private final Connection duck;
    private final Path folder;

    public Staging(ReadOptions options, Room room) throws IOException, SQLException {
        this.room = room;
        folder = Files.createTempDirectory(room.folder(), "agora-load-").toAbsolutePath();
        this.options = options;
        Properties settings = new Properties();
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("temp_directory", "");
        settings.setProperty("threads", "1");

        duck = DriverManager.getConnection("jdbc:duckdb:", settings);
        try (Statement statement = duck.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            statement.execute("SET enable_external_file_cache = false");
        }
    }

    /** Reads all the input before it returns. */
    public Source open(String name, InputStream input, Target table, Notes notes) throws IOException, SQLException {
        Copy file = copy(name, input);
        if (file.format() == ReadOptions.FileFormat.PARQUET) {
            return new ParquetSource(duck, file);
        }
        return file.format() == ReadOptions.FileFormat.JSON
                ? new JsonSource(file, options)
                : new DelimitedSource(duck, file, options, table, notes);
    }

    /** Present if the file is plain Parquet, which can be read in part and so is not copied. It must not change meanwhile. */
    public Optional<Source> openInPlace(String name, Path file) throws IOException {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file))) {
            if (!opensWith(bytes, PARQUET) || format(name, bytes) != ReadOptions.FileFormat.PARQUET) {
                return Optional.empty();
            }
        }
        Path link = Files.createSymbolicLink(folder.resolve(UUID.randomUUID().toString()), file);
        return Optional.of(new ParquetSource(duck, new Copy(name, link, ReadOptions.FileFormat.PARQUET, room)));
    }

    /** Removes the copies at once, for a process that is ending. Any thread may call it. */
    public void discard() throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    Connection duck() {
        return duck;
    }

    Copy copy(String name, InputStream input) throws IOException {
        Path path = Files.createTempFile(folder, "input", "");

        try {
            InputStream bytes = new BufferedInputStream(input, BUFFER);
            if (opensWith(bytes, GZIP)) {
                bytes = new BufferedInputStream(new GZIPInputStream(expectingMore(bytes), BUFFER), BUFFER);
            }
            ReadOptions.FileFormat format = format(name, bytes);
            if (opensWith(bytes, ZIP)) {
                throw Problem.BAD_FILE
                        .with(name + " is a workbook or a zip archive")
                        .hint("Save it as CSV, or unpack it.");
            } else if (format == ReadOptions.FileFormat.PARQUET) {
                MoreFiles.asByteSink(path).writeFrom(bytes);
            } else {
                decode(name, bytes, path);
            }
            if (Files.size(path) == 0) {
                throw Problem.BAD_FILE.with(name + " is empty");
            }
            return new Copy(name, path, format == null && opensJson(path) ? ReadOptions.FileFormat.JSON : format, room);
        } catch (ZipException | EOFException e) {
            throw Problem.BAD_FILE.with(name + " is gzipped, but damaged or cut short");
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        try (duck) {
            discard();
        }
    }

    private void decode(String name, InputStream bytes, Path path) throws IOException {
        Reader text = new InputStreamReader(
                bytes,
                options.encoding()
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODED)));
        try (Writer out = Files.newBufferedWriter(path)) {
            char[] buffer = new char[BUFFER];
            long line = 1;
            char previous = 0;
            for (int count = text.read(buffer); count > 0; count = text.read(buffer)) {
                int start = previous == 0 && buffer[0] == '\uFEFF' ? 1 : 0;
                for (int i = 0; i < count; previous = buffer[i++]) {
                    if (buffer[i] == UNDECODED && !Character.isHighSurrogate(previous)) {
                        throw Problem.BAD_FILE
                                .with(name + ", line " + line + ": the text is not " + options.encoding())
                                .hint("Name its encoding, as in --encoding windows-1252 or --encoding UTF-16.");
                    } else if (buffer[i] == 0) {
                        throw Problem.BAD_FILE
                                .with(name + ", line " + line + ": text cannot hold the character U+0000")
                                .hint("If the file is UTF-16, set --encoding UTF-16LE.");
                    } else if (buffer[i] == '\r' || (buffer[i] == '\n' && previous != '\r')) {
                        line++;
                    }
                }
                out.write(buffer, start, count - start);
            }
        }
    }

    private ReadOptions.@Nullable FileFormat format(String name, InputStream bytes) throws IOException {
        if (options.format() != null) {
            return options.format();
        }
        return opensWith(bytes, PARQUET) && !TEXT_NAME.matcher(name).matches()
                ? ReadOptions.FileFormat.PARQUET
                : byExtension(name);
    }

    private static ReadOptions.@Nullable FileFormat byExtension(String name) {
        return switch (Ascii.toLowerCase(name).replaceFirst("\\.gz$", "").replaceFirst("(?s).*\\.(?!\\d+$)", "")) {
            case "json", "jsonl", "ndjson" -> ReadOptions.FileFormat.JSON;
            case "parquet" -> ReadOptions.FileFormat.PARQUET;
            default -> name.matches("(?is).*\\.tbl(\\.\\d+)?(\\.gz)?") ? ReadOptions.FileFormat.TBL : null;
        };
    }

    /** GZIPInputStream ends at the first member after which no byte is ready, and a pipe may only be slow. */
    private static InputStream expectingMore(InputStream bytes) {
        return new FilterInputStream(bytes) {
            @Override
            public int available() {
                return 1;
            }
        };
    }

    private static boolean opensJson(Path path) throws IOException {
        try (InputStream bytes = Files.newInputStream(path)) {
            return OPENS_JSON.matcher(new String(bytes.readNBytes(1024), UTF_8)).lookingAt();
        }
    }

    private static boolean opensWith(InputStream bytes, byte[] signature) throws IOException {
        bytes.mark(signature.length);
        byte[] first = bytes.readNBytes(signature.length);
        bytes.reset();
        return Arrays.equals(first, signature);
    }
}
