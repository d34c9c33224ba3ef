package org.agoradb.core.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.TableId;
import org.jspecify.annotations.Nullable;

/** A step of a plan, which turns its inputs' rows into its own. */
public sealed interface Operator {
    /** The columns of its rows. */
    List<Column> columns();

    default List<Operator> inputs() {
        return List.of();
    }

    /** A copy with its direct parts replaced. */
    Operator map(Mapping mapping);

    /** The expressions that it evaluates. */
    default List<Expression> expressions() {
        List<Expression> found = new ArrayList<>();
        map(Mapping.ofExpressions(expression -> {
            found.add(expression);
            return expression;
        }));
        return found;
    }

    /** Visits it and every operator beneath it, those of subqueries too. */
    default void forEach(Consumer<Operator> visitor) {
        visitor.accept(this);
        for (Operator input : inputs()) {
            input.forEach(visitor);
        }
        for (Expression expression : expressions()) {
            forEachWithin(expression, visitor);
        }
    }

    private static void forEachWithin(Expression expression, Consumer<Operator> visitor) {
        if (expression instanceof Expression.Subquery subquery) {
            subquery.plan().forEach(visitor);
        }
        for (Expression operand : expression.operands()) {
            forEachWithin(operand, visitor);
        }
    }

    /** The operators of one kind, among it and all beneath it. */
    default <T extends Operator> List<T> all(Class<T> kind) {
        List<T> found = new ArrayList<>();
        forEach(operator -> {
            if (kind.isInstance(operator)) {
                found.add(kind.cast(operator));
            }
        });
        return found;
    }

    private static List<Column> concat(List<Column> first, List<Column> second) {
        List<Column> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /**
     * The rows of some fragments of a table, at the query's snapshot.
     *
     * @param version the version of the definition that it was planned for
     * @param columnIds for each column, which of the table's it is, or {@link #ROW_ID}, {@link #FRAGMENT} or {@link #LATE}
     * @param asOf an earlier time at which to read instead
     */
    record Scan(
            TableId table,
            long version,
            QualifiedName name,
            List<Integer> fragments,
            List<Column> columns,
            List<Integer> columnIds,
            Optional<Lookup> lookup,
            Optional<Instant> asOf)
            implements Operator {
        /** The row's id within its fragment, a BIGINT. */
        public static final int ROW_ID = -1;

        /** The number of the row's fragment, an INTEGER. */
        public static final int FRAGMENT = -2;

        /** Whether a stream's event came later than its slack allows, a BOOLEAN. */
        public static final int LATE = -3;

        /** Only the rows whose leading columns in this index equal one of the keys are needed. No key holds a NULL. */
        public record Lookup(int index, List<List<Object>> keys) {}

        public List<FragmentId> fragmentIds() {
            return fragments.stream()
                    .map(number -> new FragmentId(table, number))
                    .toList();
        }

        public Scan withFragments(List<Integer> numbers) {
            return new Scan(table, version, name, numbers, columns, columnIds, lookup, asOf);
        }

        public Scan withLookup(Optional<Lookup> keys) {
            return new Scan(table, version, name, fragments, columns, columnIds, keys, asOf);
        }

        public Scan asOf(Instant time) {
            return new Scan(table, version, name, fragments, columns, columnIds, lookup, Optional.of(time));
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Scan(table, version, name, fragments, mapping.columns(columns), columnIds, lookup, asOf);
        }

        @Override
        public List<Expression> expressions() {
            return List.of();
        }
    }

    /**
     * The rows that an exchange brings to this task, column for column as its producers give them. A task may read one
     * exchange more than once.
     *
     * @param rows how many the planner expects
     * @param distinct how many distinct values it expects in each column
     */
    record Receive(int exchange, List<Column> columns, double rows, List<Double> distinct) implements Operator {
        @Override
        public Operator map(Mapping mapping) {
            return new Receive(exchange, mapping.columns(columns), rows, distinct);
        }

        @Override
        public List<Expression> expressions() {
            return List.of();
        }
    }

    record Constants(List<Column> columns, List<List<@Nullable Object>> rows) implements Operator {
        /** One row of no columns: what a query without {@code FROM} reads. */
        public static final Constants UNIT = new Constants(List.of(), List.of(List.of()));

        @Override
        public Operator map(Mapping mapping) {
            return new Constants(mapping.columns(columns), rows);
        }
    }

    /** {@code generate_series}, from its start, stop and step. */
    record Series(Column column, List<Expression> arguments) implements Operator {
        @Override
        public List<Column> columns() {
            return List.of(column);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Series(mapping.column(column), mapping.expressions(arguments));
        }
    }

    /** The rows of a user's table function. The operands are the {@link Routine} and its arguments. */
    record Emission(List<Column> columns, List<Expression> operands) implements Operator {
        @Override
        public Operator map(Mapping mapping) {
            return new Emission(mapping.columns(columns), mapping.expressions(operands));
        }
    }

    record Filter(Operator input, Expression condition) implements Operator {
        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Filter(mapping.input(input), mapping.expression(condition));
        }

        @Override
        public List<Expression> expressions() {
            return List.of(condition);
        }
    }

