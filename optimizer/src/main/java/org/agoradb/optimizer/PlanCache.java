package org.agoradb.optimizer;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.agoradb.core.access.Rights;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Query;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.LinkQuality;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.StridedPlan;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.Coercion;
import org.agoradb.optimizer.change.ChangeBinder;
import org.agoradb.optimizer.parse.Parser;
import org.agoradb.optimizer.plan.Occasion;
import org.agoradb.optimizer.plan.Planner;
import org.agoradb.optimizer.plan.PreparedQuery;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Ids;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.rewrite.SiftConstants;
import org.agoradb.optimizer.syntax.Selection;
import org.agoradb.optimizer.syntax.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the plans of queries, updates and deletes by their shape, and the syntax of all statements. A plan names no row,
 * so no result is ever kept.
 */
final class PlanCache {
    /** A longer statement mostly spells out rows, and does not come twice. */
    private static final int LONGEST_KEPT = 20_000;

    private static final int MOST_CHARACTERS = 500_000;
    private static final int LEAST_CHARACTERS = 250;
    private static final int MOST_TERMS = 200_000;

    /** The most text that a kept plan takes in from its parameters. */
    private static final int LONGEST_FIXED = 2000;

    /** {@code types} has one for each parameter, and nothing for a NULL. Superusers, who have no {@code rights} here, share plans. */
    private record Shape(
            String sql,
            List<Optional<SqlType>> types,
            String schema,
            Currency currency,
            LinkQuality link,
            long catalogVersion,
            Optional<Rights> rights) {}

    /** {@code fixed} has the parameters whose values the plan depends on. */
    private record Prepared(PreparedQuery rows, Function<Query, Command> completion, Map<Integer, Literal> fixed) {
        boolean suits(List<Literal> parameters) {
            return fixed.entrySet().stream().allMatch(entry -> entry.getValue().equals(parameters.get(entry.getKey())));
        }

        long fixedLength() {
            return fixed.values().stream()
                    .map(Literal::value)
                    .mapToLong(value -> value instanceof String text
                            ? text.length()
                            : value instanceof ByteString bytes ? bytes.size() : 0)
                    .sum();
        }
    }

    private final Cache<String, Statement> syntax = bounded(MOST_CHARACTERS, (sql, statement) -> weight(sql));
    private final Cache<String, Integer> parameterCounts = bounded(MOST_CHARACTERS, (sql, count) -> weight(sql));
    private final Cache<PreparedQuery.Variant, Query> variants = bounded(MOST_TERMS, (variant, query) -> terms(query));
    private final Cache<Shape, Prepared> shapes = Caffeine.newBuilder()
            .maximumWeight(MOST_CHARACTERS)
            .<Shape, Prepared>weigher((shape, prepared) -> weight(shape.sql) + (int) prepared.fixedLength())
            .<Shape, Prepared>removalListener((shape, gone, cause) -> forget(requireNonNull(gone).rows))
            .executor(Runnable::run)
            .build();

    int parameterCount(String sql) {
        return parameterCounts.get(sql, unknown -> new Parser(sql).parameterCount());
    }

    Statement parse(String sql) {
        Statement known = syntax.getIfPresent(sql);
        if (known != null) {
            return known;
        }
        Statement parsed = new Parser(sql).parse();
        if (sql.length() <= LONGEST_KEPT) {
            syntax.put(sql, parsed);
        }
        return parsed;
    }

    Command plan(String sql, List<? extends @Nullable Object> parameters, Context context) {
        Statement statement = parse(sql);
        // An insert of values needs no plan, and bids that choose a plan are of the moment.
        boolean keeps = sql.length() <= LONGEST_KEPT
                && context.market().isEmpty()
                && (statement instanceof Selection
                        || (statement instanceof Statement.Write write
                                && !(write.action() instanceof Statement.Insert)));
        try {
            if (keeps) {
                return prepared(sql, statement, parameters, context);
            }
        } catch (AgoraException e) {
            // With its values it either has a plan, or fails at the place where the mistake is. No limit depends on
            // them.
            if (e.is(Problem.PAST_LIMIT)) {
                throw e;
            }
        }
        return new Compilation(context, parameters).command(statement);
    }

