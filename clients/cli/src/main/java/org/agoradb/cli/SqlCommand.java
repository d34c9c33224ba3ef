package org.agoradb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.agoradb.cli.shell.Format;
import org.agoradb.cli.shell.Interpreter;
import org.agoradb.cli.shell.Screen;
import org.agoradb.cli.shell.Shell;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        description =
                "Runs statements separated by semicolons, from -e, -f or standard input, up to the first error. At a terminal, it is a shell.",
        footer = {
            "  agora sql",
            "  agora sql --budget 10@1s -e \"SELECT count(*) FROM sales\"",
            "  agora sql --format csv -f report.sql"
        })
final class SqlCommand implements Callable<Integer> {
    static final class Source {
        @Option(names = "-e", paramLabel = "SQL", description = "The statements.")
        @Nullable
        String text;

        @Option(names = "-f", paramLabel = "FILE", description = "A UTF-8 file of statements.")
        @Nullable
        Path file;
    }

    @Mixin
    SiteUrl site = new SiteUrl();

    @ArgGroup
    Source source = new Source();

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Option(
            names = "--escape-formulas",
            description = "In CSV, puts an apostrophe before text that a spreadsheet would run as a formula.")
    boolean escapeFormulas;

    @Option(names = "--budget", paramLabel = "CURVE", description = "What answers are worth, as in '10@1s, 2@30s'.")
    @Nullable
    String budget;

    @Override
    public Integer call() throws IOException, SQLException {

        Properties settings = new Properties();
        if (budget != null) {
            settings.setProperty("budget", budget);
        }
        try (Reader input = open();
                Connection connection = site.connect(settings)) {
            if (source.text == null
                    && source.file == null
                    && Terminals.isAttached(SystemStream.Input)
                    && Terminals.isAttached(SystemStream.Output)) {
                converse(connection);
                return 0;
            }
            Screen screen = Screen.plain(Format.standardOutput(), new PrintWriter(System.err, true, UTF_8));
            return new Interpreter(connection, screen, format, escapeFormulas).run(input, source.file) ? 0 : 1;
        } catch (CharacterCodingException e) {
            throw new CommandFailure(Objects.toString(source.file, "the input") + " is not UTF-8 text");
        }
    }

    private Reader open() throws IOException {
        if (source.text != null) {
            return new StringReader(source.text);
        }
        if (source.file != null && Files.isDirectory(source.file)) {
            throw new CommandFailure(source.file + " is a folder");
        }
        return source.file != null
                ? Files.newBufferedReader(source.file)
                : new BufferedReader(new InputStreamReader(System.in, UTF_8.newDecoder()));
    }

    private void converse(Connection connection) throws IOException, SQLException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .provider("jni")
                .graphemeCluster(false)
                .build()) {
            new Shell(terminal, connection, System.getenv()).run(format, escapeFormulas);
        }
    }
}
