package org.agoradb.daemon;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.agoradb.core.config.Memory;
import org.agoradb.core.config.Section;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
import org.agoradb.daemon.identity.Tls;
import org.agoradb.providers.SourceConfig;
import org.agoradb.providers.functions.FunctionPolicy;
import org.agoradb.security.Safeguards;
import org.agoradb.streams.host.StreamsConfig;
import org.agoradb.yellowpages.PagesConfig;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code site.toml}.
 *
 * @param address where other sites reach this one
 * @param cores how many of the machine's it works for; empty for all
 * @param join any site of the federation; null for the site that founds it
 */
public record SiteConfig(
        SiteId name,
        HostAndPort listen,
        HostAndPort address,
        @Nullable HostAndPort join,
        Optional<Http> http,
        Duration retention,
        Memory memory,
        OptionalInt cores,
        @Nullable Tls tls,
        Safeguards safeguards,
        PagesConfig pages,
        Map<String, SourceConfig> sources,
        FunctionPolicy functions,
        StreamsConfig streams) {
    private static final Duration DEFAULT_RETENTION = Duration.ofMinutes(15);
    private static final int MOST_CORES = 1024;

    private static final Pattern HOST = Pattern.compile("[\\w.:%-]+");

    /** From the options of a command. */
    public static SiteConfig of(String name, String listen, @Nullable String join) {
        HostAndPort served = address(listen, why -> Problem.BAD_CONFIG.with("--listen", why));
        return new SiteConfig(
                name(name, why -> Problem.BAD_CONFIG.with("--name", why)),
                served,
                served,
                join == null ? null : address(join, why -> Problem.BAD_CONFIG.with("--join", why)),
                Http.beside(served),
                DEFAULT_RETENTION,
                Memory.usual(),
                OptionalInt.empty(),
                null,
                Safeguards.USUAL,
                PagesConfig.USUAL,
                Map.of(),
                FunctionPolicy.USUAL,
                StreamsConfig.USUAL);
    }

    /** Paths in the text are relative to the file's folder. */
    static SiteConfig parse(Path file, String text) {
        Section top = Section.parse(
                file.toString(),
                text,
                "name",
                "listen",
                "address",
                "join",
                "http",
                "retention",
                "memory",
                "cores",
                "tls",
                "security",
                "trust",
                "limits",
                "yellow_pages",
                "sources",
                "functions",
                "streams");
        SiteId name = name(top.requiredText("name"), why -> top.mistake("name", why));
        HostAndPort listen = address(top.requiredText("listen"), why -> top.mistake("listen", why));
        Function<String, Optional<HostAndPort>> optional =
                key -> top.text(key).map(value -> address(value, why -> top.mistake(key, why)));
        return new SiteConfig(
                name,
                listen,
                optional.apply("address").orElse(listen),
                optional.apply("join").orElse(null),
                Http.parse(top, listen),
                top.text("retention").map(value -> retention(top, value)).orElse(DEFAULT_RETENTION),
                top.text("memory")
                        .map(value -> Memory.parse(value, why -> top.mistake("memory", why)))
                        .orElseGet(Memory::usual),
                top.whole("cores", 1, MOST_CORES),
                Tls.parse(top, file.resolveSibling("")).orElse(null),
                Safeguards.parse(top, name),
                PagesConfig.in(top),
                SourceConfig.parse(top, file.resolveSibling("")),
                FunctionPolicy.in(top),
                StreamsConfig.in(top, SiteConfig::address));
    }

    public SiteConfig secured(Tls files, Set<SiteId> keepers) {
        return new SiteConfig(
                name,
                listen,
                address,
                join,
                http,
                retention,
                memory,
                cores,
                files,
                safeguards.keptBy(keepers),
                pages,
                sources,
                functions,
                streams);
    }

    public SiteConfig reachedAt(HostAndPort other) {
        return new SiteConfig(
                name,
                listen,
                other,
                join,
                http,
                retention,
                memory,
                cores,
                tls,
                safeguards,
                pages,
                sources,
                functions,
                streams);
    }

    public SiteConfig withCores(int share) {
        return new SiteConfig(
                name,
                listen,
                address,
                join,
                http,
                retention,
                memory,
                OptionalInt.of(share),
                tls,
                safeguards,
                pages,
                sources,
                functions,
                streams);
    }

    /** Where a browser finds the site. */
    public Optional<String> console() {
        return http.map(Http::listen)
                .map(served -> (tls == null ? "http://" : "https://")
                        + (served.getHost().equals(listen.getHost())
                                ? HostAndPort.fromParts(address.getHost(), served.getPort())
                                : served)
                        + "/");
    }

    private static Duration retention(Section top, String text) {
        return Durations.parse(text)
                .filter(duration -> duration.toSeconds() >= 1)
                .orElseThrow(() ->
                        top.mistake("retention", "'" + text + "' is not a duration of a second or more, such as 15m"));
    }

    public static SiteId name(String text, Function<String, AgoraException> mistake) {
        if (!SiteId.isName(text)) {
            throw mistake.apply(
                    "'" + text + "' is not a site's name: a lower-case letter, then up to 62 more, digits or _");
        }
        return new SiteId(text);
    }

    public static HostAndPort address(String text, Function<String, AgoraException> mistake) {
        String expected = "'" + text + "' is not HOST:PORT, such as 127.0.0.1:7401";
        try {
            HostAndPort address = HostAndPort.fromString(text.strip());
            if (address.getPortOrDefault(0) == 0
                    || !HOST.matcher(address.getHost()).matches()) {
                throw mistake.apply(expected);
            }
            return address;
        } catch (IllegalArgumentException e) {
            throw mistake.apply(expected);
        }
    }
}
