package org.agoradb.cli;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.agoradb.bench.TpchData;
import org.agoradb.cli.shell.Format;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Starts three sites, loads TPC-H, and shows who bids what and who wins.",
        footer = "  agora demo --scale 0.01 --keep")
final class DemoCommand implements Callable<Integer> {
    @Option(
            names = "--scale",
            defaultValue = "0.01",
            converter = Scale.class,
            paramLabel = "S",
            description = "The TPC-H scale factor. Default: ${DEFAULT-VALUE}.")
    @SuppressWarnings("NullAway.Init")
    TpchData data;

    @Option(names = "--keep", description = "Leaves the sites running.")
    boolean keep;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        ScratchFederation federation = ScratchFederation.start();
        try (Connection connection = DriverManager.getConnection(federation.url());
                Statement statement = connection.createStatement()) {
            new Demo(federation, statement, Format.standardOutput()).run(data);
        }
        if (keep) {
            federation.keep();
            System.err.println("\nThe sites are still running.");
            federation.site(1).config().console().ifPresent(console -> System.err.println("  " + console));
            System.err.println("  agora sql --url " + federation.url());
            System.err.println("  agora local down --dir " + federation.folder());
        }
        return 0;
    }
}
