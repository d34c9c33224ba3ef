package org.agoradb.core.estimate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Receive;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Operator.Window;
import org.agoradb.core.plan.Operator.With;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.FragmentStatistics.ColumnStatistics;
import org.agoradb.core.schema.Statistics;

/** Estimates operators from their inputs up, and remembers what it found. For one thread. */
public final class Estimator {
    /** The size taken for what no statistics describe: a series of unknown bounds, or a round of a recursion. */
    private static final double UNKNOWN_ROWS = 100;

    /** How many different counts and sums are expected, for each row in an average group. */
    private static final double COUNTS_PER_ROW = 4;

    private static final double SUMS_PER_ROW = 100;

    private final Statistics statistics;
    private final UnaryOperator<Operator> filling;
    private final IdentityHashMap<Operator, Estimate> known = new IdentityHashMap<>();
    private final Map<Integer, With> definitions = new HashMap<>();

    public Estimator(Statistics statistics) {
        this(statistics, filter -> filter);
    }

    /** {@code filling} gives a filter the values that its plan has left open. */
    public Estimator(Statistics statistics, UnaryOperator<Operator> filling) {
        this.statistics = statistics;
        this.filling = filling;
    }

    public double rows(Operator operator) {
        return of(operator).rows();
    }

    public double bytes(Operator operator) {
        return rows(operator) * width(operator.columns());
    }

    public static int width(List<Column> columns) {
        return Math.max(
                1,
                columns.stream()
                        .mapToInt(column -> column.type().typicalBytes())
                        .sum());
    }

    /** Makes a definition's size known to the references that are estimated apart from it. */
    public void define(With with) {
        definitions.put(with.name(), with);
    }

    public Estimate of(Operator operator) {
        Estimate estimate = known.get(operator);
        if (estimate == null) {
            estimate = compute(operator);
            known.put(operator, estimate);
        }
        return estimate;
    }

    private Estimate compute(Operator operator) {
        if (operator instanceof Scan scan) {
            return scan(scan);
        } else if (operator instanceof Receive receive) {
            return fresh(receive, receive.rows(), receive.distinct()::get);
        } else if (operator instanceof Constants constants) {
            return fresh(
                    constants, constants.rows().size(), i -> constants.rows().size());
        } else if (operator instanceof Operator.Emission) {
            return fresh(operator, UNKNOWN_ROWS, i -> UNKNOWN_ROWS);
        } else if (operator instanceof Series series) {
            double rows = length(series);
            return fresh(series, rows, i -> rows);
        } else if (operator instanceof Filter filter) {
            Estimate input = of(filter.input());
            Expression condition = ((Filter) filling.apply(filter)).condition();
            return thinned(input, input.rows() * Selectivity.of(condition, input));
        } else if (operator instanceof Project project) {
            return renamed(of(project.input()), project.columns(), project.values());
        } else if (operator instanceof Join join) {
            return join(join);
        } else if (operator instanceof Aggregate aggregate) {
            Estimate input = of(aggregate.input());
            double groups = aggregate.groupingSets().isEmpty()
                    ? input.combinations(aggregate.keys())
                    : aggregate.groupingSets().stream()
                            .mapToDouble(input::combinations)
                            .sum();
            return grouped(aggregate, input, groups);
        } else if (operator instanceof Window window) {
            return of(window.input());
        } else if (operator instanceof Sort sort) {
            Estimate input = of(sort.input());
            return thinned(input, Math.min(input.rows(), (double) sort.limit().orElse(Long.MAX_VALUE)));
        } else if (operator instanceof SetOperation set) {
            Estimate first = renamed(
                    of(set.inputs().get(0)), set.columns(), set.sources().get(0));
            return set.kind() == SetOperation.Kind.UNION_ALL
                    ? first.withRows(
                            set.inputs().stream().mapToDouble(this::rows).sum())
                    : first;
        } else if (operator instanceof With with) {
            define(with);
            return of(with.body());
        } else if (operator instanceof Reference reference && definitions.containsKey(reference.name())) {
            With with = requireNonNull(definitions.get(reference.name()));
            Estimate definition = of(with.definition());
            return fresh(
                    reference,
                    definition.rows(),
                    i -> definition.spread(with.sources().get(i)).distinct());
        }
        return fresh(operator, UNKNOWN_ROWS, i -> UNKNOWN_ROWS);
    }

    /** Counts and sums crowd around their group's size, which tells how little a {@code HAVING} far from there keeps. */
    private static Estimate grouped(Aggregate aggregate, Estimate input, double groups) {
        Map<Column, Spread> spreads = new HashMap<>();
        aggregate
                .keys()
                .forEach(key -> spreads.put(key, input.spread(key).evened().withAtMost(groups)));
        double size = input.rows() / Math.max(1, groups);
        Spread.Origin origin = origin(aggregate, groups);
        for (Measure measure : aggregate.measures()) {
            if (measure.function() == SetFunction.COUNT) {
                spreads.put(measure.column(), Spread.of(Math.min(groups, COUNTS_PER_ROW * size), origin));
            } else if (measure.function() == SetFunction.SUM) {
                Spread term = input.spread(measure.arguments().get(0));
                double sums = Math.max(1, Math.min(groups, SUMS_PER_ROW * size));
                spreads.put(
                        measure.column(),
                        new Spread(
                                sums,
                                0,
                                0,
                                Math.min(term.least(), size * term.least()),
                                size * term.greatest(),
                                origin));
            }
        }
        return new Estimate(groups, spreads);
    }

