package org.agoradb.cli.backup;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;

/** Makes a backup's objects in order, with each table's rows before any index or view. */
public final class Restoration {
    private final Connection agora;
    private final Archive archive;
    private final Manifest manifest;
    private final List<String> sites;
    private final Deque<Manifest.Item> made = new ArrayDeque<>();

    private Restoration(Connection agora, Archive archive) throws IOException, SQLException {
        this.agora = agora;
        this.archive = archive;
        manifest = archive.verified();
        sites = Rows.sites(agora, "up");
    }

    /** Says how much it loaded. If it fails, it drops what it has made. */
    public static String load(Path folder, Connection agora) throws IOException, SQLException {
        Restoration restoration = new Restoration(agora, new Archive(folder));
        restoration.checkEmpty();
        restoration.manifest.items().forEach(restoration::permitted);
        try (Parquet parquet = new Parquet()) {
            for (Manifest.Item item : restoration.manifest.items()) {
                restoration.restore(item, parquet);
            }
        } catch (SQLException e) {
            throw Problem.CANNOT_RESTORE.with(e.getMessage() + "\n" + restoration.undo());
        }
        return restoration.manifest.summary();
    }

    private void checkEmpty() throws SQLException {
        List<String> down = Rows.sites(agora, "down");
        List<String> found = Rows.of(
                agora,
                "SELECT kind || ' ' || name FROM agora.definitions WHERE kind NOT IN ('role', 'grant') ORDER BY step LIMIT 1",
                row -> row.getString(1));
        if (!found.isEmpty()) {
            throw Problem.CANNOT_RESTORE.with("the federation is not empty: it has " + found.get(0));
        } else if (!down.isEmpty()) {
            throw Problem.CANNOT_RESTORE.with("site " + down.get(0) + " is down, so the federation may not be empty");
        }
    }

    private void restore(Manifest.Item item, Parquet parquet) throws SQLException {
        try {
            List<String> permitted = permitted(item);
            run(item.sql() + placement(item, permitted));
            if (item.isObject()) {
                made.push(item);
            }
            if ((item.holdsRows() || item.kind().equals("stream")) && !permitted.isEmpty()) {
                run("ALTER " + item.kind() + " " + item.quotedName() + " RESTRICT TO " + listed(permitted));
            }
            if (item.holdsRows()) {
                fill(item, parquet);
            }
        } catch (SQLException e) {
            throw new SQLException(item.kind() + " " + item.quotedName() + ": " + e.getMessage(), e.getSQLState(), e);
        }
    }

    /** Among other sites than the backup's, fragments are spread over them all, so tables cut alike stay together. */
    private String placement(Manifest.Item item, List<String> permitted) {
        boolean whole = item.sites().size() == 1;
        if (!item.sites().isEmpty() && (whole ? sites.containsAll(item.sites()) : sites.equals(manifest.sites()))) {
            return " AT " + listed(item.sites());
        }
        return permitted.isEmpty() ? "" : " AT " + listed(whole ? permitted.subList(0, 1) : permitted);
    }

    /** Empty for a table that may be anywhere. */
    private List<String> permitted(Manifest.Item item) {
        List<String> here = item.restrictedTo().stream().filter(sites::contains).toList();
        if (here.isEmpty() && !item.restrictedTo().isEmpty()) {
            throw Problem.CANNOT_RESTORE.with("table " + item.quotedName() + " is restricted to "
                    + listed(item.restrictedTo()) + ", and no such site is here");
        }
        return here;
    }

    private static String listed(List<String> names) {
        return names.stream().map(Words::quoted).collect(joining(", ", "(", ")"));
    }

    private void fill(Manifest.Item table, Parquet parquet) throws SQLException {
        String name = table.quotedName();
        List<Carrier> columns;
        try (Statement statement = agora.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + name + " LIMIT 0")) {
            columns = Carrier.of(none.getMetaData());
        }
        String values = String.join(", ", Collections.nCopies(columns.size(), "?"));
        try (PreparedStatement insert =
                agora.prepareStatement("INSERT INTO " + name + " OVERRIDING SYSTEM VALUE VALUES (" + values + ")")) {
            for (Manifest.Part part : table.parts()) {
                parquet.read(archive.file(part), columns, insert);
            }
        }
        long count = Rows.of(agora, "SELECT count(*) FROM " + name, row -> row.getLong(1))
                .get(0);
        if (count != table.countRows()) {
            throw new SQLException("it has " + count + " rows, and the manifest says " + table.countRows());
        }
    }

    private String undo() {
        try {
            for (Manifest.Item item : made) {
                run("DROP " + item.kind() + " " + item.quotedName());
            }
            return "What had been restored was dropped again.";
        } catch (SQLException e) {
            return "Part of the backup is still there. Drop what agora.definitions lists before trying again.";
        }
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = agora.createStatement()) {
            statement.execute(sql);
        }
    }
}
