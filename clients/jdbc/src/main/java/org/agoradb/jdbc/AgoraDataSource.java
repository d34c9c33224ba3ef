package org.agoradb.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A bean for containers and pools. Its URL takes all the options that {@link AgoraDriver}'s does. */
public final class AgoraDataSource extends Resource implements DataSource {
    private String url = "jdbc:agora://127.0.0.1:7401";
    private @Nullable String user;
    private @Nullable String password;
    private int loginSeconds;
    private @Nullable PrintWriter log;

    public String getUrl() {
        return url;
    }

    public void setUrl(String url) {
        this.url = url;
    }

    public @Nullable String getUser() {
        return user;
    }

    public void setUser(@Nullable String user) {
        this.user = user;
    }

    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(user, password);
    }

    @Override
    public Connection getConnection(@Nullable String name, @Nullable String secret) throws SQLException {
        Properties properties = new Properties();
        Optional.ofNullable(name).ifPresent(given -> properties.setProperty("user", given));
        Optional.ofNullable(secret).ifPresent(given -> properties.setProperty("password", given));
        return new AgoraConnection(Url.parse(url, properties).waiting(loginSeconds));
    }

    @Override
    public int getLoginTimeout() {
        return loginSeconds;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginSeconds = seconds;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return log;
    }

    /** The driver writes nothing to it. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        log = writer;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw Errors.unsupported("a parent logger");
    }
}
