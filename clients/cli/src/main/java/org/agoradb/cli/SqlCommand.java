package org.agoradb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.agoradb.core.command.Script;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        description = "Runs statements separated by semicolons, from -e, -f or standard input, up to the first error.")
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
                Connection connection = site.connect(settings);
                Statement statement = connection.createStatement()) {
            return run(new Script(input), statement);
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

    @SuppressWarnings("SystemConsoleNull") // Its successor, isTerminal, is not in Java 17.
    private int run(Script script, Statement statement) throws IOException {
        boolean interactive = source.text == null && source.file == null && System.console() != null;
        Writer out = Format.standardOutput();
        while (true) {
            if (interactive) {
                System.err.print("agora> ");
            }
            Optional<Script.Entry> next = script.next();
            if (next.isEmpty()) {
                return 0;
            }
            try {
                execute(next.get().sql(), statement, out);
            } catch (SQLException e) {
                out.flush();
                System.err.println(Agora.describe(e));
                if (source.file != null) {
                    System.err.println("In the statement at " + source.file + ":"
                            + next.get().line());
                }
                if (!interactive) {
                    return 1;
                }
            }
        }
    }

    private void execute(String sql, Statement statement, Writer out) throws IOException, SQLException {
        boolean hasRows = statement.execute(sql);
        warn(statement.getConnection().getWarnings());
        statement.getConnection().clearWarnings();
        if (hasRows) {
            format.print(statement.getResultSet(), out);
            out.flush();
            warn(statement.getWarnings());
        } else if (format == Format.TABLE) {
            long changed = statement.getLargeUpdateCount();
            System.err.println(changed == 0 ? "OK" : "OK, " + TextTable.rows(changed));
        }
    }

    private static void warn(@Nullable SQLWarning first) {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            System.err.println("WARNING " + warning.getSQLState() + ": " + warning.getMessage());
        }
    }
}
