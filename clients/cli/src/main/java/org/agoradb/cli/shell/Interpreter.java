package org.agoradb.cli.shell;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.agoradb.core.command.Script;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/** Runs a script's statements and backslash commands in turn, up to the first error. */
public final class Interpreter {
    private static final int DEEPEST_INCLUDE = 16;
    private static final Pattern OPENS = Pattern.compile("(?i)(begin|start)\\b");
    private static final Pattern ENDS = Pattern.compile("(?i)(commit|rollback|end|abort)\\b(?!\\s+(prepared|to)\\b)");

    enum Transaction {
        NONE,
        OPEN,
        FAILED
    }

    private final Screen screen;
    private final Printer printer;
    private final Listings listings;
    private Transaction transaction = Transaction.NONE;
    private boolean quit;
    private int depth;

    public Interpreter(Connection connection, Screen screen, Format format, boolean escapesFormulas) {
        this.screen = screen;
        printer = new Printer(connection, screen, format, escapesFormulas);
        listings = new Listings(new Catalog(connection), printer, screen);
    }

    /**
     * Whether all went well.
     *
     * @param file where the text is from, to be named with an error
     */
    public boolean run(Reader text, @Nullable Path file) throws IOException {
        Script script = new Script(text);
        while (!quit && !screen.isInterrupted()) {
            Optional<Script.Entry> entry = script.next();
            if (entry.isEmpty()) {
                break;
            } else if (!run(entry.get().sql())) {
                if (file != null) {
                    screen.say("In the statement at " + file + ":" + entry.get().line());
                }
                return false;
            }
        }
        return true;
    }

    boolean hasQuit() {
        return quit;
    }

    Transaction transaction() {
        return transaction;
    }

    private boolean run(String sql) throws IOException {
        try {
            if (sql.startsWith("\\")) {
                return obey(sql);
            }
            runStatement(sql);
            return true;
        } catch (SQLException e) {
            screen.say(Caret.describe(e, sql));
        } catch (AgoraException e) {
            screen.say("ERROR " + e.sqlState() + ": " + e.getMessage()
                    + (e.hint().isEmpty() ? "" : "\nHint: " + e.hint()));
        }
        return false;
    }

    private void runStatement(String sql) throws IOException, SQLException {
        boolean ends = ENDS.matcher(sql).lookingAt();
        try {
            printer.run(sql);
        } catch (SQLException e) {
            boolean understood = !Problem.SYNTAX.sqlState().equals(e.getSQLState());
            transaction =
                    transaction == Transaction.NONE || (ends && understood) ? Transaction.NONE : Transaction.FAILED;
            throw e;
        }
        transaction = ends ? Transaction.NONE : OPENS.matcher(sql).lookingAt() ? Transaction.OPEN : transaction;
    }

    private boolean obey(String line) throws IOException, SQLException {
        List<String> words = Splitter.on(CharMatcher.whitespace())
                .omitEmptyStrings()
                .trimResults()
                .limit(2)
                .splitToList(line);
        String argument = words.size() > 1 ? words.get(1) : "";
        Backslash command = Backslash.named(words.get(0));
        switch (command) {
            case DESCRIBE -> listings.describe(argument);
            case TABLES -> listings.relations(argument, "table");
            case VIEWS -> listings.relations(argument, "view");
            case SCHEMAS -> printer.query("SELECT * FROM agora.schemas ORDER BY 1");
            case ROLES -> printer.query("SELECT * FROM agora.roles ORDER BY 1");
            case SITES -> listings.sites();
            case TIMING -> printer.timed = toggled("Timing", printer.timed, argument);
            case EXPANDED -> printer.expanded = toggled("Expanded display", printer.expanded, argument);
            case PAGER -> printer.paged = toggled("Paging", printer.paged, argument);
            case FORMAT ->
                printer.format = Enums.getIfPresent(Format.class, Ascii.toUpperCase(argument))
                        .toJavaUtil()
                        .orElseThrow(() -> Problem.BAD_ARGUMENT.with("\\format takes table, csv or json"));
            case INCLUDE -> {
                return include(argument);
            }
            case HELP -> screen.say(Backslash.help());
            case QUIT -> quit = true;
        }
        return true;
    }

    private boolean toggled(String what, boolean now, String argument) {
        boolean on = switch (Ascii.toLowerCase(argument)) {
            case "" -> !now;
            case "on" -> true;
            case "off" -> false;
            default -> throw Problem.BAD_ARGUMENT.with(what + " is on or off, not \"" + argument + "\"");
        };
        screen.say(what + " is " + (on ? "on." : "off."));
        return on;
    }

    private boolean include(String name) {
        if (name.isEmpty()) {
            throw Problem.BAD_ARGUMENT.with("\\i takes a file's name");
        } else if (depth == DEEPEST_INCLUDE) {
            throw Problem.BAD_ARGUMENT.with("files include each other more than " + DEEPEST_INCLUDE + " deep");
        }
        depth++;
        try {
            Path file = Path.of(name.replaceFirst("^'(.*)'$", "$1"));
            try (Reader text = Files.newBufferedReader(file)) {
                return run(text, file);
            }
        } catch (IOException e) {
            throw Problem.BAD_ARGUMENT.with("cannot run " + name + ": " + FileErrors.describe(e));
        } catch (InvalidPathException e) {
            throw Problem.BAD_ARGUMENT.with("cannot run " + name + ": " + e.getReason());
        } finally {
            depth--;
        }
    }
}
