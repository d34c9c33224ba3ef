package org.agoradb.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects to URLs such as {@code jdbc:agora://a:7401,b:7401/schema?budget=10@1s}. */
public final class AgoraDriver implements Driver {
    static final int MAJOR_VERSION = 0;
    static final int MINOR_VERSION = 1;

    static {
        try {
            DriverManager.registerDriver(new AgoraDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        return new AgoraConnection(Url.parse(url, properties == null ? new Properties() : properties));
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith("jdbc:agora:");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return Stream.of(
                        Map.entry("user", "The user's name."),
                        Map.entry("password", "Sent only over TLS."),
                        Map.entry(
                                Url.AUTHORITY,
                                "A PEM file of the authorities that may vouch for the site. It turns TLS on."),
                        Map.entry(Url.CERTIFICATE, "A PEM file with the user's certificate."),
                        Map.entry(Url.KEY, "A PEM file with that certificate's key."),
                        Map.entry("budget", "What an answer is worth by its delay, such as 10@1s, 2@30s."))
                .map(option -> {
                    DriverPropertyInfo info = new DriverPropertyInfo(option.getKey(), null);
                    info.description = option.getValue();
                    return info;
                })
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return MAJOR_VERSION;
    }

    @Override
    public int getMinorVersion() {
        return MINOR_VERSION;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw Errors.unsupported("a parent logger");
    }
}
