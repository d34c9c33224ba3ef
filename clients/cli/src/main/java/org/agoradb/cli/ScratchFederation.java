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
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.Testbed;
import org.agoradb.bench.TpchData;
import org.agoradb.daemon.SiteFolder;

/** Three sites in a temporary folder, on free ports, that go away when this process ends unless they are kept. */
final class ScratchFederation implements Testbed {

    private final Path folder;
    private final LocalFederation federation;
    private final Thread cleanUp = new Thread(this::discard, "clean-up");

    private ScratchFederation(Path folder) {
        this.folder = folder;
        this.federation = new LocalFederation(folder);
    }

    static ScratchFederation start() throws IOException, InterruptedException {
        ScratchFederation scratch = create();
        scratch.federation.up();
        return scratch;
    }

    /** Its sites reach each other through the links. Their clients do not. */
    static ScratchFederation startBehind(DelayedLinks links) throws IOException, InterruptedException {
        ScratchFederation scratch = create();
        for (SiteFolder site : scratch.federation.sites()) {
            HostAndPort listen = site.config().listen();
            String address = "address = \"" + listen.getHost() + ":" + links.doorTo(listen.getPort()) + "\"\n";
            Files.writeString(site.configFile(), address + Files.readString(site.configFile()));
        }
        scratch.federation.up();
        return scratch;
    }

    private static ScratchFederation create() throws IOException {
        ScratchFederation scratch = new ScratchFederation(Files.createTempDirectory("agora-"));
        Runtime.getRuntime().addShutdownHook(scratch.cleanUp);
        System.err.println("Starting " + SITES + " sites in " + scratch.folder);
        scratch.federation.create(new LocalFederation.Shape(SITES, freePorts(), false));
        return scratch;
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
        return federation.url(site(1));
    }

    void load(TpchData data) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                ProgressBar bar = new ProgressBarBuilder()
                        .setTaskName("Loading TPC-H")
                        .setStyle(ProgressBarStyle.ASCII)
                        .setInitialMax(data.approximateRows())
                        .setUpdateIntervalMillis(500)
                        .build()) {
            data.load(connection, SITES, bar::stepBy);
            bar.maxHint(bar.getCurrent());
        }
    }

    void keep() {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
    }

    private void discard() {
        try {
            federation.down();
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException | InterruptedException e) {
            System.err.println("agora: could not remove " + folder + ": " + e.getMessage());
        }
    }

    /** The default ports if they are free, so that {@code agora sql} needs no URL, or else the next that are. */
    private static int freePorts() {
        return IntStream.iterate(LocalFederation.Shape.DEFAULT.port(), port -> port < 30_000, port -> port + 200)
                .filter(port -> IntStream.rangeClosed(port + 1, port + SITES).allMatch(ScratchFederation::isFree))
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
