package org.agoradb.storage;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.agoradb.core.error.Problem;

/** One embedded Derby database and its connections. */
final class Derby implements AutoCloseable {
    private static final int IDLE_CONNECTIONS = 16;
    /** How Derby says that it has shut a database down, or that it was down already. */
    private static final Set<String> SHUT_DOWN = Set.of("08006", "XJ004");

    /** A sixteenth of the heap in pages, which take about twice their size once their rows have been read. */
    private static final long CACHED_PAGES = Runtime.getRuntime().maxMemory() / 16 / 8192;

    /** Derby takes these only from system properties. One that the operator has set is left alone. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("derby.storage.pageSize", "8192"),
            Map.entry("derby.storage.pageCacheSize", Long.toString(Math.min(CACHED_PAGES, 100_000))),
            // A file is synced each time it grows, which by default is every eight pages.
            Map.entry("derby.storage.pagePerAllocate", "64"),
            Map.entry("derby.storage.logBufferSize", "262144"),
            Map.entry("derby.storage.logSwitchInterval", "16000000"),
            Map.entry("derby.storage.checkpointInterval", "128000000"),
            // Every statement names its index, so Derby's optimizer needs no statistics.
            Map.entry("derby.storage.indexStats.auto", "false"),
            Map.entry("derby.language.stalePlanCheckInterval", "1000000000"),
            Map.entry("derby.language.statementCacheSize", "1000"),
            // A table lock would stop readers. Batches are bounded, and so are their row locks.
            Map.entry("derby.locks.escalationThreshold", "1000000000"),
            Map.entry("derby.stream.error.method", "java.io.OutputStream.nullOutputStream"));

    interface Call<T> {
        T in(Sql sql) throws SQLException;
    }

    interface Action {
        void in(Sql sql) throws SQLException;
    }

    private final Disk disk;
    private final String url;
    private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(IDLE_CONNECTIONS);
    private volatile boolean closed;

    private Derby(Path home, Disk disk) {
        this.disk = disk;
        this.url = "jdbc:derby:" + disk.protocol() + ":" + home.toAbsolutePath();
    }

    /** Opens the database at {@code home}, first creating it with these statements if there is none. */
    static Derby open(Path home, Disk disk, List<String> schema) {
        if (home.toAbsolutePath().toString().contains(";")) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(home.getParent(), "its path contains ';'");
        }
        SETTINGS.forEach(System.getProperties()::putIfAbsent);
        try {
            if (Files.notExists(home)) {
                create(home, disk, schema);
            }
            Derby derby = new Derby(home, disk);
            derby.idle.add(derby.connect());
            return derby;
        } catch (IOException | SQLException e) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(home.getParent(), Throwables.getRootCause(e));
        }
    }

    /** Builds it aside, so that a crash cannot leave half a database in place. */
    private static void create(Path home, Disk disk, List<String> schema) throws IOException, SQLException {
        Path draft = home.resolveSibling(home.getFileName() + ".new");
        if (Files.exists(draft)) {
            MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        try (Derby derby = new Derby(draft, disk)) {
            DriverManager.getConnection(derby.url + ";create=true").close();
            derby.run(sql -> {
                for (String statement : schema) {
                    sql.update(statement);
                }
            });
        }
        Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Runs one Derby transaction: on disk if this returns, and undone if it throws. */
    <T> T call(Call<T> call) {
        try {
            Connection connection = borrow();
            try {
                T result = call.in(new Sql(connection));
                connection.commit();
                return result;
            } finally {
                release(connection);
            }
        } catch (SQLException e) {
            throw Problem.STORAGE_FAILED
                    .with(Throwables.getRootCause(e).getMessage())
                    .causedBy(e);
        }
    }

    void run(Action action) {
        call(sql -> {
            action.in(sql);
            return true;
        });
    }

    /** Comes before new rows, so that they never take the last of the disk. */
    void requireRoom() {
        if (!disk.hasRoom().getAsBoolean()) {
            throw Problem.DISK_FULL.with().hint("Free some space at the site, drop a table or move a fragment away.");
        }
    }

    /** Derby shuts a database down when it cannot write its log, and recovers it for the next new connection. */
    private Connection borrow() throws SQLException {
        for (Connection pooled = idle.poll(); pooled != null; pooled = idle.poll()) {
            if (!pooled.isClosed()) {
                return pooled;
            }
        }
        return connect();
    }

    private synchronized Connection connect() throws SQLException {
        if (closed) {
            throw new SQLException("the site is shutting down");
        }
        Connection connection = DriverManager.getConnection(url);
        if (connection.isReadOnly()) {
            // Derby opens a database on a full disk read-only, and would keep it so when there is room again.
            shutDown();
            throw new SQLException("the data folder cannot be written: its disk is full or read-only");
        }
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        return connection;
    }

    private void release(Connection connection) throws SQLException {
        if (!connection.isClosed()) {
            connection.rollback();
            if (!idle.offer(connection)) {
                connection.close();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        idle.clear();
        shutDown();
    }

    private void shutDown() {
        try {
            DriverManager.getConnection(url + ";shutdown=true").close();
        } catch (SQLException e) {
            if (!SHUT_DOWN.contains(e.getSQLState())) {
                throw Problem.STORAGE_FAILED.with(e.getMessage()).causedBy(e);
            }
        }
    }
}
