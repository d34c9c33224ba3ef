package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.agoradb.bench.SourceBenchmark;
import org.tomlj.Toml;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "source",
        description =
                "Times an aggregate over an attached database, beside that database alone. It makes and drops a schema agora_bench there.",
        footer = "  agora bench source 'jdbc:postgresql://127.0.0.1:5432/scratch?user=me'")
final class SourceBenchCommand implements Callable<Integer> {
    private static final int MOST_ROWS = 20_000_000;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(paramLabel = "URL", description = "The JDBC URL of a PostgreSQL, MariaDB or Trino.")
    String url = "";

    @Option(names = "--rows", paramLabel = "N", description = "The table's rows. Default: ${DEFAULT-VALUE}.")
    int rows = 2_000_000;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (rows < 1000 || rows > MOST_ROWS) {
            throw new ParameterException(spec.commandLine(), "--rows must be 1000 to " + MOST_ROWS);
        }
        try (Connection source = DriverManager.getConnection(url)) {
            ScratchFederation federation = ScratchFederation.create();
            Files.writeString(
                    federation.site(2).configFile(),
                    "\n[sources.bench]\nkind = 'jdbc'\nurl = \"" + Toml.tomlEscape(url) + "\"\n",
                    StandardOpenOption.APPEND);
            federation.up();
            try (Connection agora = DriverManager.getConnection(federation.url())) {
                if (!new SourceBenchmark(source, rows / 1000).run(agora, "bench AT site2", System.out)) {
                    throw new CommandFailure("the answers differ");
                }
            }
        }
        return 0;
    }
}
