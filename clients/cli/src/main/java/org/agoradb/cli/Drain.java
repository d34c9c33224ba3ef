package org.agoradb.cli;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.agoradb.core.id.Words;

/** Empties a site with the statements that an operator could run. If it is interrupted, it can be run again. */
public final class Drain {
    private static final String RESTRICTED = "42501";

    /** Sites that hold less come first. */
    private static final String OTHER_SITES = """
            SELECT s.site FROM agora.sites s LEFT JOIN agora.fragments f ON f.site = s.site
            WHERE s.state = 'up' AND s.site <> ? GROUP BY s.site ORDER BY coalesce(sum(f.bytes), 0), s.site""";

    /** With each, the sites that hold the same fragment. */
    private static final String HELD = """
            SELECT f.table_schema, f.table_name, f.fragment_id, f.role, f.refresh_every, string_agg(g.site, ' '), t.table_type
            FROM agora.fragments f JOIN agora.fragments g USING (table_schema, table_name, fragment_id)
              LEFT JOIN information_schema.tables t USING (table_schema, table_name)
            WHERE f.site = ? GROUP BY 1, 2, 3, 4, 5, 7 ORDER BY 1, 2, 3""";

    private record Held(String table, String fragment, boolean owned, boolean lags, List<String> holders) {}

    private final Connection connection;
    private final String site;
    private final Consumer<String> progress;
    private final Set<String> restricted = new TreeSet<>();

    /** A continuous query stays with its checkpoints. */
    private final Set<String> queries = new TreeSet<>();

    /** {@code progress} hears each statement that has been run. */
    public Drain(Connection connection, String site, Consumer<String> progress) {
        this.connection = connection;
        this.site = site;
        this.progress = progress;
    }

    public void run() throws SQLException {
        if (rows("SELECT site FROM agora.sites WHERE site = ?").isEmpty()) {
            throw new CommandFailure("the federation has no site named " + site);
        }
        if (!rows("SELECT site FROM agora.traders WHERE site = ? AND buys <> 'nothing'")
                .isEmpty()) {
            throw new CommandFailure("site " + site
                    + " would buy its fragments back: first set buy = 'nothing' under [market] in its pricing.toml");
        }
        // Fragments may split or arrive meanwhile.
        for (List<List<String>> held = movable(); !held.isEmpty(); held = movable()) {
            for (List<String> row : held) {
                Held part = new Held(
                        table(row),
                        "FRAGMENT " + row.get(2),
                        row.get(3).equals("owner"),
                        !row.get(4).isEmpty(),
                        Splitter.on(' ').splitToList(row.get(5)));
                switch (row.get(6)) {
                    case "STREAM" -> releaseStream(part);
                    case "CONTINUOUS QUERY" -> queries.add(part.table());
                    default -> release(part);
                }
            }
        }
        for (List<String> schema : rows("SELECT schema_name FROM agora.schemas WHERE authority = ?")) {
            execute("ALTER SCHEMA " + Words.quoted(schema.get(0)) + " MOVE TO "
                    + Words.quoted(otherSites().get(0)));
        }
        if (!restricted.isEmpty()) {
            throw new CommandFailure(
                    site + " still holds " + String.join(", ", restricted)
                            + ", which RESTRICT TO keeps from every other site that is up. Widen that, or drop the table, and drain again");
        } else if (!queries.isEmpty()) {
            throw new CommandFailure(site + " is still the steward of " + String.join(", ", queries)
                    + ". A continuous query cannot move: drop it, create it again with STARTING AT, and drain again");
        }
    }

    private List<List<String>> movable() throws SQLException {
        return rows(HELD).stream()
                .filter(row -> !restricted.contains(table(row)) && !queries.contains(table(row)))
                .toList();
    }

    private static String table(List<String> held) {
        return Words.quoted(held.get(0)) + "." + Words.quoted(held.get(1));
    }

    /** A fragment keeps as many always-current holders as it had, if there are sites enough. */
    private void release(Held held) throws SQLException {
        String alter = "ALTER TABLE " + held.table();
        List<String> sites = otherSites();
        if (held.owned()) {
            sites.sort(Comparator.comparing(held.holders()::contains));
            if (atFirstPermitted(alter + " MOVE " + held.fragment() + " TO ", sites)
                    .isEmpty()) {
                restricted.add(held.table());
            }
            return;
        }
        sites.removeAll(held.holders());
        if (!held.lags()
                && atFirstPermitted(alter + " COPY " + held.fragment() + " TO ", sites)
                        .isEmpty()) {
            progress.accept("No other site can take over this copy:");
        }
        execute(alter + " DROP COPY OF " + held.fragment() + " AT " + Words.quoted(site));
    }

    /** A stream has one standby at most, so the site's place is given up before another takes it. */
    private void releaseStream(Held held) throws SQLException {
        String alter = "ALTER STREAM " + held.table();
        String copy = alter + " COPY " + held.fragment() + " TO ";
        List<String> sites = otherSites();
        sites.removeAll(held.holders());
        Optional<String> partner =
                held.holders().stream().filter(holder -> !holder.equals(site)).findFirst();
        Optional<String> heir = partner.isPresent() ? partner : atFirstPermitted(copy, sites);
        if (heir.isEmpty()) {
            restricted.add(held.table());
            return;
        }
        execute(
                held.owned()
                        ? alter + " PROMOTE COPY OF " + held.fragment() + " AT " + Words.quoted(heir.get())
                        : alter + " DROP COPY OF " + held.fragment() + " AT " + Words.quoted(site));
        if (partner.isPresent() && atFirstPermitted(copy, sites).isEmpty()) {
            progress.accept("No other site can be the standby of " + held.table() + ".");
        }
    }

    /** Gives the site at which it succeeded. */
    private Optional<String> atFirstPermitted(String statement, List<String> sites) throws SQLException {
        for (String candidate : sites) {
            try {
                execute(statement + Words.quoted(candidate));
                return Optional.of(candidate);
            } catch (SQLException e) {
                if (!RESTRICTED.equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }

    private List<String> otherSites() throws SQLException {
        List<String> sites = new ArrayList<>(Lists.transform(rows(OTHER_SITES), row -> row.get(0)));
        if (sites.isEmpty()) {
            throw new CommandFailure("no other site is up to take what " + site + " holds");
        }
        return sites;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        progress.accept(sql);
    }

    /** The rows of a query about the site, with NULL as the empty text. */
    private List<List<String>> rows(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setString(1, site);
            ResultSet result = query.executeQuery();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Strings.nullToEmpty(result.getString(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
