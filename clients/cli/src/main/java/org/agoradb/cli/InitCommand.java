package org.agoradb.cli;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.Problem;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import org.agoradb.daemon.identity.Invitation;
import org.agoradb.daemon.identity.Tls;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Writes a site's folder, with commented config.",
        footer = "  agora site init --dir /srv/agora --name paris")
final class InitCommand implements Callable<Integer> {
    private static final int USUAL_PORT = 7401;
    private static final int LARGEST_INVITATION = 1 << 20;

    @Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.")
    Path dir = Path.of("");

    @Option(names = "--name", required = true, paramLabel = "N", description = "The site's name in SQL.")
    String name = "";

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where it serves. Default: port 7401 of 127.0.0.1, or of the invitation's host.")
    @Nullable
    String listen;

    @Option(
            names = "--address",
            paramLabel = "HOST:PORT",
            description = "Where other sites reach it, if not where it listens.")
    @Nullable
    String address;

    @Option(
            names = "--join",
            paramLabel = "HOST:PORT",
            description =
                    "Any site of the federation, or the one that made the invitation. Without either, this site founds one.")
    @Nullable
    String join;

    @Option(names = "--secure", description = "Founds a federation with TLS, whose certificates this site issues.")
    boolean secure;

    @Option(
            names = "--invitation",
            paramLabel = "FILE",
            description = "Joins a secure federation, with what agora site invite printed. - is standard input.")
    @Nullable
    Path invitation;

    @Override
    public Integer call() throws IOException {
        SiteFolder folder = new SiteFolder(dir);
        if (invitation != null) {
            accept(read(invitation), folder);
        } else if (secure) {
            found(folder);
        } else {
            folder.create(config("127.0.0.1", join));
        }
        System.err.println("Wrote " + dir + ". Start the site with: agora site run --dir " + dir);
        return 0;
    }

    private SiteConfig config(String usualHost, @Nullable String joined) {
        SiteConfig config = SiteConfig.of(
                name,
                Objects.requireNonNullElse(
                        listen, HostAndPort.fromParts(usualHost, USUAL_PORT).toString()),
                joined);
        return address == null
                ? config
                : config.reachedAt(SiteConfig.address(address, why -> Problem.BAD_CONFIG.with("--address", why)));
    }

    private void found(SiteFolder folder) throws IOException {
        SiteConfig config = config("127.0.0.1", null);
        String host = config.address().getHost();
        if (join != null) {
            throw new CommandFailure("joining a secure federation takes --invitation; agora site invite makes one");
        } else if (isEverywhere(host)) {
            throw new CommandFailure("other sites cannot reach " + host + ", so the site needs an --address");
        }
        folder.requireVacant();
        CertificateAuthority authority = CertificateAuthority.create(InstantSource.system());
        Tls files = authority.issueToSite(config.name(), host, CertificateAuthority.SITE_LIFE, dir);
        folder.create(config.secured(authority.entrust(files, dir), Set.of(config.name())));
    }

    /** A site whose certificate has run out is invited again, and keeps all else that it has. */
    private void accept(Invitation invited, SiteFolder folder) throws IOException {
        SiteConfig config = config(invited.host(), Objects.requireNonNullElse(join, invited.join()));
        if (address == null && isEverywhere(config.listen().getHost())) {
            config = config.reachedAt(
                    HostAndPort.fromParts(invited.host(), config.listen().getPort()));
        }
        if (!config.name().equals(invited.name())
                || !Ascii.equalsIgnoreCase(config.address().getHost(), invited.host())) {
            throw new CommandFailure("the invitation is for site " + invited.name() + " at host " + invited.host());
        }
        HostAndPort issuer = Objects.requireNonNull(config.join());
        Tls old = folder.exists() && folder.config().name().equals(config.name())
                ? folder.config().tls()
                : null;
        if (old != null) {
            invited.accept(issuer, old, Path.of(""));
            return;
        }
        folder.requireVacant();
        invited.accept(issuer, invited.files(), dir);
        folder.create(config.secured(invited.files(), invited.keepers()));
    }

    private static boolean isEverywhere(String host) {
        return InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isAnyLocalAddress();
    }

    private static Invitation read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(in.readNBytes(LARGEST_INVITATION)))
                    .toString();
            return Invitation.parse(file.toString(), text);
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(file, FileErrors.describe(e));
        }
    }
}
