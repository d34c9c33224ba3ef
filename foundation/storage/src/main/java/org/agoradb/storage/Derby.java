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
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.agoradb.core.error.Problem;

/** One embedded Derby database and its connections. */
final class Derby implements AutoCloseable {
    private static final int IDLE_CONNECTIONS = 16;
    private static final String SHUT_DOWN = "08006";

    /** Derby takes these only from system properties. One that the operator has set is left alone. */
    private static final Map<String, String> SETTINGS = Map.of(
            "derby.storage.pageSize", "8192",
            "derby.storage.pageCacheSize", "6000",
            "derby.storage.logBufferSize", "262144",
            "derby.storage.logSwitchInterval", "16000000",
            "derby.storage.checkpointInterval", "128000000",
            // Every statement names its index, so Derby's optimizer needs no statistics.
            "derby.storage.indexStats.auto", "false",
            "derby.language.stalePlanCheckInterval", "1000000000",
            "derby.language.statementCacheSize", "1000",
            // A table lock would stop readers. Batches are bounded, and so are their row locks.
            "derby.locks.escalationThreshold", "1000000000",
            "derby.stream.error.method", "java.io.OutputStream.nullOutputStream");

    interface Call<T> {
        T in(Sql sql) throws SQLException;
    }

    interface Action {
        void in(Sql sql) throws SQLException;
    }

    private final String url;
    private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(IDLE_CONNECTIONS);
    private volatile boolean closed;

    private Derby(Path home) {
        this.url = "jdbc:derby:" + home.toAbsolutePath();
    }

    /** Opens the database at {@code home}, first creating it with these statements if there is none. */
    static Derby open(Path home, List<String> schema) {
        if (home.toAbsolutePath().toString().contains(";")) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(home.getParent(), "its path contains ';'");
        }
        SETTINGS.forEach(System.getProperties()::putIfAbsent);
        try {
            if (Files.notExists(home)) {
                create(home, schema);
            }
            Derby derby = new Derby(home);
            derby.idle.add(derby.connect());
            return derby;
        } catch (IOException | SQLException e) {
            throw Problem.DATA_FOLDER_UNUSABLE.with(home.getParent(), Throwables.getRootCause(e));
        }
    }

    /** Builds it aside, so that a crash cannot leave half a database in place. */
    private static void create(Path home, List<String> schema) throws IOException, SQLException {
        Path draft = home.resolveSibling(home.getFileName() + ".new");
        if (Files.exists(draft)) {
            MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        try (Derby derby = new Derby(draft)) {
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
            Connection pooled = idle.poll();
            Connection connection = pooled == null ? connect() : pooled;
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

    private Connection connect() throws SQLException {
        if (closed) {
            throw new SQLException("the site is shutting down");
        }
        Connection connection = DriverManager.getConnection(url);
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
        try {
            DriverManager.getConnection(url + ";shutdown=true").close();
        } catch (SQLException e) {
            if (!SHUT_DOWN.equals(e.getSQLState())) {
                throw Problem.STORAGE_FAILED.with(e.getMessage()).causedBy(e);
            }
        }
    }
}
