package org.agoradb.optimizer;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Change;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.ColumnDefinition;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.change.ChangeBinder;
import org.agoradb.optimizer.define.DefinitionBinder;
import org.agoradb.optimizer.plan.EndlessPlan;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** One statement on its way from syntax to command. */
final class Compilation {
    private final Context context;
    private final Binding binding;
    private final Planner planner;
    private final Planner forWrites;

    Compilation(Context context, List<? extends @Nullable Object> parameters) {
        this(context, parameters, Binding.Purpose.RUN);
    }

    Compilation(Context context, List<? extends @Nullable Object> parameters, Binding.Purpose purpose) {
        this.context = context;
        Folding folding = new Folding(Optional.of(context.now()));
        Ids ids = new Ids();
        binding = new Binding(context.definitions(), context.schema(), parameters, folding, ids, purpose);
        planner = new Planner(context, binding, folding, context.currency());
        forWrites = new Planner(context, binding, folding, Currency.CURRENT);
    }

    Command command(Statement statement) {
        if (statement instanceof Selection selection) {
            return query(selection);
        } else if (statement instanceof Statement.Write write) {
            return new ChangeBinder(binding, forWrites, write).bind(List.of());
        } else if (statement instanceof Statement.Watch watch) {
            return plain(watch).orElseGet(() -> watch(watch));
        } else if (statement instanceof Ddl ddl) {
            return new DefinitionBinder(context, binding, forWrites).bind(ddl);
        } else if (statement instanceof Statement.Explain explain) {
            return explain(explain.mode(), command(explain.subject()));
        } else if (statement instanceof Statement.Analyze analyze) {
            return new Command.Analyze(
                    analyze.tables().isEmpty() ? allTables() : Lists.map(analyze.tables(), this::usable));
        }
        return ((Statement.Ready) statement).command();
    }

    Binding binding() {
        return binding;
    }

    /** Empty for a statement that is no write, says itself what to return, or has no keys. */
    Optional<Command> returning(Statement statement, List<String> columns) {
        if (!(statement instanceof Statement.Write write) || !write.returning().isEmpty()) {
            return Optional.empty();
        }
        TableDefinition table = binding.table(write.table());
        if (table.events().isPresent()) {
            return Optional.empty();
        }
        List<Selection.Item> keys = Lists.map(
                columns.isEmpty()
                        ? keysOf(table)
                        : Lists.map(columns, name -> table.column(name).isPresent() ? name : Ascii.toLowerCase(name)),
                name -> new Selection.Item(
                        new Expr.Name(
                                List.of(write.alias(), name), write.table().place()),
                        Optional.empty()));
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        command(new Statement.Write(write.with(), write.table(), write.alias(), write.action(), keys)));
    }

    private static List<String> keysOf(TableDefinition table) {
        List<String> identities = table.columns().stream()
                .filter(column -> column.identity().isPresent())
                .map(ColumnDefinition::name)
                .toList();
        return !identities.isEmpty()
                ? identities
                : table.indexes().stream()
                        .filter(index -> index.kind() == IndexDefinition.Kind.PRIMARY)
                        .flatMap(key -> key.columns().stream())
                        .map(id -> table.column(id).name())
                        .toList();
    }

    private Query query(Selection selection) {
        BoundQuery bound = BoundQuery.of(selection, binding);
        return planner.query(bound.plan(), bound.columns());
    }

    /** The statement with {@code stream} for a column, if there is such a column. */
    private Optional<Command> plain(Statement.Watch watch) {
        try {
            return watch.plain().map(this::command);
        } catch (AgoraException e) {
            if (e.is(Problem.NO_SUCH_COLUMN) || e.is(Problem.NO_SUCH_FUNCTION) || e.is(Problem.NOT_SUPPORTED)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Command watch(Statement.Watch watch) {
        ExpressionBinder constants = new ExpressionBinder(binding, Scope.root());
        Selection query = watch.query();
        long limit = Long.MAX_VALUE;
        if (query instanceof Selection.Ordered ordered && ordered.limit().isPresent() && !ordered.withTies()) {
            limit = constants.in("LIMIT").constant(ordered.limit().get(), "LIMIT", SqlType.BIGINT) instanceof Long rows
                    ? rows
                    : limit;
            query = new Selection.Ordered(ordered.body(), ordered.order(), ordered.offset(), Optional.empty(), false);
        }
        if (limit < 0) {
            throw Problem.BAD_ROW_COUNT.with("LIMIT");
        }
        Binding endless = binding.forContinuing();
        BoundQuery bound = BoundQuery.of(query, endless);
        return new Command.Watch(
                binding.isDescribing() ? bound.plan() : EndlessPlan.of(bound.plan(), endless),
                bound.columns(),
                watch.startingAt().map(constants::startingAt),
                limit);
    }

    /** Rows that could see or clash with each other's effects must be inserted one by one. */
    Optional<Command> batch(Statement statement, List<? extends List<? extends @Nullable Object>> batch) {
        return statement instanceof Statement.Write write
                        && write.with().isEmpty()
                        && write.returning().isEmpty()
                        && isPlain(write.action())
                        && !batch.isEmpty()
                ? Optional.of(new ChangeBinder(binding, forWrites, write).bind(batch))
                        .filter(command -> !readsTables(command))
                : Optional.empty();
    }

    private static boolean isPlain(Statement.Action action) {
        return action instanceof Statement.Insert insert
                && insert.onConflict().isEmpty()
                && insert.source().orElse(null) instanceof Selection.Values;
    }

    private static boolean readsTables(Command command) {
        Change change = command instanceof Command.Numbered numbered
                ? numbered.startingAt().apply(0)
                : (Change) command;
        return change.source() instanceof Query query
                && query.pushed().tasks().stream()
                        .anyMatch(task -> task.holder().isPresent());
    }

    /** A write is explained by the query that finds its rows. */
    private static Command explain(Command.Explain.Mode mode, Command subject) {
        if (subject instanceof Query query) {
            return new Command.Explain(mode, query);
        } else if (mode != Command.Explain.Mode.ANALYZE
                && subject instanceof Change change
                && change.source() instanceof Query query) {
            return new Command.Explain(mode, query);
        } else if (subject instanceof Command.Watch) {
            throw Problem.NOT_CONTINUOUS.with("EXPLAIN");
        }
        throw Problem.NOT_SUPPORTED
                .with("explaining this statement")
                .hint("EXPLAIN takes a query; without ANALYZE, also a write that reads a table.");
    }

    /** Measuring is work that nobody pays for. */
    private TableDefinition usable(Expr.Name name) {
        TableDefinition table = binding.table(name);
        binding.rights().requireAny(table, Privilege.SELECT, Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE);
        return table;
    }

    private List<TableDefinition> allTables() {
        return context.definitions().relations(context.schema()).stream()
                .filter(TableDefinition.class::isInstance)
                .map(TableDefinition.class::cast)
                .filter(binding.rights()::mayUse)
                .toList();
    }
}
