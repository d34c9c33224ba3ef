package org.agoradb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.agoradb.cli.load.LoadOptions;
import org.agoradb.cli.load.Loader;
import org.agoradb.cli.shell.TextTable;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "load",
        description =
                "Loads CSV, TSV, .tbl, JSON Lines or Parquet into a table, all or nothing, and creates the table if it is missing.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "  agora load --table sales january.csv february.csv.gz",
            "  agora load --table sales --encoding windows-1252 --date-order dmy old.csv"
        })
final class LoadCommand implements Callable<Integer> {
    private static final Duration TIME_TO_UNDO = Duration.ofMinutes(10);

    @Spec
    @Nullable
    CommandSpec spec;

    @Mixin
    SiteUrl site = new SiteUrl();

    @Option(names = "--table", required = true, paramLabel = "T", description = "As in sales or shop.sales.")
    String table = "";

    @Mixin
    LoadOptions options = new LoadOptions();

    @Parameters(paramLabel = "FILE", description = "Perhaps gzipped. With - or none, standard input.")
    List<Path> files = new ArrayList<>();

    private @Nullable Loading bar;

    @Override
    public Integer call() throws IOException, SQLException {
        Optional<String> mistake = files.isEmpty() && Terminals.isAttached(SystemStream.Input)
                ? Optional.of("Name a file, or pipe one in")
                : options.mistake();
        if (mistake.isPresent()) {
            throw new ParameterException(requireNonNull(spec).commandLine(), mistake.get());
        }
        boolean watched = Terminals.isAttached(SystemStream.Error);
        CountDownLatch ended = new CountDownLatch(1);
        try (Connection connection = site.connect(new Properties())) {
            Loader loader = new Loader(connection, options, new PrintWriter(System.err, true, UTF_8), total -> {
                if (watched) {
                    show(total);
                }
            });
            Runtime.getRuntime().addShutdownHook(new Thread(() -> cancel(loader, ended), "undo-load"));
            long rows = load(loader);
            System.err.println("Loaded " + TextTable.rows(rows) + " into " + table);
        } finally {
            ended.countDown();
        }
        return 0;
    }

    /** Holds the process, on Ctrl-C or SIGTERM, until the load is undone. */
    private static void cancel(Loader loader, CountDownLatch ended) {
        if (ended.getCount() > 0 && loader.cancel()) {
            System.err.println("\nUndoing the load");
            if (!Uninterruptibles.awaitUninterruptibly(ended, TIME_TO_UNDO)) {
                System.err.println("Gave up waiting. If the table is new, it may be left behind.");
            }
        }
    }

    private long load(Loader loader) throws IOException, SQLException {
        try {
            return loader.load(table, files.isEmpty() ? List.of(Path.of("-")) : files, System.in);
        } finally {
            if (bar != null) {
                bar.abandon();
            }
        }
    }

    private void show(long total) {
        if (bar == null) {
            bar = new Loading("Loading " + table, total);
        }
        bar.accept(1);
    }
}
