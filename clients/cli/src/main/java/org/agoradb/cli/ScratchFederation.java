package org.agoradb.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.Testbed;
import org.agoradb.bench.TpchData;
import org.agoradb.daemon.Http;
import org.agoradb.daemon.SiteFolder;

/**
 * Three sites on free ports that stop when this process ends, unless they are kept. If their folder is a temporary one,
 * it goes with them.
 */
final class ScratchFederation implements Testbed {
    private final Path folder;
    private final boolean temporary;
    private final LocalFederation federation;
    private final Thread cleanUp = new Thread(this::discard, "clean-up");

    private ScratchFederation(Path folder, boolean temporary) {
        this.folder = folder;
        this.temporary = temporary;
        this.federation = new LocalFederation(folder);
    }

    static ScratchFederation start() throws IOException, InterruptedException {
        ScratchFederation scratch = create();
        scratch.up();
        return scratch;
    }

    static ScratchFederation startBehind(DelayedLinks links) throws IOException, InterruptedException {
        ScratchFederation scratch = create();
        scratch.putBehind(links);
        scratch.up();
        return scratch;
    }

    /** In a temporary folder, and not yet started. */
    static ScratchFederation create() throws IOException {
        return new ScratchFederation(Files.createTempDirectory("agora-"), true).claim();
    }

    /** In a folder that stays, with the sites that an earlier run left there. They are not yet started. */
    static ScratchFederation createIn(Path folder) throws IOException {
        return new ScratchFederation(folder, false).claim();
    }

    private ScratchFederation claim() throws IOException {
        for (SiteFolder site : federation.sites()) {
            if (site.isInUse()) {
                throw new CommandFailure("the sites are running; stop them with agora local down --dir " + folder);
            }
            // A run that was killed has left its own.
            new PassingKeys(site).clear();
        }
        if (federation.sites().isEmpty()) {
            federation.create(new LocalFederation.Shape(SITES, freePorts(), false));
        } else if (federation
                .shape()
                .filter(shape -> shape.sites() == SITES && !shape.secure())
                .isEmpty()) {
            throw new CommandFailure(folder + " holds another federation than one of " + SITES + " sites without TLS");
        }
        Runtime.getRuntime().addShutdownHook(cleanUp);
        return this;
    }

    /** Its sites will reach each other through the links. Their clients will not. */
    void putBehind(DelayedLinks links) throws IOException {
        for (SiteFolder site : federation.sites()) {
            HostAndPort listen = site.config().listen();
            new PassingKeys(site).add("address", listen.getHost() + ":" + links.doorTo(listen.getPort()));
        }
    }

    void limitMemory(String size) throws IOException {
        for (SiteFolder site : federation.sites()) {
            new PassingKeys(site).add("memory", size);
        }
    }

    void up() throws IOException, InterruptedException {
        System.err.println("Starting " + SITES + " sites in " + folder);
        federation.up();
    }

    Path folder() {
        return folder;
    }

    SiteFolder site(int number) {
        return federation.site(number);
    }

    @Override
    public String url(int site) {
        return "jdbc:agora://" + site(site).config().listen();
    }

    @Override
    public void price(int site, String toml) throws IOException {
        Files.writeString(site(site).pricing(), toml);
    }

    String url() {
        return url(1);
    }

    void load(TpchData data) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Loading loading = new Loading("agora", data)) {
            data.load(connection, SITES, loading);
        }
    }

    void keep() {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
    }

    private void discard() {
        try {
            federation.down();
            if (temporary) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            } else {
                for (SiteFolder site : federation.sites()) {
                    new PassingKeys(site).clear();
                }
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("agora: could not clean up " + folder + ": " + e.getMessage());
        }
    }

    /** The default ports if they are free, so that {@code agora sql} needs no URL, or else the next that are. */
    private static int freePorts() {
        return IntStream.iterate(LocalFederation.Shape.DEFAULT.port(), port -> port < 30_000, port -> port + 200)
                .filter(port -> IntStream.rangeClosed(port + 1, port + SITES)
                        .allMatch(own -> isFree(own) && isFree(own + Http.USUAL_OFFSET)))
                .findFirst()
                .orElseThrow(() -> new CommandFailure("found no free ports for the sites"));
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
