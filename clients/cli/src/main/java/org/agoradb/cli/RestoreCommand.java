package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.agoradb.cli.backup.Restoration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "restore",
        description = "Loads a backup into an empty federation of any size.",
        footer = "  agora restore --url jdbc:agora://127.0.0.1:7501 --dir /backups/friday")
final class RestoreCommand implements Callable<Integer> {
    @Mixin
    SiteUrl site = new SiteUrl();

    @Option(names = "--dir", required = true, paramLabel = "D", description = "The backup's folder.")
    Path folder = Path.of("");

    @Override
    public Integer call() throws IOException, SQLException {
        try (Connection connection = site.connect(new Properties())) {
            System.err.println("Restored " + Restoration.load(folder, connection) + " from " + folder);
        }
        return 0;
    }
}
