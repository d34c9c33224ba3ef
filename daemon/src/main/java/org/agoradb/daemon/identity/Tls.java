package org.agoradb.daemon.identity;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;

/**
 * The PEM files with which a site proves its name and checks the names of others.
 *
 * @param authorityKey that of the first certificate in {@code authority}, at a site that issues certificates
 * @param issuer the site that renews this one's certificate
 */
public record Tls(
        Path certificate,
        Path key,
        Path authority,
        Optional<Path> authorityKey,
        Optional<SiteId> issuer,
        List<Partner> partners) {
    /** An authority that is believed about some sites, and about no user. */
    public record Partner(Path authority, Set<SiteId> sites) {}

    /** The usual names of the files of a site or a user, relative to their folder. */
    public static Tls named(String name) {
        return new Tls(
                Path.of(name + ".pem"),
                Path.of(name + ".key"),
                Path.of("authority.pem"),
                Optional.empty(),
                Optional.empty(),
                List.of());
    }

    /** Paths are relative to a folder. */
    public static Optional<Tls> parse(Section top, Path folder) {
        return top.section("tls", "certificate", "key", "authority", "authority_key", "issuer", "partner")
                .map(tls -> new Tls(
                        path(folder, tls, "certificate"),
                        path(folder, tls, "key"),
                        path(folder, tls, "authority"),
                        tls.text("authority_key").map(present -> path(folder, tls, "authority_key")),
                        tls.text("issuer").map(SiteId::new),
                        tls.sections("partner", "authority", "sites").stream()
                                .map(partner -> new Partner(
                                        path(folder, partner, "authority"),
                                        partner.sites("sites")
                                                .orElseThrow(() -> partner.mistake("sites", "'sites' is missing"))))
                                .toList()));
    }

    Tls issuing(Path keyFile) {
        return new Tls(certificate, key, authority, Optional.of(keyFile), issuer, partners);
    }

    Tls issuedBy(SiteId site) {
        return new Tls(certificate, key, authority, authorityKey, Optional.of(site), partners);
    }

    Tls in(Path folder) {
        return new Tls(
                folder.resolve(certificate),
                folder.resolve(key),
                folder.resolve(authority),
                authorityKey.map(folder::resolve),
                issuer,
                partners);
    }

    private static Path path(Path folder, Section section, String key) {
        try {
            Path path = folder.resolve(section.requiredText(key));
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                throw section.mistake(key, "cannot read " + path);
            }
            return path;
        } catch (InvalidPathException e) {
            throw section.mistake(key, "'" + key + "' is not a path");
        }
    }
}