    private Command prepared(
            String sql, Statement statement, List<? extends @Nullable Object> values, Context context) {
        List<Literal> parameters = Lists.map(values, Coercion::literal);
        Shape shape = new Shape(
                sql,
                Lists.map(
                        parameters, value -> Optional.ofNullable(value.value()).map(present -> value.type())),
                context.schema(),
                context.currency(),
                context.link(),
                context.definitions().version(),
                Optional.of(context.definitions().rights()).filter(rights -> !rights.superuser()));
        Occasion occasion = new Occasion(parameters, context.now());
        Prepared prepared = shapes.getIfPresent(shape);
        if (prepared == null || !prepared.suits(parameters)) {
            Binding binding = new Binding(
                    context.definitions(),
                    context.schema(),
                    values,
                    Folding.TIMELESS,
                    new Ids(),
                    Binding.Purpose.PREPARE);
            prepared = prepare(statement, parameters, context, binding);
            if (binding.readsSystemTable() || binding.namesUser() || prepared.fixedLength() > LONGEST_FIXED) {
                Query query = prepared.rows.on(occasion, bounded(0, (variant, unkept) -> 1));
                return binding.readsSystemTable() && statement instanceof Selection
                        ? sifted(query)
                        : prepared.completion.apply(query);
            }
            shapes.put(shape, prepared);
        }
        return prepared.completion.apply(prepared.rows.on(occasion, variants));
    }

    /** A query that Java can answer from system tables is not put on the market. */
    private static Command sifted(Query query) {
        StridedPlan plan = new StridedPlan(
                Lists.map(query.pushed().tasks(), task -> task.withPlan(SiftConstants.apply(task.plan()))));
        return plan.last().plan() instanceof Operator.Constants known
                ? new Command.Listing(query.columns(), known.rows())
                : new Query(query.columns(), plan, query.gathered(), query.viaView(), query.without(), query.unions());
    }

    private static Prepared prepare(Statement statement, List<Literal> parameters, Context context, Binding binding) {
        if (statement instanceof Selection selection) {
            BoundQuery bound = BoundQuery.of(selection, binding);
            return new Prepared(
                    new PreparedQuery(context, binding, context.currency(), bound.plan(), bound.columns()),
                    query -> query,
                    Maps.toMap(binding.fixed(), parameters::get));
        }
        Planner planner = new Planner(context, binding, Folding.TIMELESS, Currency.CURRENT);
        ChangeBinder.Draft draft = new ChangeBinder(binding, planner, (Statement.Write) statement).draft();
        return new Prepared(
                new PreparedQuery(
                        context,
                        binding,
                        Currency.CURRENT,
                        draft.rows(),
                        draft.rows().columns()),
                draft.completion()::apply,
                Maps.toMap(binding.fixed(), parameters::get));
    }

    private void forget(PreparedQuery query) {
        variants.asMap().keySet().removeIf(variant -> variant.query().equals(query));
    }

    private static int terms(Query query) {
        return query.pushed().tasks().stream()
                .flatMap(task -> task.plan().all(Operator.class).stream())
                .mapToInt(operator -> operator.columns().size()
                        + operator.expressions().stream()
                                .mapToInt(Rewriting::size)
                                .sum())
                .sum();
    }

    private static int weight(String sql) {
        return Math.max(LEAST_CHARACTERS, sql.length());
    }

    private static <K, V> Cache<K, V> bounded(int most, ToIntBiFunction<K, V> weight) {
        return Caffeine.newBuilder()
                .maximumWeight(most)
                .<K, V>weigher(weight::applyAsInt)
                .executor(Runnable::run)
                .build();
    }
}
