package org.agoradb.sitemanager.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Estimator;
import org.agoradb.core.id.TableId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Mapping;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Wants;
import org.agoradb.core.schema.Foreign;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Casts;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.emit.DuckSql;
import org.agoradb.sitemanager.engine.RowAppender;
import org.agoradb.sitemanager.engine.Workspace;
import org.jspecify.annotations.Nullable;

/** Brings one task's foreign rows into its workspace. */
public final class Fetcher {
    /** Each is a call to the source. */
    private static final int MOST_ARGUMENTS = 10_000;

    /** What a fetcher needs of its site. */
    public record Supplies(Sources sources, Holdings holdings) {
        public boolean isForeign(Scan scan) {
            return holdings.check(scan).isFetched();
        }
    }

    private final Supplies site;
    private final Workspace workspace;
    private final Function<Scan, String> stored;
    private final Runnable check;
    private final Map<TableId, String> landed = new HashMap<>();
    private String inputs = "";

    /** {@code stored} gives the SQL for a scan of the site's own rows. */
    public Fetcher(Supplies site, Workspace workspace, Function<Scan, String> stored, Runnable check) {
        this.site = site;
        this.workspace = workspace;
        this.stored = stored;
        this.check = check;
    }

    /** The same plan over what has been fetched for it. {@code definitions} are those of the task's inputs. */
    public Operator fetchFor(Operator plan, String definitions) {
        inputs = definitions;
        return local(plan);
    }

    /** The SQL for any scan of such a plan. */
    public String select(Scan scan) {
        String table = landed.get(scan.table());
        return table == null ? stored.apply(scan) : table;
    }

    private Operator local(Operator plan) {
        Optional<Wants> wants = Wants.of(plan, this::table);
        if (wants.isPresent()) {
            return called(plan, wants.get(), Map.of(), List.of(List.of()));
        } else if (plan instanceof Scan scan) {
            return !landed.containsKey(scan.table()) && site.isForeign(scan) ? fetched(scan, List.of()) : scan;
        }
        return (plan instanceof Join join ? supplied(join) : Optional.<Operator>empty())
                .or(() -> soleSource(plan).flatMap(source -> pushed(plan, source)))
                .orElseGet(() -> plan.map(new Mapping() {
                    @Override
                    public Operator input(Operator input) {
                        return local(input);
                    }

                    @Override
                    public Expression expression(Expression expression) {
                        return expression.map(this);
                    }
                }));
    }

    /** As much of the plan's top as the source can do, if it can do all that is beneath. */
    private Optional<Operator> pushed(Operator plan, Source source) {
        Predicate<Operator> computes = part -> source.computes(part, this::table);
        if (plan instanceof Sort sort) {
            // The source only picks the rows, as landing them keeps no order.
            long wanted = LongMath.saturatedAdd(sort.offset(), sort.limit().orElse(Long.MAX_VALUE));
            return Optional.of(new Sort(sort.input(), sort.keys(), 0, OptionalLong.of(wanted)))
                    .filter(first -> wanted < Long.MAX_VALUE && computes.test(first))
                    .map(first -> new Sort(fetched(first, List.of()), sort.keys(), sort.offset(), sort.limit()));
        } else if (!plan.all(Sort.class).isEmpty()) {
            return Optional.empty();
        } else if (computes.test(plan)) {
            return Optional.of(fetched(plan, List.of()));
        } else if (plan instanceof Filter filter && computes.test(filter.input())) {
            Map<Boolean, List<Expression>> parts = Conditions.conjuncts(filter.condition()).stream()
                    .collect(Collectors.partitioningBy(part -> computes.test(new Filter(filter.input(), part))));
            Operator there = Conditions.filter(filter.input(), requireNonNull(parts.get(true)));
            if (computes.test(there)) {
                Filter here = new Filter(fetched(there, List.of()), Conditions.and(requireNonNull(parts.get(false))));
                return Optional.of(local(here));
            }
        }
        return Optional.empty();
    }

    /** The one source of all the rows that a plan reads, if they need no arguments. */
    private Optional<Source> soleSource(Operator plan) {
        List<Operator> leaves = plan.all(Operator.class).stream()
                .filter(part -> part.inputs().isEmpty())
                .toList();
        List<Optional<String>> names = leaves.stream()
                .map(leaf -> leaf instanceof Scan scan && !landed.containsKey(scan.table())
                        ? sourceName(table(scan))
                        : Optional.<String>empty())
                .distinct()
                .toList();
        // Each table is asked for, since the owner may not allow them all.
        return names.size() == 1 && names.get(0).isPresent()
                ? Optional.of(leaves.stream()
                        .map(leaf -> site.sources().of(table((Scan) leaf)))
                        .toList()
                        .get(0))
                : Optional.empty();
    }

    /** Each stream is a source of its own. */
    private static Optional<String> sourceName(TableDefinition table) {
        return table.events().isPresent()
                ? Optional.of(table.id().toString())
                : table.foreign()
                        .filter(origin -> origin.parameters().isEmpty())
                        .map(Foreign::source);
    }