    /** Computes each column from its value. A column that is its own value passes through. */
    record Project(Operator input, List<Column> columns, List<Expression> values) implements Operator {
        public static Project keeping(Operator input, List<Column> columns) {
            return new Project(input, columns, List.copyOf(columns));
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Project(mapping.input(input), mapping.columns(columns), mapping.expressions(values));
        }

        @Override
        public List<Expression> expressions() {
            return values;
        }
    }

    /** A join. It is lateral when its right side reads columns of its left. */
    record Join(Join.Kind kind, Operator left, Operator right, Expression condition) implements Operator {
        public enum Kind {
            INNER,
            LEFT,
            FULL,
            /** The left rows that have a match. */
            SEMI,
            /** The left rows that have none. */
            ANTI;

            public boolean keepsRightColumns() {
                return this != SEMI && this != ANTI;
            }
        }

        public boolean isLateral() {
            return !Collections.disjoint(Reads.outside(right), left.columns());
        }

        @Override
        public List<Column> columns() {
            return kind.keepsRightColumns() ? concat(left.columns(), right.columns()) : left.columns();
        }

        @Override
        public List<Operator> inputs() {
            return List.of(left, right);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Join(kind, mapping.input(left), mapping.input(right), mapping.expression(condition));
        }

        @Override
        public List<Expression> expressions() {
            return List.of(condition);
        }
    }

    /**
     * One row for each group. With no keys there is one group, even of no rows.
     *
     * @param groupingSets empty for a plain {@code GROUP BY} of all the keys
     */
    record Aggregate(Operator input, List<Column> keys, List<List<Column>> groupingSets, List<Measure> measures)
            implements Operator {
        public Aggregate(Operator input, List<Column> keys, List<Measure> measures) {
            this(input, keys, List.of(), measures);
        }

        @Override
        public List<Column> columns() {
            return concat(keys, measures.stream().map(Measure::column).toList());
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Aggregate(
                    mapping.input(input),
                    mapping.columns(keys),
                    groupingSets.stream().map(mapping::columns).toList(),
                    Measure.map(measures, mapping));
        }
    }

    record Window(Operator input, List<Column> partition, List<SortKey> order, Frame frame, List<Measure> measures)
            implements Operator {
        @Override
        public List<Column> columns() {
            return concat(
                    input.columns(), measures.stream().map(Measure::column).toList());
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Window(
                    mapping.input(input),
                    mapping.columns(partition),
                    SortKey.map(order, mapping),
                    frame,
                    Measure.map(measures, mapping));
        }
    }

