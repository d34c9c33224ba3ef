package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.Http;
import org.agoradb.daemon.Site;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import org.agoradb.daemon.identity.Tls;

/** Real sites, named site1, site2 and so on, in this JVM and a temporary folder. */
public final class Federation implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    final Wires wires = new Wires();
    final Holds holds = new Holds();
    private final Path folder;
    private final int size;
    private final Map<Integer, Duration> leads = new ConcurrentHashMap<>();
    private final int port;
    private final Map<Integer, Site> running = new TreeMap<>();

    private String credentials = "";

    private Federation(int size) throws IOException {
        this.folder = Files.createTempDirectory("agora-test-");
        this.size = size;
        this.port = freePorts(size);
    }

    public static Federation of(int size) throws IOException {
        return of(size, site -> "");
    }

    /** With each site's {@code pricing.toml}. */
    public static Federation of(int size, IntFunction<String> prices) throws IOException {
        return of(size, prices, "");
    }

    /** With top-level keys for every {@code site.toml} too. */
    public static Federation of(int size, IntFunction<String> prices, String config) throws IOException {

        Federation federation = new Federation(size);
        for (int site = 1; site <= size; site++) {
            federation
                    .folder(site)
                    .create(SiteConfig.of(
                            "site" + site, federation.address(site), site == 1 ? null : federation.address(1)));
            Files.writeString(federation.folder(site).configFile(), config, StandardOpenOption.APPEND);
            federation.price(site, prices.apply(site));
            federation.start(site);
        }
        return federation;
    }

    /** With TLS, and site1 as issuer and keeper. Clients connect with the certificate of the user "client". */
    static Federation secure(int size) throws IOException {
        return secure(size, site -> "", site -> "");
    }

    /** With each site's {@code pricing.toml}, and the end of its {@code site.toml}. */
    static Federation secure(int size, IntFunction<String> prices, IntFunction<String> ending) throws IOException {
        Federation federation = new Federation(size);
        CertificateAuthority authority = CertificateAuthority.create(InstantSource.system());
        authority.issueToUser("client", federation.folder);
        federation.credentials = federation.certificateOf("client");
        for (int site = 1; site <= size; site++) {
            SiteConfig config =
                    SiteConfig.of("site" + site, federation.address(site), site == 1 ? null : federation.address(1));
            Path path = federation.folder(site).path();
            Tls files = authority.issueToSite(config.name(), HOST, CertificateAuthority.SITE_LIFE, path);
            federation
                    .folder(site)
                    .create(config.secured(
                            site == 1 ? authority.entrust(files, path) : files, Set.of(new SiteId("site1"))));
            Files.writeString(federation.folder(site).configFile(), ending.apply(site), StandardOpenOption.APPEND);
            federation.price(site, prices.apply(site));
            federation.start(site);
        }
        return federation;
    }

    Path path() {
        return folder;
    }

    /** A URL's options for a user whose files are in the federation's folder. */
    String certificateOf(String user) {
        return "?tls_certificate=%1$s.pem&tls_key=%1$s.key&tls_authority=%2$s"
                .formatted(folder.resolve(user), folder.resolve("authority.pem"));
    }

    /** The URL at which a user logs in to a secure federation, by certificate. More options can follow. */
    String url(int site, String user) throws IOException {
        if (!Files.exists(folder.resolve(user + ".key"))) {
            CertificateAuthority.of(folder(1).config().tls()).issueToUser(user, folder);
        }
        return url(site) + certificateOf(user);
    }

    /** Edits a site's {@code site.toml} in one step, since the site may be reading it. */
    void configure(int site, UnaryOperator<String> edit) throws IOException {
        Path file = folder(site).configFile();
        Path draft = Files.writeString(file.resolveSibling("draft"), edit.apply(Files.readString(file)));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A port with so many free ones after it, below those that the system gives to outgoing connections. */
    static int freePorts(int count) {
        // Each JVM has its own range, lest it take the port of a site that the other has stopped for a while.
        int least = 10_000 + 4_000 * Integer.getInteger("fork", 1);
        return new Random()
                .ints(least, least + 3_800)
                .filter(base -> IntStream.rangeClosed(base + 1, base + count)
                        .allMatch(port -> isFree(port) && isFree(port + Http.USUAL_OFFSET)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    public int size() {
        return size;
    }

    public SiteFolder folder(int site) {
        return new SiteFolder(folder.resolve("site" + site));
    }

    public String address(int site) {
        return HOST + ":" + (port + site);
    }

    URI console(int site) {
        return URI.create(folder(site).config().console().orElseThrow());
    }

    public String url(int site) {
        return "jdbc:agora://" + address(site);
    }

    public Client connect(int site) throws SQLException {
        return Client.of(url(site) + credentials);
    }

    public void price(int site, String toml) throws IOException {
        Files.writeString(folder(site).pricing(), toml);
    }

    public void start(int site) throws IOException {
        wires.mend(site);
        running.put(
                site,
                Site.start(
                        folder(site),
                        peers -> holds.from(site, wires.from(site, peers)),
                        () -> Instant.now().plus(leads.getOrDefault(site, Duration.ZERO))));
    }

    /** Sets one site's wall clock further ahead. */
    public void advanceClock(int site, Duration by) {
        leads.merge(site, by, Duration::plus);
    }

    public void stop(int site) {
        running.remove(site).close();
    }

    /** Waits until no site runs a task, so that a leaked one fails the test. */
    public void awaitIdle() throws SQLException {
        Eventually.holds(() ->
                assertThat(running.values()).extracting(Site::runningTasks).containsOnly(0));
        try (Client client = connect(running.keySet().iterator().next())) {
            Eventually.holds(
                    () -> assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'up' AND load > 0"))
                            .isEmpty());
        }
    }

    @Override
    public void close() throws IOException {
        running.values().forEach(Site::close);
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
