package org.agoradb.daemon;

import com.google.common.net.HostAndPort;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.agoradb.core.config.Memory;
import org.agoradb.core.config.Section;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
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
        Duration retention,
        Memory memory,
        OptionalInt cores,
        @Nullable Tls tls) {
    private static final Duration DEFAULT_RETENTION = Duration.ofMinutes(15);
    private static final int MOST_CORES = 1024;
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}");
    private static final Pattern HOST = Pattern.compile("[\\w.:%-]+");

    /** From the options of a command. */
    public static SiteConfig of(String name, String listen, @Nullable String join) {
        HostAndPort served = address(listen, why -> Problem.BAD_CONFIG.with("--listen", why));
        return new SiteConfig(
                name(name, why -> Problem.BAD_CONFIG.with("--name", why)),
                served,
                served,
                join == null ? null : address(join, why -> Problem.BAD_CONFIG.with("--join", why)),
                DEFAULT_RETENTION,
                Memory.usual(),
                OptionalInt.empty(),
                null);
    }

    /** Paths in the text are relative to the file's folder. */
    static SiteConfig parse(Path file, String text) {
        Section top = Section.parse(
                file.toString(), text, "name", "listen", "address", "join", "retention", "memory", "cores", "tls");
        HostAndPort listen = address(top.requiredText("listen"), why -> top.mistake("listen", why));
        Function<String, Optional<HostAndPort>> optional =
                key -> top.text(key).map(value -> address(value, why -> top.mistake(key, why)));
        return new SiteConfig(
                name(top.requiredText("name"), why -> top.mistake("name", why)),
                listen,
                optional.apply("address").orElse(listen),
                optional.apply("join").orElse(null),
                top.text("retention").map(value -> retention(top, value)).orElse(DEFAULT_RETENTION),
                top.text("memory")
                        .map(value -> Memory.parse(value, why -> top.mistake("memory", why)))
                        .orElseGet(Memory::usual),
                cores(top),
                top.section("tls", "certificate", "key", "authority")
                        .map(tls -> new Tls(
                                path(file, tls, "certificate"), path(file, tls, "key"), path(file, tls, "authority")))
                        .orElse(null));
    }

    public SiteConfig withTls(Tls files) {
        return new SiteConfig(name, listen, address, join, retention, memory, cores, files);
    }

    public SiteConfig withCores(int share) {
        return new SiteConfig(name, listen, address, join, retention, memory, OptionalInt.of(share), tls);
    }

    String toToml() {
        String off = tls == null ? "# " : "";
        Tls files = tls == null ? new Tls(Path.of("site.pem"), Path.of("site.key"), Path.of("authority.pem")) : tls;
        return """
                # The site's name in SQL. It cannot change once the site is in a federation.
                name = "%s"

                # Where it serves clients and other sites. Anything but loopback needs [tls].
                listen = "%s"

                # Where other sites reach it, if that is not where it listens.
                # address = "db1.example.org:7401"

                # Any site of the federation, needed only for the first start. Without it, this site founds one.
                %s

                # How long changed rows can still be read with FOR SYSTEM_TIME AS OF.
                # retention = "15m"

                # All the memory that its process may take. The default is 4GB, or half of a smaller machine.
                # memory = "4GB"

                # How many of the machine's cores it counts on. The default is all, which suits a site that has them to itself.
                %s

                # Mutual TLS from PEM files, named relative to this folder. The certificate must name the host
                # of the site's address. Every site and client needs a certificate that the authority signed.
                %s[tls]
                %scertificate = "%s"
                %skey = "%s"
                %sauthority = "%s"
                """.formatted(
                        name,
                        listen,
                        join == null ? "# join = \"db2.example.org:7401\"" : "join = \"" + join + "\"",
                        cores.isPresent() ? "cores = " + cores.getAsInt() : "# cores = 4",
                        off,
                        off,
                        files.certificate(),
                        off,
                        files.key(),
                        off,
                        files.authority());
    }

    private static OptionalInt cores(Section top) {
        Optional<Double> cores = top.number("cores");
        if (cores.filter(number -> !(number >= 1 && number <= MOST_CORES && number == Math.rint(number)))
                .isPresent()) {
            throw top.mistake("cores", "'cores' must be a whole number from 1 to " + MOST_CORES);
        }
        return cores.map(number -> OptionalInt.of(number.intValue())).orElse(OptionalInt.empty());
    }

    private static Duration retention(Section top, String text) {
        return Durations.parse(text)
                .filter(duration -> duration.toSeconds() >= 1)
                .orElseThrow(() ->
                        top.mistake("retention", "'" + text + "' is not a duration of a second or more, such as 15m"));
    }

    private static Path path(Path file, Section section, String key) {
        try {
            Path path = file.resolveSibling(section.requiredText(key));
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                throw section.mistake(key, "cannot read " + path);
            }
            return path;
        } catch (InvalidPathException e) {
            throw section.mistake(key, "'" + key + "' is not a path");
        }
    }

    private static SiteId name(String text, Function<String, AgoraException> mistake) {
        if (!NAME.matcher(text).matches()) {
            throw mistake.apply(
                    "'" + text + "' is not a site's name: a lower-case letter, then up to 62 more, digits or _");
        }
        return new SiteId(text);
    }

    private static HostAndPort address(String text, Function<String, AgoraException> mistake) {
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
