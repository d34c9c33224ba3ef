package org.agoradb.daemon.identity;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;

/** The invitations that a site has made and that are still open: a file each, named by its secret's hash. */
public record Invitations(Path folder) {
    private static final Duration LIFE = Duration.ofDays(1);
    private static final int SECRET_BYTES = 32;

    record Guest(SiteId name, String host) {}

    /** {@code join} is the address of the issuer. */
    public Invitation make(
            SiteId name,
            String host,
            SiteId issuer,
            HostAndPort join,
            Set<SiteId> keepers,
            CertificateAuthority authority)
            throws IOException {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = BaseEncoding.base64Url().omitPadding().encode(random);
        Files.createDirectories(folder);
        Files.write(file(secret), List.of(name.name(), host));
        return new Invitation(name, host, join.toString(), issuer, keepers, secret, Pem.text(authority.accepted()));
    }

    /** Of two callers with one secret, only one can delete its file. */
    Guest redeem(String secret) throws IOException {
        Path file = file(secret);
        try {
            List<String> lines = Files.readAllLines(file);
            Instant made = Files.getLastModifiedTime(file).toInstant();
            Files.delete(file);
            if (made.plus(LIFE).isBefore(Instant.now())) {
                throw Problem.NOT_AUTHENTICATED.with("the invitation has expired");
            }
            return new Guest(new SiteId(lines.get(0)), lines.get(1));
        } catch (NoSuchFileException e) {
            throw Problem.NOT_AUTHENTICATED.with("the invitation has been used, or is not from this site");
        }
    }

    private Path file(String secret) {
        return folder.resolve(
                Hashing.sha256().hashString(secret, StandardCharsets.UTF_8).toString());
    }
}
