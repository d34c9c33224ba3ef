package org.agoradb.providers.http;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.type.SqlType;
import org.agoradb.providers.Changes;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;

/** A web service, whose tables its owner has described. */
final class WebSource implements Source {
    /** A service tells nothing of its size, so each table is taken to be this large, with a tenth as many keys. */
    private static final int GUESSED_ROWS = 1000;

    private static final Duration LOOK = Duration.ofMillis(50);

    private record Page(Pages pages, List<List<@Nullable Object>> rows) {}

    private final String name;
    private final HttpConfig config;
    private final Caller caller;

    /** Each task has no more calls waiting here than there are threads. */
    private final ExecutorService threads;

    WebSource(String name, HttpConfig config) {
        this.name = name;
        this.config = config;
        this.caller = new Caller(name, config);
        this.threads = Executors.newFixedThreadPool(config.connections(), Chores.named("source-" + name));
    }

    @Override
    public Contents describe(String schema, Predicate<String> wanted) {
        List<Shape> all = schema.equals("public")
                ? config.tables().keySet().stream().map(this::shape).toList()
                : List.of();
        return Contents.of(all, wanted);
    }

    @Override
    public FragmentStatistics measure(TableDefinition table) {
        long width = table.columns().stream()
                .mapToLong(column -> column.type().typicalBytes())
                .sum();
        return new FragmentStatistics(
                GUESSED_ROWS,
                GUESSED_ROWS * width,
                Maps.toMap(
                        table.foreign().orElseThrow().parameters(),
                        id -> new FragmentStatistics.ColumnStatistics(GUESSED_ROWS / 10, 0, 0, null, null)));
    }

    /** It can stop turning pages. */
    @Override
    public boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        return plan instanceof Sort sort && sort.keys().isEmpty() && sort.input() instanceof Scan;
    }

    @Override
    public void read(Request request, Consumer<List<@Nullable Object>> rows) {
        Scan scan = request.plan().all(Scan.class).get(0);
        TableDefinition table = request.tables().apply(scan);
        Endpoint endpoint = endpoint(table);
        Map<String, Endpoint.Field> all = Maps.uniqueIndex(endpoint.fields(), Endpoint.Field::name);
        List<Endpoint.Field> fields = scan.columnIds().stream()
                .map(id -> requireNonNull(all.get(table.column(id).name())))
                .toList();
        Iterator<List<Object>> calls =
                (endpoint.parameters().isEmpty() ? List.of(List.<Object>of()) : request.arguments()).iterator();
        long wanted = request.plan() instanceof Sort sort ? sort.limit().orElseThrow() : Long.MAX_VALUE;
        CompletionService<Page> answers = new ExecutorCompletionService<>(threads);
        Map<Pages, Future<Page>> open = new HashMap<>();
        Consumer<Pages> turn = pages -> open.put(pages, answers.submit(() -> new Page(pages, pages.next(fields))));
        try {
            while (calls.hasNext() || !open.isEmpty()) {
                while (calls.hasNext() && open.size() < config.connections()) {
                    turn.accept(new Pages(name, endpoint, config.base(), caller, calls.next()));
                }
                request.check().run();
                Future<Page> answer = answers.poll(LOOK.toMillis(), TimeUnit.MILLISECONDS);
                if (answer != null) {
                    Page page = answer.get();
                    open.remove(page.pages());
                    page.rows().forEach(rows);
                    wanted -= page.rows().size();
                    if (page.pages().hasNext() && wanted > 0) {
                        turn.accept(page.pages());
                    }
                }
            }
        } catch (ExecutionException e) {
            throw AgoraException.of(e);
        } catch (RejectedExecutionException e) {
            throw Problem.SOURCE_DOWN.with(name, "it has been detached");
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        } finally {
            open.values().forEach(call -> call.cancel(true));
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private Shape shape(String table) {
        Endpoint endpoint = requireNonNull(config.tables().get(table));
        Map<String, SqlType> columns = new LinkedHashMap<>();
        endpoint.fields().forEach(field -> columns.put(field.name(), field.type()));
        return new Shape(table, table, columns, endpoint.parameters());
    }

    private Endpoint endpoint(TableDefinition table) {
        Foreign origin = table.foreign().orElseThrow();
        Endpoint endpoint = config.tables().get(origin.table());
        Changes.require(
                name, table, endpoint == null ? Map.of() : shape(origin.table()).columns());
        if (!requireNonNull(endpoint)
                .parameters()
                .equals(origin.parameters().stream()
                        .map(id -> table.column(id).name())
                        .toList())) {
            throw Changes.error(name, table, "its parameters are now " + endpoint.parameters());
        }
        return endpoint;
    }
}
