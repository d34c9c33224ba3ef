package org.agoradb.providers.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;

/** A database that is reached through JDBC. */
final class SqlSource implements Source {

    /** With fewer rows to come, finding a table's ranges takes longer than they save. */
    private static final int ROWS_PER_RANGE = 25_000;

    private static final int MOST_RANGES = 4;

    /** So many groups can be held all at once. */
    private static final int FEW_GROUPS = 10_000;

    private final String name;
    private final Dialect dialect;
    private final Connections connections;
    private final RemoteCatalog catalog;
    private final Supplier<Boolean> comparesText;

    /** Bounded by the connections, as each has one reader and one thread that cancels it. */
    private final ExecutorService threads;

    SqlSource(String name, Dialect dialect, Connections connections) {
        this.name = name;
        this.dialect = dialect;
        this.connections = connections;
        this.catalog = new RemoteCatalog(name, dialect, this::ask);
        this.comparesText = Suppliers.memoize(() -> dialect.comparesText(this::ask));
        this.threads = Executors.newCachedThreadPool(Chores.named("source-" + name));
    }

    @Override
    public Contents describe(String schema, Predicate<String> wanted) {
        return Contents.of(catalog.shapes(schema), wanted);
    }

    @Override
    public FragmentStatistics measure(TableDefinition table) {
        return catalog.measure(table);
    }

    @Override
    public boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        try {
            Question unused = question(plan, tables);
            return true;
        } catch (Inexact e) {
            return false;
        }
    }

    @Override
    public void read(Request request, Consumer<List<@Nullable Object>> rows) {
        try {
            if (!readAtOnce(request, rows)) {
                stream(request, rows);
            }
        } catch (AgoraException e) {
            if (e.is(Problem.SOURCE_FAILED) || e.is(Problem.SOURCE_MISFIT)) {
                request.plan().all(Scan.class).stream()
                        .map(request.tables())
                        .distinct()
                        .forEach(catalog::recheck);
            }
            throw e;
        }
    }

    @Override
    public void probe() {
        List<List<@Nullable String>> unused = ask("SELECT 1");
    }

    @Override
    public void close() {
        connections.close();
    }

    /** Gives false, and no rows, unless the source groups faster this way and the groups turn out to be few. */
    private boolean readAtOnce(Request request, Consumer<List<@Nullable Object>> rows) {
        if (request.plan().all(Aggregate.class).isEmpty()) {
            return false;
        }
        Question question = question(request.plan(), request.tables());
        if (!dialect.isQuickerAtOnce(
                question,
                FEW_GROUPS,
                (sql, parameters) -> lines(new Question(sql, List.of(parameters)), request.check()))) {
            return false;
        }
        List<List<@Nullable Object>> groups =
                fetch(question.limitedTo(FEW_GROUPS + 1), request.plan().columns(), request.check());
        if (groups.size() <= FEW_GROUPS) {
            groups.forEach(rows);
        }
        return groups.size() <= FEW_GROUPS;
    }

    /** A plan, which may have to wait for a lock, and so must be cancelled with its task. */
    private List<List<@Nullable String>> lines(Question question, Runnable check) {
        return fetch(question, List.of(new Column(1, "plan", SqlType.TEXT)), check).stream()
                .map(line -> Collections.<@Nullable String>singletonList((String) line.get(0)))
                .toList();
    }

    private List<List<@Nullable Object>> fetch(Question question, List<Column> columns, Runnable check) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Reading reading = new Reading(name, connections, threads, columns)) {
            reading.start(connections.take(check), question, false);
            reading.drain(check, rows::add);
        }
        return rows;
    }

    private void stream(Request request, Consumer<List<@Nullable Object>> rows) {
        // All is asked before a connection is held, or readers could hold them all and wait for one more.
        List<RemoteCatalog.Range> ranges = ranges(request);
        Map<Scan, RemoteQuery.Table> tables = Maps.toMap(
                request.plan().all(Scan.class),
                scan -> catalog.read(scan, request.tables().apply(scan)));
        boolean text = comparesText.get();
        Deque<Connections.Lease> leases = new ArrayDeque<>(List.of(connections.take(request.check())));
        try (Reading reading =
                new Reading(name, connections, threads, request.plan().columns())) {
            Stream.generate(connections::takeSpare)
                    .limit(ranges.size() - 1L)
                    .takeWhile(Optional::isPresent)
                    .forEach(spare -> leases.add(spare.get()));
            List<Connection> all =
                    leases.stream().map(lease -> lease.connection).toList();
            if (all.size() > 1) {
                dialect.shareSnapshot(all.get(0), all.subList(1, all.size()));
            }
            for (int part = 0; part < all.size(); part++) {
                List<String> range = ranges.get(part * ranges.size() / all.size())
                        .through(ranges.get((part + 1) * ranges.size() / all.size() - 1));
                Question question = new RemoteQuery(
                                dialect,
                                text,
                                scan -> requireNonNull(tables.get(scan)).within(range))
                        .of(request.plan());

                reading.start(leases.pop(), question, true);
            }
            reading.drain(request.check(), rows);
        } catch (SQLException e) {
            throw connections.translate(e);
        } finally {
            leases.forEach(Connections.Lease::close);
        }
    }

    /** Only the rows of one table can be cut by its key. */
    private List<RemoteCatalog.Range> ranges(Request request) {
        int parts = (int) Math.min(MOST_RANGES, request.expectedRows() / ROWS_PER_RANGE);
        boolean plain = request.plan().all(Operator.class).stream()
                .allMatch(step -> step instanceof Scan || step instanceof Filter || step instanceof Project);
        return plain && parts > 1
                ? catalog.ranges(
                        request.tables().apply(request.plan().all(Scan.class).get(0)), parts)
                : List.of(RemoteCatalog.Range.WHOLE);
    }

    private Question question(Operator plan, Function<Scan, TableDefinition> tables) {
        return new RemoteQuery(dialect, comparesText.get(), scan -> catalog.read(scan, tables.apply(scan))).of(plan);
    }

    /** For the source's own catalog, whose few rows are all read as text. */
    private List<List<@Nullable String>> ask(String sql, String... parameters) {
        try (Connections.Lease lease = connections.take(() -> {});
                PreparedStatement statement = new Question(sql, List.of(parameters)).prepare(lease.connection)) {
            statement.setQueryTimeout((int) Math.max(1, connections.timeout().toSeconds()));
            ResultSet result = statement.executeQuery();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                while (row.size() < result.getMetaData().getColumnCount()) {
                    row.add(result.getString(row.size() + 1));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw connections.translate(e);
        }
    }
}
