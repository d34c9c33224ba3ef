package org.agoradb.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import org.agoradb.daemon.identity.Tls;

/** A folder of sites named {@code site1}, {@code site2} and so on, each run as a process of its own. */
final class LocalFederation {
    private static final String HOST = "127.0.0.1";
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final long POLL_MILLIS = 50;

    record Shape(int sites, int port, boolean secure) {
        static final Shape DEFAULT = new Shape(3, 7400, false);

        String options() {
            return "--sites " + sites + " --port " + port + (secure ? " --secure" : "");
        }
    }

    private final Path folder;

    LocalFederation(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    List<SiteFolder> sites() {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(this::site)
                .takeWhile(SiteFolder::exists)
                .toList();
    }

    SiteFolder site(int number) {
        return new SiteFolder(folder.resolve("site" + number));
    }

    /** The options that the federation was made with, if it has been made. */
    Optional<Shape> shape() {
        return sites().stream()
                .findFirst()
                .map(SiteFolder::config)
                .map(first -> new Shape(sites().size(), first.listen().getPort() - 1, first.tls() != null));
    }

    void create(Shape shape) throws IOException {
        CertificateAuthority authority = shape.secure() ? CertificateAuthority.create(InstantSource.system()) : null;
        for (int number = 1; number <= shape.sites(); number++) {
            String name = "site" + number;
            String founder = number == 1 ? null : HOST + ":" + (shape.port() + 1);
            // A task's thread spins while it waits for DuckDB's others, so sites that each count on all cores waste
            // them.
            SiteConfig config = SiteConfig.of(name, HOST + ":" + (shape.port() + number), founder)
                    .withCores(Math.max(1, Runtime.getRuntime().availableProcessors() / shape.sites()));
            SiteFolder site = site(number);
            site.create(authority == null ? config : secured(config, site, authority, shape));
        }
        if (authority != null) {
            authority.issueToUser("client", folder);
        }
    }

    /** The sites may lie stopped for longer than a certificate that is to be renewed would last. */
    private static SiteConfig secured(SiteConfig config, SiteFolder site, CertificateAuthority authority, Shape shape)
            throws IOException {
        Tls files = authority.issueToSite(config.name(), HOST, CertificateAuthority.LONG_LIFE, site.path());
        return config.secured(
                config.join() == null ? authority.entrust(files, site.path()) : files,
                IntStream.rangeClosed(1, shape.sites())
                        .mapToObj(number -> new SiteId("site" + number))
                        .collect(Collectors.toSet()));
    }

    String url(SiteFolder site) {
        SiteConfig config = site.config();
        return config.tls() == null
                ? "jdbc:agora://" + config.address()
                : SiteUrl.of(config.address(), Tls.named("client"), folder);
    }

    /** Starts the sites that are down. If one fails, stops those that this call started. */
    void up() throws IOException, InterruptedException {
        Map<SiteFolder, Process> started = new LinkedHashMap<>();
        try {
            launchMissing(started);
            Instant limit = Instant.now().plus(START_LIMIT);
            for (SiteFolder site : sites()) {
                while (!knowsEveryone(site)) {
                    failIfAnyExited(started);
                    // One that was killed a moment ago may only now have let go of its folder.
                    launchMissing(started);
                    if (Instant.now().isAfter(limit)) {
                        throw new CommandFailure("the federation did not come up; see " + site.log());
                    }
                    Thread.sleep(POLL_MILLIS);
                }
            }
        } catch (IOException | RuntimeException e) {
            started.values().forEach(Process::destroy);
            for (Process process : started.values()) {
                process.waitFor(STOP_LIMIT.toSeconds(), TimeUnit.SECONDS);
            }
            throw e;
        }
    }

    void down() throws IOException, InterruptedException {
        Instant limit = Instant.now().plus(STOP_LIMIT);
        Set<ProcessHandle> told = new HashSet<>();
        for (boolean running = true; running; Thread.sleep(POLL_MILLIS)) {
            running = false;
            for (SiteFolder site : sites()) {
                running |= site.isInUse();
                // A site that is still starting has yet to say which process it is.
                site.process().filter(told::add).ifPresent(ProcessHandle::destroy);
            }
            if (Instant.now().isAfter(limit)) {
                told.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private void launchMissing(Map<SiteFolder, Process> started) throws IOException {
        for (SiteFolder site : sites()) {
            if (!started.containsKey(site) && !site.isInUse()) {
                started.put(site, launch(site));
            }
        }
    }

    private static Process launch(SiteFolder site) throws IOException {
        String launcher = Agora.home().resolve("bin/agora").toString();
        return new ProcessBuilder(
                        "nohup",
                        launcher,
                        "site",
                        "run",
                        "--quiet",
                        "--dir",
                        site.path().toString())
                .directory(site.path().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(site.log().toFile()))
                .start();
    }

    private static void failIfAnyExited(Map<SiteFolder, Process> started) throws IOException {
        for (Map.Entry<SiteFolder, Process> entry : started.entrySet()) {
            if (!entry.getValue().isAlive()) {
                SiteFolder site = entry.getKey();
                try (Stream<String> log = Files.lines(site.log())) {
                    String reason = log.reduce("see " + site.log(), (earlier, later) -> later);
                    throw new CommandFailure(
                            site.path().getFileName() + " did not start: " + reason.replaceFirst("^agora: ", ""));
                }
            }
        }
    }

    private boolean knowsEveryone(SiteFolder site) throws IOException {
        // Until the site has its port, whatever answers there is somebody else.
        if (site.process().isEmpty()) {
            return false;
        }
        try (Connection connection = DriverManager.getConnection(url(site));
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT site FROM agora.sites WHERE state = 'up'")) {
            Set<String> known = new HashSet<>();
            while (rows.next()) {
                known.add(rows.getString(1));
            }
            return sites().stream()
                    .allMatch(other -> known.contains(other.config().name().toString()));
        } catch (SQLException e) {
            if (e.getSQLState().startsWith("08") || e.getSQLState().startsWith("57")) {
                return false;
            } else if (e.getSQLState().equals("28000")) {
                // It refuses this user, but it is serving.
                return true;
            }
            throw new CommandFailure(site.path().getFileName() + " does not answer: " + e.getMessage());
        }
    }
}
