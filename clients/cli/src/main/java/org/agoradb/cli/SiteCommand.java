package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.agoradb.daemon.Site;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "site", description = "Sets up, runs or empties one site.", subcommands = DrainCommand.class)
final class SiteCommand {
    @Command(description = "Writes a site's folder, with commented config.")
    void init(
            @Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.") Path dir,
            @Option(names = "--name", required = true, paramLabel = "N", description = "The site's name in SQL.")
                    String name,
            @Option(
                            names = "--listen",
                            defaultValue = "127.0.0.1:7401",
                            paramLabel = "HOST:PORT",
                            description = "Where it serves. Default: ${DEFAULT-VALUE}.")
                    String listen,
            @Option(
                            names = "--join",
                            paramLabel = "HOST:PORT",
                            description = "Any site of the federation. Without it, this site founds one.")
                    @Nullable
                    String join)
            throws IOException {
        new SiteFolder(dir).create(SiteConfig.of(name, listen, join));
        System.err.println("Wrote " + dir + ". Start the site with: agora site run --dir " + dir);
    }

    @Command(description = "Runs a site in the foreground, until SIGTERM or Ctrl-C.")
    void run(@Option(names = "--dir", required = true, paramLabel = "D", description = "The site's folder.") Path dir)
            throws IOException, InterruptedException {
        Site site = Site.start(new SiteFolder(dir));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(site), "shutdown"));
        Thread.currentThread().join();
    }

    @Command(
            name = "reset-clock",
            description = "Sets a stopped site's clock back, after it ran more than an hour ahead.")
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
