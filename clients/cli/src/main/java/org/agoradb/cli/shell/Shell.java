package org.agoradb.cli.shell;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.agoradb.core.config.FileErrors;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Reads statements at a terminal and runs them, until the user quits. */
public final class Shell {
    /** With long lines cut, since a table that wraps cannot be read. A system without less gets no paging. */
    private static final String USUAL_PAGER = "command -v less >/dev/null && exec less -FSX || exec cat";

    private static final int REMEMBERED_ENTRIES = 2000;

    private final Terminal terminal;
    private final Connection connection;
    private final Map<String, String> environment;

    public Shell(Terminal terminal, Connection connection, Map<String, String> environment) {
        this.terminal = terminal;
        this.connection = connection;
        this.environment = environment;
    }

    public void run(Format format, boolean escapesFormulas) throws IOException, SQLException {
        try (TerminalScreen screen = new TerminalScreen(
                terminal, environment.getOrDefault("AGORA_PAGER", environment.getOrDefault("PAGER", USUAL_PAGER)))) {
            Interpreter interpreter = new Interpreter(connection, screen, format, escapesFormulas);
            Completions completions = new Completions(new Catalog(connection));
            LineReader editor = editor(completions, screen);
            screen.say("Connected to " + connection.getMetaData().getURL() + ". Type \\? for help.");
            while (!interpreter.hasQuit()) {
                try {
                    String input = editor.readLine(prompt(interpreter.transaction()));
                    screen.resume();
                    completions.forget();
                    interpreter.run(new StringReader(Lines.meaning(input)), null);
                } catch (UserInterruptException e) {
                    // Ctrl-C drops what was typed.
                } catch (EndOfFileException e) {
                    break;
                }
            }
            if (interpreter.transaction() != Interpreter.Transaction.NONE) {
                screen.say("The open transaction is rolled back.");
            }
        }
    }

    private LineReader editor(Completions completions, Screen screen) {
        LineReaderBuilder editor = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new Lines())
                .completer(completions)
                .history(new PrivateHistory())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
                .variable(LineReader.HISTORY_SIZE, REMEMBERED_ENTRIES)
                .variable(LineReader.HISTORY_FILE_SIZE, REMEMBERED_ENTRIES)
                // In SQL, ! and \ mean themselves, and blanks within quotes count.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.INSERT_TAB, true);
        String history = environment.getOrDefault(
                "AGORA_HISTORY", environment.getOrDefault("HOME", System.getProperty("user.home")) + "/.agora_history");
        try {
            if (!history.isEmpty()) {
                PrivateHistory.prepare(Path.of(history));
                editor.variable(LineReader.HISTORY_FILE, Path.of(history));
            }
        } catch (IOException e) {
            screen.say("The history will not be kept: " + FileErrors.describe(e));
        }
        return editor.build();
    }

    private static String prompt(Interpreter.Transaction transaction) {
        return switch (transaction) {
            case NONE -> "agora> ";
            case OPEN -> "agora*> ";
            case FAILED -> "agora!> ";
        };
    }
}
