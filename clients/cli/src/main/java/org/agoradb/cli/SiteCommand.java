package org.agoradb.cli;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.Site;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "site",
        description = "Sets up, runs or empties one site.",
        subcommands = {InitCommand.class, DrainCommand.class},
        footer = {"  agora site init --dir /srv/agora --name paris", "  agora site run --dir /srv/agora"})
final class SiteCommand {
    private static final String ISSUER = "The folder of the site that has the authority's key.";

    @Command(
            description = "Runs a site in the foreground, until SIGTERM or Ctrl-C.",
            footer = "  agora site run --dir /srv/agora")
    void run(
            @Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.") Path dir,
            @Option(names = "--quiet", description = "Logs only to the folder's site.log.") boolean quiet)
            throws IOException, InterruptedException {
        SiteFolder folder = new SiteFolder(dir);
        if (folder.exists()) {
            Logs.keep(folder.log(), quiet);
        }
        Site site = Site.start(folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(site), "shutdown"));
        Thread.currentThread().join();
    }

    @Command(
            description = "Prints an invitation, with which one site can join this one's secure federation.",
            footer = "  agora site invite --dir /srv/agora --name tokyo --host db2.example.org")
    void invite(
            @Option(names = "--dir", required = true, paramLabel = "D", description = ISSUER) Path dir,
            @Option(names = "--name", required = true, paramLabel = "N", description = "The new site's name.")
                    String name,
            @Option(
                            names = "--host",
                            required = true,
                            paramLabel = "HOST",
                            description = "The name or IP address at which it will be reached.")
                    String host)
            throws IOException {
        SiteFolder folder = new SiteFolder(dir);
        SiteConfig own = folder.config();
        SiteId guest = SiteConfig.name(name, why -> Problem.BAD_CONFIG.with("--name", why));
        if (!InetAddresses.isInetAddress(host)
                && !(InternetDomainName.isValid(host) && CharMatcher.ascii().matchesAllOf(host))) {
            throw Problem.BAD_CONFIG.with(
                    "--host", "'" + host + "' is not a host's name or IP address, without a port");
        } else if (guest.equals(own.name())) {
            throw Problem.BAD_CONFIG.with("--name", "that is this site's own name");
        }
        Set<SiteId> keepers = own.safeguards().keepers().isEmpty()
                ? Set.of(own.name())
                : own.safeguards().keepers();
        System.out.print(folder.invitations()
                .make(guest, host, own.name(), own.address(), keepers, CertificateAuthority.of(own.tls()))
                .toToml());
    }

    @Command(
            description = "Writes a user's key and certificate, and prints a URL that uses them.",
            footer = "  agora site certify --dir /srv/agora --user admin --to ~/.agora")
    void certify(
            @Option(names = "--dir", required = true, paramLabel = "D", description = ISSUER) Path dir,
            @Option(names = "--user", required = true, paramLabel = "U", description = "The user's name in SQL.")
                    String user,
            @Option(names = "--to", required = true, paramLabel = "FOLDER", description = "Where the files go.")
                    Path to)
            throws IOException {
        SiteConfig own = new SiteFolder(dir).config();
        if (!user.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@ -]{0,63}") || user.equals("authority")) {
            throw Problem.BAD_CONFIG.with("--user", "'" + user + "' cannot be the name of a certificate and its file");
        }
        System.out.println(
                SiteUrl.of(own.address(), CertificateAuthority.of(own.tls()).issueToUser(user, to), to));
    }

    @Command(
            name = "reset-clock",
            description = "Sets a stopped site's clock back, after it ran more than an hour ahead.",
            footer = "  agora site reset-clock --dir /srv/agora")
    void resetClock(
            @Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.") Path dir) {
        new SiteFolder(dir).resetClock();
        System.err.println("The site's clock now follows this machine's again.");
    }

    private static void stop(Site site) {
        site.stop();
        new ClassArchive().saveIfRecorded();
        site.close();
        // The JVM would report the signal as a failure.
        Runtime.getRuntime().halt(0);
    }
}
