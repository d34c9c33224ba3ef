package org.agoradb.cli;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.agoradb.bench.Engine;
import picocli.CommandLine.Option;

/** The options that name the databases to measure beside Agora. */
final class Peers {
    private static final List<String> BUILT_IN = List.of("agora", "duckdb");

    @Option(
            names = "--peer",
            paramLabel = "URL",
            description = "The JDBC URL of a database to measure too. Repeatable.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = "--peer-driver",
            paramLabel = "JAR",
            description = "A peer's JDBC driver, unless it is that of PostgreSQL, MariaDB or Trino. Repeatable.")
    List<Path> jars = new ArrayList<>();

    /** Tries each at once, so that a mistake shows before minutes of loading. */
    List<Engine> reach() throws IOException, SQLException {
        List<Driver> drivers = drivers();
        List<String> names = new ArrayList<>(BUILT_IN);
        List<Engine> peers = new ArrayList<>();
        for (String url : urls) {
            // Only this part is ever shown, since the rest may hold a password.
            List<String> parts = Splitter.on(':').limit(3).splitToList(url);
            if (parts.size() < 3 || !parts.get(0).equals("jdbc")) {
                throw new CommandFailure("a peer is a JDBC URL, such as jdbc:postgresql://127.0.0.1:5432/bench");
            }
            String kind = parts.get(1);
            String name = kind;
            for (int number = 2; names.contains(name); number++) {
                name = kind + number;
            }
            names.add(name);
            Engine peer = Engine.peer(name, driver(drivers, url, kind), url);
            try {
                peer.connect().close();
            } catch (SQLException e) {
                throw new CommandFailure("cannot connect to the peer " + name + ": " + e.getMessage());
            }
            peers.add(peer);
        }
        return peers;
    }

    /** Found without {@code DriverManager}, which hides the drivers of another class loader. */
    private List<Driver> drivers() throws IOException {
        List<URL> path = new ArrayList<>();
        for (Path jar : jars) {
            if (!Files.isRegularFile(jar)) {
                throw new CommandFailure("there is no driver at " + jar);
            }
            path.add(jar.toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), Peers.class.getClassLoader());
        try {
            return ServiceLoader.load(Driver.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new CommandFailure("cannot load a driver: " + e.getMessage());
        }
    }

    private static Driver driver(List<Driver> drivers, String url, String kind) throws SQLException {
        for (Driver driver : drivers) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        throw new CommandFailure(
                "no driver accepts the URL of " + kind + "; check it, or name a jar with --peer-driver");
    }
}