    private static double length(Series series) {
        double[] bounds = series.arguments().stream()
                .mapToDouble(argument -> argument instanceof Literal literal && literal.value() instanceof Number number
                        ? number.doubleValue()
                        : Double.NaN)
                .toArray();
        double rows = (bounds[1] - bounds[0]) / bounds[2] + 1;
        return Double.isFinite(rows) ? Math.max(1, rows) : UNKNOWN_ROWS;
    }

    private Estimate scan(Scan scan) {
        List<FragmentStatistics> fragments =
                scan.fragmentIds().stream().map(statistics::of).toList();
        double rows = Math.max(
                1, fragments.stream().mapToLong(FragmentStatistics::rows).sum());
        Spread.Origin origin = origin(scan, rows);
        Map<Column, Spread> spreads = new HashMap<>();
        for (int i = 0; i < scan.columns().size(); i++) {
            Column column = scan.columns().get(i);
            int id = scan.columnIds().get(i);
            List<ColumnStatistics> measured = fragments.stream()
                    .flatMap(fragment -> Stream.ofNullable(fragment.columns().get(id)))
                    .toList();
            spreads.put(
                    column, measured.isEmpty() ? Spread.of(rows, origin) : Spread.of(measured, column.type(), origin));
        }
        return new Estimate(rows, spreads);
    }

    private Estimate join(Join join) {
        Estimate left = of(join.left());
        Estimate right = of(join.right());
        Estimate product = left.times(right);
        JoinKeys keys = JoinKeys.of(join);
        List<Selectivity.Pair> pairs = new ArrayList<>();
        double covered = 1;
        for (int i = 0; i < keys.left().size(); i++) {
            Selectivity.Pair pair = new Selectivity.Pair(
                    left.spread(keys.left().get(i)), right.spread(keys.right().get(i)));
            pairs.add(pair);
            covered = Math.min(
                    covered,
                    Math.min(pair.right().distinct(), right.rows())
                            / pair.left().distinct());
        }
        double rest = Selectivity.of(Conditions.and(keys.rest()), product);
        double matches = product.rows() * Selectivity.ofEqualities(pairs) * rest;
        return switch (join.kind()) {
            case INNER -> equated(product, keys, pairs).withRows(matches);
            case LEFT -> product.withRows(Math.max(matches, left.rows()));
            case FULL -> product.withRows(Math.max(matches, Math.max(left.rows(), right.rows())));
            case SEMI -> thinned(equated(left, keys, pairs), Math.min(matches, left.rows() * covered));
            case ANTI -> left.withRows(left.rows() * Math.max(1.0 / 3, 1 - covered * rest));
        };
    }

    /** Columns that a join has made equal have the same values from then on. */
    private static Estimate equated(Estimate input, JoinKeys keys, List<Selectivity.Pair> pairs) {
        Map<Column, Spread> spreads = new HashMap<>(input.spreads());
        for (int i = 0; i < pairs.size(); i++) {
            Selectivity.Pair pair = pairs.get(i);
            if (keys.left().get(i) instanceof Column left && keys.right().get(i) instanceof Column right) {
                boolean both = spreads.containsKey(right);
                spreads.put(
                        left,
                        both
                                ? pair.left().equatedWith(pair.right())
                                : pair.left().withAtMost(pair.right().distinct()));
                spreads.replace(right, pair.right().equatedWith(pair.left()));
            }
        }
        return new Estimate(input.rows(), spreads);
    }

    private static Estimate thinned(Estimate input, double rows) {
        Map<Column, Spread> spreads = new HashMap<>(input.spreads());
        spreads.replaceAll((column, spread) -> spread.withAtMost(rows));
        return new Estimate(rows, spreads);
    }

    private static Estimate renamed(Estimate input, List<Column> columns, List<? extends Expression> values) {
        Map<Column, Spread> spreads = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            spreads.put(columns.get(i), input.spread(values.get(i)));
        }
        return new Estimate(input.rows(), spreads);
    }

    private static Estimate fresh(Operator operator, double rows, IntToDoubleFunction distinct) {
        Spread.Origin origin = origin(operator, Math.max(1, rows));
        Map<Column, Spread> spreads = new HashMap<>();
        for (int i = 0; i < operator.columns().size(); i++) {
            spreads.put(operator.columns().get(i), Spread.of(distinct.applyAsDouble(i), origin));
        }
        return new Estimate(rows, spreads);
    }

    private static Spread.Origin origin(Operator operator, double rows) {
        return new Spread.Origin(
                operator.columns().isEmpty() ? 0 : operator.columns().get(0).id(), rows);
    }
}
