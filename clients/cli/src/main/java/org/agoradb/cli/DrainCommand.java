package org.agoradb.cli;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        description = "Hands a running site's fragments, copies and schemas to other sites, so that it can leave.",
        footer = "  agora site drain --name site3 --url jdbc:agora://127.0.0.1:7401")
final class DrainCommand implements Callable<Integer> {
    static final class Leaver {
        @Option(names = "--name", paramLabel = "N", description = "The site's name in SQL.")
        String name = "";

        @Option(
                names = "--dir",
                paramLabel = "D",
                description = "The site's folder, which gives its name and, without TLS, its address.")
        @Nullable
        Path dir;
    }

    @ArgGroup(multiplicity = "1")
    Leaver leaver = new Leaver();

    @Mixin
    SiteUrl site = new SiteUrl();

    @Override
    public Integer call() throws SQLException {
        Optional<SiteConfig> config = Optional.ofNullable(leaver.dir).map(dir -> new SiteFolder(dir).config());
        String name = config.map(own -> own.name().name()).orElse(leaver.name);
        config.filter(own -> own.tls() == null).ifPresent(own -> site.url = "jdbc:agora://" + own.address());
        try (Connection connection = site.connect(new Properties())) {
            new Drain(connection, name, System.err::println).run();
        }
        System.err.println("Site " + name + " holds nothing. Stop it before a new table is placed there.");
        return 0;
    }
}
