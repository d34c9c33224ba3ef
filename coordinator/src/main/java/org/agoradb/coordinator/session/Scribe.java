package org.agoradb.coordinator.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.agoradb.coordinator.market.Cancellation;
import org.agoradb.coordinator.write.Rows;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;
import org.agoradb.core.schema.TableDefinition;
import org.jspecify.annotations.Nullable;

/** The session in which a continuous query's steward writes its results and its books, as the query's owner would. */
public final class Scribe implements AutoCloseable {
    private final Session session;
    private final Cancellation cancellation = new Cancellation();

    public Scribe(Home home, TableDefinition query) {
        Warden warden = home.warden();
        // Without users every name has every right, and the owner's is the one to charge.
        session = new Session(
                home,
                warden.roster().roll().isOpen() && !query.access().owner().isEmpty()
                        ? query.access().owner()
                        : warden.onBehalfOf(query),
                new Settings(Map.of()));
        session.keepBooks();
        session.begin(cancellation);
    }

    public String requester() {
        return session.requester();
    }

    /** The rows of a query, or none. */
    @CanIgnoreReturnValue
    public List<List<@Nullable Object>> run(String sql, Object... parameters) {
        List<List<@Nullable Object>> all = new ArrayList<>();
        if (session.execute(sql, Arrays.asList(parameters), cancellation) instanceof Result.Table table) {
            try (Rows rows = table.rows()) {
                for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
                    all.add(row);
                }
            }
        }
        return all;
    }

    /** Adds rows, each of which fills a table's first columns. */
    public void insert(TableDefinition table, List<List<@Nullable Object>> rows) {
        if (!rows.isEmpty()) {
            List<String> columns = table.columns().subList(0, rows.get(0).size()).stream()
                    .map(column -> Words.quoted(column.name()))
                    .toList();
            session.executeBatch(
                    "INSERT INTO " + table.name().quoted() + " (" + String.join(", ", columns) + ") VALUES ("
                            + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")",
                    rows,
                    cancellation,
                    count -> {});
        }
    }

    /** Cancels what is running, and rolls back. Any thread may call it. */
    @Override
    public void close() {
        session.end(Problem.SHUTTING_DOWN.with());
    }
}
