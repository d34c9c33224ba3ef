package org.agoradb.streams.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.JoinKeys;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Emission;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Recursion;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Operator.SetOperation;
import org.agoradb.core.plan.Operator.Sort;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.proto.Round;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the parts of a plan that read only tables, into what gives their rows for the present event.
 *
 * <p>A <i>hint</i> is a condition that is tested further up in any case. An equality among the hints becomes an index.
 */
final class TableSide {
    private static final int MOST_DERIVED_ROWS = 1_000_000;

    final Terms terms;
    private final Timing timing;
    private final List<Scan> scans = new ArrayList<>();
    private final List<Lookup> copies = new ArrayList<>();
    private final List<Integer> stages = new ArrayList<>();
    private int compiling;

    TableSide(Guests guests, Timing timing) {
        this.terms = new Terms(guests, this::subquery);
        this.timing = timing;
    }

    /** In the order by which changes name them. */
    List<Scan> scans() {
        return scans;
    }

    /** Says which stage needs the tables of what is compiled next. */
    void compileFor(int next) {
        compiling = next;
    }

    void apply(Round.Change change, int stage) {
        if (stages.get(change.getScan()) != stage) {
            return;
        }
        Lookup copy = copies.get(change.getScan());
        List<Long> id = List.of((long) change.getFragment(), change.getRowId());
        if (change.getReset()) {
            copy.clear();
        } else if (change.hasValues()) {
            copy.put(id, new ArrayList<>(new EncodedRow(change.getValues().toByteArray())));
        } else {
            copy.remove(id);
        }
    }

    /** What takes each row of a join's left side. */
    Runnable joining(Join join, List<Expression> hints, Runnable next) {
        if (join.kind() == Join.Kind.FULL) {
            throw Problem.NOT_CONTINUOUS.with("a FULL JOIN of a table");
        }
        List<Expression> own = Conditions.conjuncts(join.condition());
        if (join.kind() == Join.Kind.INNER) {
            return rows(join.right(), Lists.join(own, hints), terms.filtering(join.condition(), next));
        }
        AtomicBoolean matched = new AtomicBoolean();
        Runnable matches = rows(join.right(), own, terms.filtering(join.condition(), () -> {
            matched.setPlain(true);
            next.run();
        }));
        Cells right = terms.cells(join.right().columns());
        return () -> {
            matched.setPlain(false);
            matches.run();
            if (!matched.getPlain()) {
                right.clear();
                next.run();
            }
        };
    }

    private Runnable rows(Operator plan, List<Expression> hints, Runnable next) {
        if (plan instanceof Scan scan) {
            JoinKeys keys = keys(scan, hints);
            Lookup copy = new Lookup(terms.cells(scan.columns()), terms.tuple(keys.right()));
            scans.add(scan);
            copies.add(copy);
            stages.add(compiling);
            Tuple wanted = terms.tuple(keys.left());
            return () -> copy.forEach(wanted.key(), next);
        } else if (plan instanceof Filter filter) {
            return rows(
                    filter.input(),
                    Lists.join(hints, Conditions.conjuncts(filter.condition())),
                    terms.filtering(filter.condition(), next));
        } else if (plan instanceof Project project) {
            Map<Column, Expression> values = Rewriting.pairs(project.columns(), project.values());
            List<Expression> plain = hints.stream()
                    .filter(hint -> Reads.of(hint).stream()
                            .map(values::get)
                            .noneMatch(value -> value instanceof Expression.Call || value instanceof Subquery))
                    .toList();
            return rows(
                    project.input(),
                    Lists.map(plain, hint -> Rewriting.substitute(hint, values)),
                    terms.assigning(project.columns(), project.values(), next));
        } else if (plan instanceof Join join) {
            return rows(
                    join.left(),
                    hints.stream()
                            .filter(hint -> Collections.disjoint(
                                    Reads.of(hint), join.right().columns()))
                            .toList(),
                    joining(join, hints, next));
        }
        return Reads.outside(plan).isEmpty() ? kept(plan, hints, next) : computed(plan, next);
    }

    /** Equalities between what is known already, on the left, and a plan's own columns. */
    private static JoinKeys keys(Operator plan, List<Expression> hints) {
        Set<Column> known = Reads.of(hints);
        plan.columns().forEach(known::remove);
        return JoinKeys.of(
                hints.stream().filter(hint -> !RoutineUse.isIn(hint)).toList(), known, Set.copyOf(plan.columns()));
    }

    /** Rows that no event bears on are computed again only after their tables have changed. */
    private Runnable kept(Operator plan, List<Expression> hints, Runnable next) {
        JoinKeys keys = keys(plan, hints);
        Cells row = terms.cells(plan.columns());
        Lookup kept = new Lookup(row, terms.tuple(keys.right()));
        Runnable refresh = refreshing(
                kept::clear,
                () -> computed(plan, () -> {
                    requireRoom(kept.size());
                    kept.put(kept.size(), row.read());
                }));
        Tuple wanted = terms.tuple(keys.left());
        return () -> {
            refresh.run();
            kept.forEach(wanted.key(), next);
        };
    }

    private Runnable refreshing(Runnable clear, Supplier<Runnable> compiler) {
        int first = copies.size();
        Runnable fill = compiler.get();
        List<Lookup> read = List.copyOf(copies.subList(first, copies.size()));
        AtomicLong seen = new AtomicLong(-1);
        return () -> {
            long changes = 0;
            for (Lookup copy : read) {
                changes += copy.changes();
            }
            if (seen.getPlain() != changes) {
                clear.run();
                fill.run();
                seen.setPlain(changes);
            }
        };
    }

