package org.agoradb.cli.backup;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/** Reads every table in one transaction, and so at one snapshot. */
public final class Backup {
    private static final int MOST_ATTEMPTS = 3;

    private final Connection agora;
    private final Archive archive;
    private final Set<String> without;

    private record Defined(Manifest.Item item, String fingerprint) {}

    private Backup(Connection agora, Archive archive, Set<String> without) {
        this.agora = agora;
        this.archive = archive;
        this.without = without;
    }

    /** Says how much it wrote. Only the sites that it is to go {@code without} may be down. */
    public static String take(Connection agora, Path folder, Set<String> without) throws IOException, SQLException {
        Backup backup = new Backup(agora, new Archive(folder), without);
        agora.setAutoCommit(false);
        for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
            Optional<Manifest> manifest = backup.attempt();
            if (manifest.isPresent()) {
                return manifest.get().summary();
            }
        }
        throw Problem.CANNOT_BACK_UP.with("definitions changed during each of " + MOST_ATTEMPTS + " attempts");
    }

    private Optional<Manifest> attempt() throws IOException, SQLException {
        archive.claim();
        boolean sealed = false;
        try {
            Optional<Manifest> manifest = write();
            if (manifest.isPresent()) {
                archive.seal(manifest.get());
                sealed = true;
            }
            return manifest;
        } finally {
            if (!sealed) {
                archive.clear();
            }
        }
    }

    /**
     * Definitions have no versions, so they are read before the snapshot is taken and again after the rows, and must
     * agree. The second reading is kept, since only its identity counters are sure to be past every row's.
     */
    private Optional<Manifest> write() throws IOException, SQLException {
        List<Defined> before = definitions();
        String taken = Instant.now().toString();
        List<List<Manifest.Part>> parts = new ArrayList<>();
        try (Parquet parquet = new Parquet()) {
            for (Defined defined : before) {
                parts.add(
                        defined.item().holdsRows() ? writeRows(parts.size() + 1, defined.item(), parquet) : List.of());
            }
        } catch (SQLException e) {
            agora.rollback();
            if ("40001".equals(e.getSQLState()) || !agree(before, definitions())) {
                agora.rollback();
                return Optional.empty();
            }
            throw e;
        }
        List<Defined> after = definitions();
        List<String> sites = sitesUp();
        agora.rollback();
        List<Manifest.Item> items = Streams.zip(
                        after.stream(),
                        parts.stream(),
                        (defined, written) -> defined.item().with(written))
                .toList();
        return agree(before, after)
                ? Optional.of(new Manifest(Manifest.FORMAT, taken, sites, items))
                : Optional.empty();
    }

    private static boolean agree(List<Defined> before, List<Defined> after) {
        return before.stream()
                .map(Defined::fingerprint)
                .toList()
                .equals(after.stream().map(Defined::fingerprint).toList());
    }

    private List<Manifest.Part> writeRows(int number, Manifest.Item table, Parquet parquet) throws SQLException {
        List<Manifest.Part> parts = new ArrayList<>();
        try (Statement statement = agora.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + table.quotedName())) {
            do {
                String name = Archive.partName(number, table, parts.size() + 1);
                parts.add(new Manifest.Part(
                        name, parquet.writeSome(rows, archive.folder().resolve(name))));
            } while (!rows.isLast() && rows.getRow() > 0);
        }
        return parts;
    }

    private List<Defined> definitions() throws SQLException {
        sitesUp();
        return Rows.of(
                agora,
                "SELECT kind, schema_name, name, sql, sites, restricted_to, fingerprint FROM agora.definitions ORDER BY step",
                row -> new Defined(
                        new Manifest.Item(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                statement(row),
                                names(row.getString(5)),
                                names(row.getString(6)),
                                List.of()),
                        row.getString(7)));
    }

    /** Only a function's can be missing. */
    private static String statement(ResultSet definition) throws SQLException {
        String sql = definition.getString(4);
        if (sql == null) {
            throw Problem.CANNOT_BACK_UP.with(
                    "the module of function " + definition.getString(2) + "." + definition.getString(3)
                            + " is withheld; connect as a superuser to a site that its publisher trusts");
        }
        return sql;
    }

    private static List<String> names(@Nullable String sites) {
        return sites == null ? List.of() : Splitter.on(", ").splitToList(sites);
    }

    /** A site that is down may be the only one to know of some table or view. */
    private List<String> sitesUp() throws SQLException {
        for (String down : Rows.sites(agora, "down")) {
            if (!without.contains(down)) {
                throw Problem.CANNOT_BACK_UP.with(
                        "site " + down + " is down. Start it or, if it is gone for good, add --without " + down);
            }
        }
        return Rows.sites(agora, "up");
    }
}
