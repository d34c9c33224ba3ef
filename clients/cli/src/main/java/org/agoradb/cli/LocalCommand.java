package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.agoradb.daemon.SiteFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "local",
        description = "Runs a federation on this machine, one process a site.",
        footer = "  agora local up --dir /tmp/market")
final class LocalCommand {
    private static final String FOLDER = "The federation's folder.";

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Command(
            description = "Starts the sites that are down, and returns once each knows the others.",
            footer = "  agora local up --dir /tmp/market --sites 3")
    void up(
            @Option(names = "--dir", required = true, paramLabel = "D", description = FOLDER) Path dir,
            @Option(names = "--sites", paramLabel = "N", description = "How many sites. Default: 3.") @Nullable
                    Integer sites,
            @Option(
                            names = "--port",
                            paramLabel = "P",
                            description = "Site i serves at P + i, and its console at P + 100 + i. Default: 7400.")
                    @Nullable
                    Integer port,
            @Option(names = "--secure", description = "Issues certificates and uses mutual TLS.") boolean secure)
            throws IOException, InterruptedException {
        LocalFederation federation = new LocalFederation(dir);
        LocalFederation.Shape usual = federation.shape().orElse(LocalFederation.Shape.DEFAULT);
        LocalFederation.Shape wanted = new LocalFederation.Shape(
                Objects.requireNonNullElse(sites, usual.sites()),
                Objects.requireNonNullElse(port, usual.port()),
                secure || usual.secure());
        if (wanted.sites() < 1 || wanted.sites() > 99 || wanted.port() < 0 || wanted.port() > 65535 - wanted.sites()) {
            throw new ParameterException(
                    spec.subcommands().get("up"), "--sites must be 1 to 99, and the sites' ports 1 to 65535");
        }
        if (federation.shape().isEmpty()) {
            federation.create(wanted);
        } else if (!wanted.equals(usual)) {
            throw new CommandFailure(dir + " was made with " + usual.options() + "; give those options or none");
        }
        federation.up();
        status(dir);
        federation.site(1).config().console().ifPresent(console -> System.err.println("The console is at " + console));
    }

    @Command(description = "Shows the sites.", footer = "  agora local status --dir /tmp/market")
    void status(@Option(names = "--dir", required = true, paramLabel = "D", description = FOLDER) Path dir)
            throws IOException {
        LocalFederation federation = existing(dir);
        for (SiteFolder site : federation.sites()) {
            String state = site.isInUse() ? "up" : "down";
            System.out.printf("%-7s %-5s %s%n", site.config().name(), state, federation.url(site));
        }
    }

    @Command(description = "Stops the sites and keeps their data.", footer = "  agora local down --dir /tmp/market")
    void down(@Option(names = "--dir", required = true, paramLabel = "D", description = FOLDER) Path dir)
            throws IOException, InterruptedException {
        existing(dir).down();
    }

    private static LocalFederation existing(Path dir) {
        LocalFederation federation = new LocalFederation(dir);
        if (federation.sites().isEmpty()) {
            throw new CommandFailure(dir + " holds no federation; agora local up makes one");
        }
        return federation;
    }
}
