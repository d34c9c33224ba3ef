package org.agoradb.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.IntFunction;

/** A running federation of three sites that a benchmark has to itself. Sites are numbered from 1. */
public interface Testbed {
    int SITES = 3;

    /** How long a site may take to notice a new pricing file. */
    Duration REREAD_WITHIN = Duration.ofSeconds(2);

    String url(int site);

    /** Replaces a site's {@code pricing.toml}. */
    void price(int site, String toml) throws IOException;

    /** Sets every site's prices, and waits until they are in force. */
    default void price(IntFunction<String> toml) throws IOException, InterruptedException {
        for (int site = 1; site <= SITES; site++) {
            price(site, toml.apply(site));
        }
        Thread.sleep(REREAD_WITHIN.toMillis());
    }

    /** {@code settings} are those of a URL, such as {@code user=ada&budget=1@1s}. */
    default Connection connect(int site, String settings) throws SQLException {
        return DriverManager.getConnection(url(site) + (settings.isEmpty() ? "" : "?" + settings));
    }
}
