package org.agoradb.providers.sql;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.agoradb.core.config.Section;
import org.agoradb.providers.SourceConfig;
import org.agoradb.sitemanager.source.Source;

/**
 * A source of the kind {@code jdbc}.
 *
 * @param connections the most that the site has open to it
 * @param timeout for how long it may give no row
 */
public record JdbcConfig(
        String url, Optional<String> user, Optional<String> passwordVariable, int connections, Duration timeout)
        implements SourceConfig.Opener {
    public static final List<String> KEYS = List.of("url", "user", "password_env", "connections", "timeout");

    private static final int USUAL_CONNECTIONS = 4;
    private static final int MOST_CONNECTIONS = 256;
    private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(5);
    private static final Pattern MISPLACED_PASSWORD = Pattern.compile("(?i)[^?]*(?:@|password=)");
    private static final Map<String, Dialect> DIALECTS =
            Map.of("jdbc:postgresql:", new Postgresql(), "jdbc:mariadb:", new Mariadb(), "jdbc:trino:", new Trino());

    public static JdbcConfig parse(Section section) {
        String url = section.requiredText("url").strip();
        if (dialectOf(url).isEmpty()) {
            throw section.mistake(
                    "url", "'url' must begin with one of " + String.join(" ", new TreeSet<>(DIALECTS.keySet())));
        }
        // A driver would take it for part of a host's or a database's name, and quote that in its errors.
        if (MISPLACED_PASSWORD.matcher(url).lookingAt()) {
            throw section.mistake(
                    "url",
                    "'url' cannot have a user or password before its '?': give them in 'user' and 'password_env'");
        }
        return new JdbcConfig(
                url,
                section.text("user"),
                section.text("password_env"),
                section.whole("connections", 1, MOST_CONNECTIONS).orElse(USUAL_CONNECTIONS),
                SourceConfig.timeout(section, USUAL_TIMEOUT));
    }

    @Override
    public Source open(String name) {
        Dialect dialect = dialectOf(url).orElseThrow();
        return new SqlSource(name, dialect, new Connections(name, this, dialect));
    }

    private static Optional<Dialect> dialectOf(String url) {
        return DIALECTS.entrySet().stream()
                .filter(entry -> url.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The URL may hold a password. */
    @Override
    public String toString() {
        return "a JDBC source";
    }
}
