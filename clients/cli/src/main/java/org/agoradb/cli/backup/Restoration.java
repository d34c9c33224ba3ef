package org.agoradb.cli.backup;

import org.agoradb.core.error.AgoraException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.sql.Connection;
import java.util.Deque;
import java.io.IOException;
import java.util.List;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import org.agoradb.core.error.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.agoradb.core.id.Words;
import static java.util.stream.Collectors.joining;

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
        try (Parquet parquet = new Parquet()) {
            for (Manifest.Item item : restoration.manifest.items()) {
                restoration.restore(item, parquet);
            }
        } catch (SQLException | AgoraException e) {
            throw Problem.CANNOT_RESTORE.with(e.getMessage() + "\n" + restoration.undo());
        }
        return restoration.manifest.summary();
    }

    private void checkEmpty() throws SQLException {
        List<String> down = Rows.sites(agora, "down");
        List<String> found = Rows.of(
                agora,
                "SELECT kind || ' ' || name FROM agora.definitions ORDER BY step LIMIT 1",
                row -> row.getString(1));
        if (!found.isEmpty()) {
            throw Problem.CANNOT_RESTORE.with("the federation is not empty: it has " + found.get(0));
        } else if (!down.isEmpty()) {
            throw Problem.CANNOT_RESTORE.with("site " + down.get(0) + " is down, so the federation may not be empty");
        }
    }

    private void restore(Manifest.Item item, Parquet parquet) throws SQLException {
        try {
            run(item.sql() + placement(item));
            made.push(item);
            if (item.holdsRows()) {
                fill(item, parquet);
            }
        } catch (SQLException e) {
            throw new SQLException(item.kind() + " " + item.quotedName() + ": " + e.getMessage(), e.getSQLState(), e);
        }
    }

    /** Among other sites than the backup's, fragments are spread over them all, so tables cut alike stay together. */
    private String placement(Manifest.Item item) {
        boolean kept = item.sites().size() == 1 ? sites.containsAll(item.sites()) : sites.equals(manifest.sites());
        return kept && item.holdsRows()
                ? item.sites().stream().map(Words::quoted).collect(joining(", ", " AT (", ")"))
                : "";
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
        long count = Rows.of(agora, "SELECT count(*) FROM " + name, row -> row.getLong(1)).get(0);
        if (count != table.countRows()) {
            throw Problem.CANNOT_RESTORE.with(
                    "table " + name + " has " + count + " rows, and the manifest says " + table.countRows());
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