    /**
     * Cuts each partition of a stream into windows whose bounds depend on its events. Only a query that does not end has it.
     *
     * @param by the gap, the count, or the value whose change ends a window
     * @param added the window's start and end and, but for a session, its number within the partition
     */
    record Segmentation(
            Segmentation.Kind kind,
            Operator input,
            List<Column> partition,
            Column time,
            Expression by,
            List<Column> added)
            implements Operator {
        public enum Kind {
            SESSION,
            COUNTED,
            BREAK
        }

        @Override
        public List<Column> columns() {
            return concat(input.columns(), added);
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Segmentation(
                    kind,
                    mapping.input(input),
                    mapping.columns(partition),
                    mapping.column(time),
                    mapping.expression(by),
                    mapping.columns(added));
        }
    }

    /**
     * One row for each match of a pattern in a partition of a stream. Only a query that does not end has it.
     *
     * @param values those of the results, over the pattern's measures and the partition
     */
    record Match(
            Operator input,
            List<Column> partition,
            List<SortKey> order,
            RowPattern pattern,
            List<Column> results,
            List<Expression> values)
            implements Operator {
        @Override
        public List<Column> columns() {
            return concat(partition, results);
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Match(
                    mapping.input(input),
                    mapping.columns(partition),
                    SortKey.map(order, mapping),
                    pattern.map(mapping),
                    mapping.columns(results),
                    mapping.expressions(values));
        }
    }

    /** Orders rows, skips some and keeps some. Projections above it keep the order. */
    record Sort(Operator input, List<SortKey> keys, long offset, OptionalLong limit) implements Operator {
        public boolean dropsRows() {
            return offset > 0 || limit.isPresent();
        }

        @Override
        public List<Column> columns() {
            return input.columns();
        }

        @Override
        public List<Operator> inputs() {
            return List.of(input);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Sort(mapping.input(input), SortKey.map(keys, mapping), offset, limit);
        }
    }

    /**
     * Combines its inputs' rows. A plain {@code UNION} is an aggregate over {@code UNION ALL}.
     *
     * @param sources for each input, which of its columns become this operator's
     */
    record SetOperation(SetOperation.Kind kind, List<Operator> inputs, List<List<Column>> sources, List<Column> columns)
            implements Operator {
        public enum Kind {
            UNION_ALL,
            INTERSECT,
            INTERSECT_ALL,
            EXCEPT,
            EXCEPT_ALL
        }

        @Override
        public Operator map(Mapping mapping) {
            return new SetOperation(
                    kind,
                    inputs.stream().map(mapping::input).toList(),
                    sources.stream().map(mapping::columns).toList(),
                    mapping.columns(columns));
        }
    }

    /** Computes a definition once, for every {@link Reference} to its name in the body. */
    record With(int name, Operator definition, List<Column> sources, Operator body) implements Operator {
        @Override
        public List<Column> columns() {
            return body.columns();
        }

        @Override
        public List<Operator> inputs() {
            return List.of(definition, body);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new With(name, mapping.input(definition), mapping.columns(sources), mapping.input(body));
        }
    }

    /**
     * The seed's rows, then the step's until it gives none. In the step, a {@link Reference} to its name is the
     * previous round.
     *
     * @param sources the seed's columns and the step's
     */
    record Recursion(
            int name, Operator seed, Operator step, List<List<Column>> sources, boolean distinct, List<Column> columns)
            implements Operator {
        @Override
        public List<Operator> inputs() {
            return List.of(seed, step);
        }

        @Override
        public Operator map(Mapping mapping) {
            return new Recursion(
                    name,
                    mapping.input(seed),
                    mapping.input(step),
                    sources.stream().map(mapping::columns).toList(),
                    distinct,
                    mapping.columns(columns));
        }
    }

    /** The rows of the nearest enclosing {@link With} or {@link Recursion} of this name. */
    record Reference(int name, List<Column> columns) implements Operator {
        @Override
        public Operator map(Mapping mapping) {
            return new Reference(name, mapping.columns(columns));
        }
    }
}