    private static void requireRoom(int rows) {
        if (rows >= MOST_DERIVED_ROWS) {
            throw Problem.PAST_LIMIT.with(
                    "a query that does not end may derive at most " + MOST_DERIVED_ROWS + " rows from its tables");
        }
    }

    private Runnable computed(Operator plan, Runnable next) {
        Cells row = terms.cells(plan.columns());
        if (plan instanceof Constants constants) {
            return () -> constants.rows().forEach(values -> {
                row.load(values);
                next.run();
            });
        } else if (plan instanceof Emission emission) {
            return terms.guests()
                    .rows(
                            Routine.leading(emission.operands()),
                            terms.tuple(Routine.arguments(emission.operands())),
                            row,
                            next);
        } else if (plan instanceof Aggregate aggregate) {
            return grouped(aggregate, next);
        } else if (plan instanceof Sort sort) {
            return sorted(sort, row, next);
        } else if (plan instanceof SetOperation union && union.kind() == SetOperation.Kind.UNION_ALL) {
            List<Runnable> parts = IntStream.range(0, union.inputs().size())
                    .mapToObj(i -> rows(
                            union.inputs().get(i),
                            List.of(),
                            terms.assigning(
                                    union.columns(), List.copyOf(union.sources().get(i)), next)))
                    .toList();
            return () -> parts.forEach(Runnable::run);
        }
        throw refusal(plan);
    }

    static AgoraException refusal(Operator plan) {
        return Problem.NOT_CONTINUOUS.with(
                plan instanceof SetOperation set
                        ? set.kind().name().replace('_', ' ')
                        : plan instanceof Series
                                ? "generate_series"
                                : plan instanceof Recursion || plan instanceof Reference
                                        ? "WITH RECURSIVE"
                                        : "a window function or a pattern over a table");
    }

    private Runnable grouped(Aggregate aggregate, Runnable next) {
        Groups groups = new Groups(aggregate, terms, group -> {});
        Runnable input = rows(aggregate.input(), List.of(), groups::add);
        return () -> {
            input.run();
            if (aggregate.keys().isEmpty()) {
                groups.present();
            }
            groups.all().forEach(group -> {
                groups.close(group);
                next.run();
            });
        };
    }

    private Runnable sorted(Sort sort, Cells row, Runnable next) {
        List<List<@Nullable Object>> all = new ArrayList<>();
        Runnable input = rows(sort.input(), List.of(), () -> {
            requireRoom(all.size());
            all.add(row.read());
        });
        Comparator<List<@Nullable Object>> order = Terms.ordering(sort.keys(), sort.columns());
        return () -> {
            all.clear();
            input.run();
            all.stream()
                    .sorted(order)
                    .skip(sort.offset())
                    .limit(sort.limit().orElse(Long.MAX_VALUE))
                    .forEach(values -> {
                        row.load(values);
                        next.run();
                    });
        };
    }

    private Term subquery(Subquery subquery) {
        if (timing.flows(subquery.plan())) {
            throw Problem.NOT_CONTINUOUS.with("a stream in a subquery").hint("Join it, within a span of time.");
        }
        Tuple result = terms.tuple(subquery.results());
        Set<List<@Nullable Object>> values = new HashSet<>();
        List<List<@Nullable Object>> found = new ArrayList<>();
        Runnable clear = () -> {
            found.clear();
            values.clear();
        };
        boolean indexed = subquery.kind() == Subquery.Kind.ANY
                && subquery.comparison() == ScalarFunction.EQUAL
                && result.size() == 1;
        Supplier<Runnable> compiler = () -> rows(subquery.plan(), List.of(), () -> {
            requireRoom(found.size());
            found.add(result.read());
            if (indexed) {
                values.add(result.key());
            }
        });
        Runnable gather =
                Reads.outside(subquery.plan()).isEmpty() ? refreshing(clear, compiler) : inTurn(clear, compiler.get());
        Tuple operands = terms.tuple(subquery.operands());
        return () -> {
            gather.run();
            return switch (subquery.kind()) {
                case EXISTS -> !found.isEmpty();
                case SCALAR -> only(found);
                case ANY ->
                    indexed ? among(operands.key(), values) : any(subquery.comparison(), operands.read(), found);
            };
        };
    }

    private static Runnable inTurn(Runnable first, Runnable second) {
        return () -> {
            first.run();
            second.run();
        };
    }

    private static @Nullable Object only(List<List<@Nullable Object>> rows) {
        if (rows.size() > 1) {
            throw Problem.TOO_MANY_ROWS.with();
        }
        return rows.isEmpty() ? null : rows.get(0).get(0);
    }

    private static @Nullable Boolean among(List<@Nullable Object> value, Set<List<@Nullable Object>> values) {
        if (values.isEmpty()) {
            return false;
        } else if (value.contains(null)) {
            return null;
        } else if (values.contains(value)) {
            return true;
        }
        return values.contains(Collections.singletonList(null)) ? null : Boolean.FALSE;
    }

    private static @Nullable Boolean any(
            ScalarFunction comparison, List<@Nullable Object> operands, List<List<@Nullable Object>> rows) {
        Boolean any = false;
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Boolean> fields = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                fields.add(Terms.compare(comparison, operands.get(i), row.get(i)));
            }
            if (!fields.contains(false)) {
                if (!fields.contains(null)) {
                    return true;
                }
                any = null;
            }
        }
        return any;
    }
}
