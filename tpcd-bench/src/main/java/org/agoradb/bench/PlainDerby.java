package org.agoradb.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** One embedded Derby with nothing of Agora around it. */
final class PlainDerby implements AutoCloseable {
    private static final String SHUT_DOWN = "08006";

    /** A site's pages, cache and log. On Derby's small defaults, the baseline would be too easy to beat. */
    private static final Map<String, String> SETTINGS = Map.of(
            "derby.storage.pageSize", "8192",
            "derby.storage.pageCacheSize", "6000",
            "derby.storage.logBufferSize", "262144",
            "derby.storage.logSwitchInterval", "16000000",
            "derby.storage.checkpointInterval", "128000000",
            "derby.storage.indexStats.auto", "false",
            "derby.stream.error.method", "java.io.OutputStream.nullOutputStream");

    private final String url;

    PlainDerby(Path folder) {
        SETTINGS.forEach(System.getProperties()::putIfAbsent);
        this.url = "jdbc:derby:" + folder.toAbsolutePath();
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url + ";create=true");
    }

    @Override
    public void close() throws SQLException {
        try {
            DriverManager.getConnection(url + ";shutdown=true").close();
        } catch (SQLException e) {
            if (!SHUT_DOWN.equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