    /** A join whose right side is called with the keys of its left. That is computed once, as it might differ a second time. */
    private Optional<Operator> supplied(Join join) {
        return Wants.of(join.right(), this::table)
                .filter(wants -> !wants.open().isEmpty() && join.kind() != Join.Kind.FULL)
                .flatMap(wants -> wants.keys(
                                Conditions.conjuncts(join.condition()),
                                join.left().columns())
                        .map(keys -> {
                            Scan left = computed(local(join.left()), wants.scan());
                            return local(new Join(
                                    join.kind(),
                                    left,
                                    called(join.right(), wants, keys, distinct(left, keys.values())),
                                    join.condition()));
                        }));
    }

    private List<List<@Nullable Object>> distinct(Operator rows, Collection<Wants.Key> keys) {
        int first = 1 + rows.columns().stream().mapToInt(Column::id).max().orElse(0);
        List<Expression> values = keys.stream().map(Wants.Key::value).toList();
        List<Column> columns = IntStream.range(0, values.size())
                .mapToObj(i -> new Column(first + i, "key", values.get(i).type()))
                .toList();
        Operator groups = new Aggregate(new Project(rows, columns, values), columns, List.of(), List.of());
        return workspace.rows(
                DuckSql.of(new Sort(groups, List.of(), 0, OptionalLong.of(MOST_ARGUMENTS + 1L)), this::select),
                columns.stream().map(Column::type).toList());
    }

    /** The plan over its table's rows for each of some rows of {@code keys}, with each of its own constants. */
    private Operator called(
            Operator plan, Wants wants, Map<Integer, Wants.Key> keys, List<List<@Nullable Object>> rows) {
        TableDefinition table = table(wants.scan());
        if (!keys.keySet().equals(wants.open().keySet())) {
            throw Wants.unmet(table, wants.open().keySet());
        }
        Map<Integer, List<@Nullable Object>> constants = Map.copyOf(Maps.transformValues(wants.given(), this::values));
        List<Integer> supplied = List.copyOf(keys.keySet());
        Set<List<Object>> arguments = new LinkedHashSet<>();
        for (List<@Nullable Object> row : rows) {
            List<List<Object>> choices = Wants.parameters(wants.scan(), this::table).stream()
                    .map(id -> fitting(
                            constants.containsKey(id)
                                    ? constants.get(id)
                                    : row.subList(supplied.indexOf(id), supplied.indexOf(id) + 1),
                            table.column(id).type()))
                    .toList();
            if (choices.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b) + arguments.size()
                    > MOST_ARGUMENTS) {
                throw Problem.PAST_LIMIT.with("\"" + table.name().name() + "\" would be called with more than "
                        + MOST_ARGUMENTS + " different values");
            }
            arguments.addAll(Lists.cartesianProduct(choices));
        }
        return local(replaced(plan, fetched(wants.scan(), List.copyOf(arguments))));
    }

    private List<@Nullable Object> values(List<Expression> constants) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Expression constant : constants) {
            Column column = new Column(1, "value", constant.type());
            values.add(
                    constant instanceof Literal literal
                            ? literal.value()
                            : workspace
                                    .rows(
                                            DuckSql.of(
                                                    new Project(
                                                            Operator.Constants.UNIT,
                                                            List.of(column),
                                                            List.of(constant)),
                                                    this::select),
                                            List.of(column.type()))
                                    .get(0)
                                    .get(0));
        }
        return values;
    }

    /** No row equals NULL, or a value that its column cannot hold. */
    private static List<Object> fitting(List<@Nullable Object> values, SqlType type) {
        List<Object> fitted = new ArrayList<>();
        for (Object value : values) {
            try {
                Optional.ofNullable(Casts.cast(value, type)).ifPresent(fitted::add);
            } catch (AgoraException outOfRange) {
                // It would find nothing.
            }
        }
        return fitted;
    }

    private static Operator replaced(Operator plan, Scan rows) {
        return plan instanceof Scan ? rows : plan.map(Mapping.ofInputs(input -> replaced(input, rows)));
    }

    private Scan fetched(Operator plan, List<List<Object>> arguments) {
        Scan first = plan.all(Scan.class).get(0);
        List<SqlType> types = plan.columns().stream().map(Column::type).toList();
        // A table needs a column, though the plan may have none.
        String table = workspace.temporary(Stream.concat(
                        Stream.of("one BIGINT"),
                        IntStream.range(0, types.size())
                                .mapToObj(i -> "c" + i + " " + RowAppender.storedType(types.get(i))))
                .toList());
        try (RowAppender appender = workspace.appender(table, types)) {
            Source.Request request =
                    new Source.Request(plan, this::table, arguments, new Estimator(site.holdings()).rows(plan), check);
            site.sources().of(table(first)).read(request, row -> appender.append(row, 1));
            appender.flush();
        }
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> RowAppender.read("c" + i, types.get(i)))
                .collect(joining(", "));
        return leaf("SELECT " + (types.isEmpty() ? "one" : columns) + " FROM " + table, plan.columns(), first);
    }

    private Scan computed(Operator plan, Scan like) {
        return leaf("FROM " + workspace.keep(inputs + DuckSql.of(plan, this::select)), plan.columns(), like);
    }

    private Scan leaf(String select, List<Column> columns, Scan like) {
        TableId id = TableId.random();
        landed.put(id, select);
        return new Scan(id, 0, like.name(), List.of(), columns, List.of(), Optional.empty(), Optional.empty());
    }

    private TableDefinition table(Scan scan) {
        return site.holdings().check(scan);
    }
}
