package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import org.agoradb.cli.backup.Backup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "backup",
        description = "Writes one snapshot of a live federation, as Parquet and definitions.",
        footer = "  agora backup --dir /backups/friday")
final class BackupCommand implements Callable<Integer> {
    @Mixin
    SiteUrl site = new SiteUrl();

    @Option(names = "--dir", required = true, paramLabel = "D", description = "A new or empty folder.")
    Path folder = Path.of("");

    @Option(
            names = "--without",
            split = ",",
            paramLabel = "SITE",
            description = "Sites that are gone for good. Whatever only they know is left out.")
    Set<String> without = new HashSet<>();

    @Override
    public Integer call() throws IOException, SQLException {
        // A URL that is shared with other commands may let queries leave fragments out.
        Properties whole = new Properties();
        whole.setProperty("min_coverage", "1");
        try (Connection connection = site.connect(whole)) {
            System.err.println("Wrote " + Backup.take(connection, folder, without) + " to " + folder);
        }
        return 0;
    }
}
