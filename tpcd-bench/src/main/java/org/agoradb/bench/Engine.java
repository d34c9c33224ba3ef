package org.agoradb.bench;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** A database under measurement, by the name that it has in a report. */
public record Engine(String name, Connector connector) {
    public interface Connector {
        Connection connect() throws SQLException;
    }

    public static Engine agora(String url) {
        return new Engine("agora", () -> DriverManager.getConnection(url));
    }

    public static Engine peer(String name, Driver driver, String url) {
        return new Engine(name, () -> driver.connect(url, new Properties()));
    }

    public Connection connect() throws SQLException {
        return connector.connect();
    }
}
