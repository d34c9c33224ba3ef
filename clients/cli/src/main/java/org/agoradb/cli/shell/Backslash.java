package org.agoradb.cli.shell;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import org.agoradb.core.error.Problem;

/** The commands that the shell obeys itself. Those that psql has are spelled as there. */
enum Backslash {
    DESCRIBE("\\d", "[NAME]", "Describes a table or view, or lists them all"),
    TABLES("\\dt", "[PATTERN]", "Lists tables, as in \\dt shop.ord*"),
    VIEWS("\\dv", "[PATTERN]", "Lists views"),
    SCHEMAS("\\dn", "", "Lists schemas"),
    ROLES("\\du", "", "Lists users and roles"),
    SITES("\\sites", "", "Lists sites, with their load and what they hold"),
    TIMING("\\timing", "[on|off]", "Shows how long each statement took here"),
    EXPANDED("\\x", "[on|off]", "Prints each column on a line of its own"),
    FORMAT("\\format", "table|csv|json", "Chooses how rows are printed"),
    PAGER("\\pager", "[on|off]", "Pages what does not fit the screen"),
    INCLUDE("\\i", "FILE", "Runs a file"),
    HELP("\\?", "", "Shows this list"),
    QUIT("\\q", "", "Quits, as Ctrl-D does");

    private final String spelling;
    private final String argument;
    private final String purpose;

    Backslash(String spelling, String argument, String purpose) {
        this.spelling = spelling;
        this.argument = argument;
        this.purpose = purpose;
    }

    /** psql's plus, for more detail, is let pass, since all detail is shown anyway. */
    static Backslash named(String typed) {
        return Arrays.stream(values())
                .filter(command -> typed.equals(command.spelling) || typed.equals(command.spelling + "+"))
                .findFirst()
                .orElseThrow(() -> Problem.SYNTAX
                        .with("there is no command " + typed)
                        .hint(
                                typed.equals("\\copy")
                                        ? "agora load reads files, and agora sql --format csv writes them."
                                        : "\\? lists them."));
    }

    static List<String> spellings() {
        return Arrays.stream(values()).map(command -> command.spelling).toList();
    }

    static String help() {
        return Arrays.stream(values())
                .map(command -> "  %-24s%s".formatted(command.spelling + " " + command.argument, command.purpose))
                .collect(joining(
                        "\n",
                        "A statement ends in a semicolon. Tab completes, Ctrl-R searches the history, and Ctrl-C cancels.\n",
                        ""));
    }
}
