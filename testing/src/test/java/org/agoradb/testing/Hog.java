package org.agoradb.testing;

import java.sql.SQLException;

/** A query that looks small and never ends, and so takes up one of a site's places until it is closed. */
final class Hog implements AutoCloseable {
    private final Client client;

    /** Runs at the site that holds a table of one row, whose column {@code k} is 1. */
    Hog(String url, String table) throws SQLException {
        client = Client.of(url);
        client.run("SET protocol = bid");
        var unused = Eventually.started(() -> client.rows("SELECT count(*) FROM " + table
                + ", LATERAL generate_series(k, k * 4000000000000) AS s(n) WHERE n % 7 = k"));
    }

    @Override
    public void close() throws SQLException {
        client.close();
    }
}
