package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.agoradb.cli.shell.Screen;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and the one place where a failure becomes a message and an exit status. */
@Command(
        name = "agora",
        description = "A federated SQL database run as an economy.",
        subcommands = {
            DemoCommand.class,
            LocalCommand.class,
            SiteCommand.class,
            SqlCommand.class,
            LoadCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            PolicyCommand.class,
            BenchCommand.class
        },
        footer = {
            "  agora local up --dir /tmp/market",
            "  agora load --table sales sales.csv",
            "  agora sql -e \"SELECT count(*) FROM sales\""
        })
public final class Agora {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        CommandLine agora = new CommandLine(new Agora())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, unused) -> reportUsage(mistake))
                .setExecutionExceptionHandler(Agora::reportFailure);
        headExamples(agora);
        return agora;
    }

    @Command(
            description = "Prints a script that completes commands and options in bash and zsh.",
            footer = "  source <(agora completion)")
    void completion() {
        System.out.print(completionScript());
    }

    static String completionScript() {
        return AutoComplete.bash("agora", commandLine());
    }

    @Command(description = "Prints the path of the JDBC driver, one self-contained jar.", footer = "  agora driver")
    void driver() {
        System.out.println(home().resolve("driver/agora-jdbc.jar"));
    }

    /** The distribution's folder, which the launcher names. */
    static Path home() {
        return Path.of(System.getProperty("agora.home"));
    }

    /** A command's footer is its example. */
    private static void headExamples(CommandLine command) {
        command.getCommandSpec().usageMessage().footerHeading("%nExample:%n");
        command.getSubcommands().values().forEach(Agora::headExamples);
    }

    private static String describe(SQLException error) {
        return "ERROR " + error.getSQLState() + ": " + Screen.harmless(String.valueOf(error.getMessage()));
    }

    private static int reportUsage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        command.getErr().println(mistake.getMessage());
        if (!UnmatchedArgumentException.printSuggestions(mistake, command.getErr())) {
            command.usage(command.getErr());
        }
        return CommandLine.ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command, ParseResult unused) throws Exception {
        if (failure instanceof SQLException error) {
            System.err.println(describe(error));
        } else if (failure instanceof AgoraException || failure instanceof CommandFailure) {
            System.err.println("agora: " + failure.getMessage());
        } else if (failure instanceof IOException error) {
            System.err.println("agora: " + FileErrors.describe(error));
        } else {
            throw failure;
        }
        return CommandLine.ExitCode.SOFTWARE;
    }
}
