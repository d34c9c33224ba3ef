package org.agoradb.sitemanager.engine;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.Problem;
import org.agoradb.sitemanager.emit.DuckFunctions;
import org.agoradb.sitemanager.emit.RoutineBridge;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One DuckDB database on disk, locked down so that no query can reach a file or change a setting. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** Each of DuckDB's threads keeps buffers that cannot be spilled, so a small site uses fewer than it has cores. */
    private static final long BYTES_PER_THREAD = 128 << 20;

    private final Path folder;
    private final Memory limits;
    private final DuckDBConnection database;
    private final BufferAllocator memory;
    private final RoutineBridge routines;

    private Engine(Path folder, Memory limits, BufferAllocator memory) throws IOException, SQLException {
        this.folder = Files.createDirectories(folder);
        Path own = Files.createDirectories(generation(folder));
        this.limits = limits;
        this.memory = memory;
        Properties settings = new Properties();
        settings.setProperty("jdbc_stream_results", "true");

        settings.setProperty("memory_limit", limits.engine() + "B");
        long threads = Math.min(Runtime.getRuntime().availableProcessors(), limits.engine() / BYTES_PER_THREAD);
        settings.setProperty("threads", Long.toString(Math.max(1, threads)));

        settings.setProperty("max_expression_depth", "4000");
        // Otherwise the root or the logarithm of a negative number is NaN, not an error.
        settings.setProperty("ieee_floating_point_ops", "false");
        // That one computes a correlated subquery for rows that no outer row matches, where it may fail.
        settings.setProperty("disabled_optimizers", "deliminator");
        settings.setProperty("autoinstall_known_extensions", "false");
        this.database = DriverManager.getConnection(
                        "jdbc:duckdb:" + own.toAbsolutePath().resolve("images.duckdb"), settings)
                .unwrap(DuckDBConnection.class);
        this.routines = new RoutineBridge(database);
        try (Statement statement = database.createStatement()) {
            DuckFunctions.register(database);
            statement.execute("SET enable_external_access = false; SET lock_configuration = true");
        } catch (SQLException e) {
            database.close();
            throw e;
        }
    }

    /** A task may still have a discarded database open, so its successor gets a folder of another name. */
    private static Path generation(Path folder) throws IOException {
        try (Stream<Path> existing = Files.list(folder)) {
            return existing.filter(Files::isDirectory)
                    .findFirst()
                    .orElse(folder.resolve(UUID.randomUUID().toString()));
        }
    }

    /** Opens the database in a folder, or an empty one if that cannot be read. */
    public static Engine open(Path folder, Memory limits, BufferAllocator memory) {
        try {
            return new Engine(folder, limits, memory);
        } catch (IOException | SQLException e) {
            LOG.warn("The images in {} cannot be opened, and will be rebuilt: {}", folder, e.getMessage());
            return empty(folder, limits, memory);
        }
    }

    /** Throws this database away and gives an empty one in its place. */
    public Engine startOver() {
        close();
        return empty(folder, limits, memory);
    }

    private static Engine empty(Path folder, Memory limits, BufferAllocator memory) {
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            return new Engine(folder, limits, memory);
        } catch (IOException | SQLException e) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(folder, e.getMessage()).causedBy(e);
        }
    }

    RoutineBridge routines() {
        return routines;
    }

    public Workspace workspace() {
        try {
            return new Workspace(this, database.duplicate(), memory);
        } catch (SQLException e) {
            throw Workspace.translate(e);
        }
    }

    @Override
    public void close() {
        UnpackedLibrary.remove();
        try {
            database.close();
        } catch (SQLException e) {
            throw Workspace.translate(e);
        }
    }
}
