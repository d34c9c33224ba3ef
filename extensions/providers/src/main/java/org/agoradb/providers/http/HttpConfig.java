package org.agoradb.providers.http;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agoradb.core.config.Section;
import org.agoradb.providers.SourceConfig;
import org.agoradb.sitemanager.source.Source;

/**
 * A source of the kind {@code http}.
 *
 * @param base every call is to this address or beneath it
 * @param secretHeaders by a header's name, the variable of the environment that has its value
 * @param timeout for one answer, and the longest pause that the service may ask for
 */
public record HttpConfig(
        URI base,
        Map<String, String> headers,
        Map<String, String> secretHeaders,
        int connections,
        Duration timeout,
        int retries,
        Map<String, Endpoint> tables)
        implements SourceConfig.Opener {
    public static final List<String> KEYS =
            List.of("url", "headers", "headers_env", "connections", "timeout", "retries", "tables");

    private static final int USUAL_CONNECTIONS = 4;
    private static final int MOST_CONNECTIONS = 64;
    private static final int USUAL_RETRIES = 3;
    private static final int MOST_RETRIES = 10;
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

    public static HttpConfig parse(Section section) {
        URI base = base(section);
        List<String> names = section.keysOf("tables");
        Section tables = section.section("tables", names.toArray(String[]::new))
                .filter(present -> !names.isEmpty())
                .orElseThrow(
                        () -> section.mistake("tables", "an http source needs a section [sources.NAME.tables.TABLE]"));
        return new HttpConfig(
                base,
                headers(section, "headers"),
                headers(section, "headers_env"),
                section.whole("connections", 1, MOST_CONNECTIONS).orElse(USUAL_CONNECTIONS),
                SourceConfig.timeout(section, USUAL_TIMEOUT),
                section.whole("retries", 0, MOST_RETRIES).orElse(USUAL_RETRIES),
                Maps.toMap(names, name -> Endpoint.parse(tables, name)));
    }

    private static URI base(Section section) {
        try {
            URI url = new URI(CharMatcher.is('/')
                    .trimTrailingFrom(section.requiredText("url").strip()));
            if (String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getHost() != null
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url.normalize();
            }
        } catch (URISyntaxException e) {
            // The same advice serves.
        }
        throw section.mistake("url", "'url' must be like https://example.org/api, with no user or query");
    }

    private static Map<String, String> headers(Section section, String key) {
        Map<String, String> headers = new TreeMap<>();
        section.entries(key).forEach((name, value) -> {
            try {
                HttpRequest.newBuilder().header(name, (String) value);
                headers.put(name, (String) value);
            } catch (ClassCastException | IllegalArgumentException e) {
                throw section.mistake(
                        key, "'" + name + "' is not a header that can be set, or its value is not one line of text");
            }
        });
        return headers;
    }

    /** Whether an address is the base or beneath it, however the service may read dots and slashes. */
    boolean covers(URI address) {
        String path = Strings.nullToEmpty(address.getPath());
        return Ascii.equalsIgnoreCase(
                        base.getScheme() + "://" + base.getRawAuthority(),
                        address.getScheme() + "://" + address.getRawAuthority())
                && (path + "/").startsWith(base.getPath() + "/")
                && Splitter.on(CharMatcher.anyOf("/\\;"))
                        .splitToStream(path)
                        .noneMatch(step -> step.equals("..") || step.equals("."));
    }

    @Override
    public Source open(String name) {
        return new WebSource(name, this);
    }

    /** Its paths and headers may hold keys. */
    @Override
    public String toString() {
        return "an HTTP source";
    }
}
