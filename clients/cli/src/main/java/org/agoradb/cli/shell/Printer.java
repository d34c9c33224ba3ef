package org.agoradb.cli.shell;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one statement and prints its outcome, in the way that the user has chosen. */
final class Printer {
    private record Receipt(String query, String cost, String delay) {}

    private final Connection connection;
    private final Screen screen;
    private final boolean escapesFormulas;

    Format format;
    boolean expanded;
    boolean timed;
    boolean paged = true;

    Printer(Connection connection, Screen screen, Format format, boolean escapesFormulas) {
        this.connection = connection;
        this.screen = screen;
        this.format = format;
        this.escapesFormulas = escapesFormulas;
    }

    /** A statement of the user's. */
    void run(String sql) throws IOException, SQLException {
        Optional<Receipt> earlier = receipt();
        Stopwatch clock = Stopwatch.createStarted();
        try (Statement statement = connection.createStatement()) {
            if (!print(statement, LiveWriter.suits(sql), () -> statement.execute(sql)) && format == Format.TABLE) {
                long changed = statement.getLargeUpdateCount();
                screen.say(changed == 0 ? "OK" : "OK, " + TextTable.rows(changed));
            }
        }
        double millis = clock.elapsed().toNanos() / 1e6;
        // A statement that buys nothing leaves the receipt of an earlier one.
        receipt()
                .filter(receipt -> !earlier.equals(Optional.of(receipt)))
                .ifPresent(
                        receipt -> screen.say("Cost " + receipt.cost() + " credits, delay " + receipt.delay() + " ms"));
        if (timed) {
            screen.say(String.format(Locale.ROOT, "Time: %.3f ms", millis));
        }
    }

    /** A query of the shell's own. */
    void query(String sql, String... parameters) throws IOException, SQLException {
        try (PreparedStatement query = Catalog.prepare(connection, sql, parameters)) {
            print(query, false, query::execute);
        }
    }

    private interface Execution {
        boolean givesRows() throws SQLException;
    }

    /** Whether there were rows. */
    private boolean print(Statement statement, boolean endless, Execution execution) throws IOException, SQLException {
        try (Screen.Turn turn = screen.begin(statement, paged && !endless)) {
            if (!execution.givesRows()) {
                return false;
            }
            ResultSet rows = statement.getResultSet();
            Writer out = endless ? new LiveWriter(turn.show(rows), () -> warnMeanwhile(statement)) : turn.show(rows);
            if (expanded && format == Format.TABLE) {
                new TextTable(rows, out).printExpanded();
            } else {
                format.print(rows, out, escapesFormulas);
            }
        } catch (Screen.Dismissed e) {
            screen.say("(stopped before the last row)");
        } finally {
            warn(connection.getWarnings());
            connection.clearWarnings();
        }
        warn(statement.getWarnings());
        return true;
    }

    private Optional<Receipt> receipt() {
        if (!screen.isWatched()) {
            return Optional.empty();
        }
        try (Statement statement = connection.createStatement();
                ResultSet last = statement.executeQuery("SHOW last_query")) {
            return last.next() && last.getString("query_id") != null
                    ? Optional.of(
                            new Receipt(last.getString("query_id"), last.getString("cost"), last.getString("delay_ms")))
                    : Optional.empty();
        } catch (SQLException e) {
            // A failed transaction shows nothing, and a lost site is reported by the user's own statement.
            return Optional.empty();
        }
    }

    private void warnMeanwhile(Statement statement) {
        try {
            warn(statement.getWarnings());
            statement.clearWarnings();
        } catch (SQLException e) {
            // Reading the next row reports it.
        }
    }

    private void warn(@Nullable SQLWarning first) {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            screen.say("WARNING " + warning.getSQLState() + ": " + warning.getMessage());
        }
    }
}
