package org.agoradb.optimizer.bind;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Operator.Join;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Reference;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.Relation;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Scope.Field;
import org.agoradb.optimizer.bind.Scope.Sources;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;

/** Binds a {@code FROM} clause. */
public final class FromBinder {
    private final Binding binding;
    private final Scope outer;

    public FromBinder(Binding binding, Scope outer) {
        this.binding = binding;
        this.outer = outer;
    }

    /** Rows, and the names by which their columns go. */
    public record Input(Operator plan, Sources sources) {
        public static final Input NONE = new Input(Constants.UNIT, Sources.NONE);
    }

    /** Every combination of the first input's rows and the items'. */
    public Input product(Input first, List<From> items) {
        Input all = first;
        for (From item : items) {
            Input next = item(item, all.sources);
            all = all.sources.equals(Sources.NONE)
                    ? next
                    : new Input(
                            new Join(Join.Kind.INNER, all.plan, next.plan, Literal.TRUE),
                            all.sources.and(next.sources));
        }
        return all;
    }

    /** {@code earlier} is what a lateral item may read. */
    private Input item(From item, Sources earlier) {
        if (item instanceof From.Table table) {
            return table(table.name());
        } else if (item instanceof From.Dated dated) {
            return dated.time().place().blame(() -> dated(dated));
        } else if (item instanceof From.Derived derived) {
            Operator plan =
                    new QueryBinder(binding).query(derived.query(), derived.lateral() ? outer.inner(earlier) : outer);
            return new Input(plan, Sources.of("", plan.columns()));
        } else if (item instanceof From.Generated generated) {
            return generated.function().place().blame(() -> generated(generated.function(), earlier));
        } else if (item instanceof From.Late late) {
            return late.name().place().blame(() -> late(late.name()));
        } else if (item instanceof From.Windowed windowed) {
            return windowed.place()
                    .blame(() -> new WindowBinder(binding, windowed, item(windowed.input(), Sources.NONE)).bind());
        } else if (item instanceof From.Matched matched) {
            return matched.place()
                    .blame(() -> new MatchBinder(binding, matched, item(matched.input(), Sources.NONE)).bind());
        } else if (item instanceof From.Aliased aliased) {
            return aliased.place().blame(() -> aliased(aliased, item(aliased.item(), earlier)));
        }
        From.Joined joined = (From.Joined) item;
        return joined.place().blame(() -> join(joined, earlier));
    }

    private Input dated(From.Dated dated) {
        Input input = table(dated.table().name());
        if (!(input.plan instanceof Scan scan) || scan.fragments().isEmpty()) {
            throw Problem.WRONG_OBJECT_TYPE.with(dated.table().name(), "a table, which FOR SYSTEM_TIME needs");
        }
        binding.definitions().table(scan.table()).ifPresent(table -> table.requireNative("read as of an earlier time"));
        Object time = new ExpressionBinder(binding, outer.inner(Sources.NONE))
                .in("FOR SYSTEM_TIME")
                .constant(dated.time(), "FOR SYSTEM_TIME", SqlType.TIMESTAMPTZ);
        if (time == null) {
            throw Problem.BAD_ARGUMENT.with("FOR SYSTEM_TIME needs a time, not NULL");
        }
        return new Input(scan.asOf((Instant) time), input.sources);
    }

    /** The events that came later than a stream's slack allows, or too late for a continuous query. */
    private Input late(Expr.Name name) {
        if (!(binding.relation(name) instanceof TableDefinition table)
                || table.streaming().isEmpty()) {
            throw Problem.WRONG_OBJECT_TYPE.with(name, "a stream or a continuous query");
        } else if (binding.isContinuous()) {
            throw Problem.NOT_CONTINUOUS.with("LATE");
        } else if (binding.isStored()) {
            throw Problem.NOT_SUPPORTED.with("LATE in a view");
        }
        Scan scan = new Relations(binding).scan(table, false);
        Operator plan;
        if (table.events().isPresent()) {
            Column late = binding.ids().column("late", SqlType.BOOLEAN);
            Scan marked = new Scan(
                    scan.table(),
                    scan.version(),
                    scan.name(),
                    scan.fragments(),
                    Lists.join(scan.columns(), List.of(late)),
                    Lists.join(scan.columnIds(), List.of(Scan.LATE)),
                    Optional.empty(),
                    Optional.empty());
            plan = Project.keeping(new Operator.Filter(marked, late), scan.columns());
        } else {
            List<Column> shown =
                    List.copyOf(scan.columns().subList(0, scan.columns().size() - 1));
            plan = Project.keeping(new Operator.Filter(scan, Conditions.isNotNull(shown.get(0))), shown);
        }
        return new Input(plan, Sources.of(name.last(), plan.columns()));
    }

    private Input table(Expr.Name name) {
        Optional<Scope.Definition> definition =
                name.qualifier().isEmpty() ? outer.definition(name.last()) : Optional.empty();
        if (definition.isPresent()) {
            Operator plan = new Reference(
                    definition.get().name(), Lists.map(definition.get().columns(), binding.ids()::like));
            return new Input(plan, Sources.of(name.last(), plan.columns()));
        }
        Relation relation = binding.relation(name);
        Operator plan = new Relations(binding).read(relation);
        List<Column> key = new ArrayList<>();
        if (relation instanceof TableDefinition table) {
            table.indexes().stream()
                    .filter(index -> index.kind() == IndexDefinition.Kind.PRIMARY)
                    .forEach(index ->
                            index.columns().forEach(id -> key.add(plan.columns().get(table.position(id)))));
        }
        return new Input(
                plan,
                Sources.of(new Scope.Source(
                        name.last(), Sources.of("", plan.columns()).bare(), key)));
    }

    private Input generated(Expr.Invocation function, Sources earlier) {
        ExpressionBinder expressions = new ExpressionBinder(binding, outer.inner(earlier)).in("functions in FROM");
        Operator plan;
        RoutineCalls routines = new RoutineCalls(binding);
        Optional<Routine> table =
                routines.find(function).filter(routine -> routine.shape().kind() == Routine.Kind.TABLE);
        if (table.isPresent()) {
            plan = routines.rows(table.get(), function, expressions);
        } else if (function.name().equals("generate_series")) {
            plan = series(binding, expressions.bind(function.arguments()));
        } else {
            Expression value = Coercion.settled(expressions.bind(function));
            plan = new Project(
                    Constants.UNIT, List.of(binding.ids().column(function.name(), value.type())), List.of(value));
        }
        return new Input(plan, Sources.of(function.name(), plan.columns()));
    }

    static Series series(Binding binding, List<Expression> arguments) {
        SqlType type =
                arguments.size() < 2 ? SqlType.TEXT : Coercion.common(arguments.subList(0, 2), "generate_series");
        SqlType moment = type.is(SqlType.Kind.TIMESTAMP) ? SqlType.TIMESTAMP : SqlType.TIMESTAMPTZ;
        List<Expression> given = Lists.map(
                arguments, argument -> argument.type().isPointInTime() ? Coercion.convert(argument, moment) : argument);
        List<Expression> bounds = (type.isInteger()
                        ? Overloads.fitted(
                                given.size() == 2 ? Lists.join(given, List.of(Literal.of(1))) : given,
                                Collections.nCopies(3, SqlType.BIGINT))
                        : Overloads.fitted(given, List.of(moment, moment, SqlType.INTERVAL)))
                .orElseThrow(() -> ExpressionBinder.noSuchFunction("generate_series", arguments));
        if (binding.fold(bounds.get(2)) instanceof Literal step
                && (Objects.equals(step.value(), 0L) || Objects.equals(step.value(), new Interval(0, 0, 0)))) {
            throw Problem.BAD_ARGUMENT.with("step size cannot equal zero");
        }
        return new Series(binding.ids().column("generate_series", type.isInteger() ? type : moment), bounds);
    }

    private static Input aliased(From.Aliased aliased, Input input) {
        List<Field> fields = new ArrayList<>(input.sources.bare());
        List<String> names = aliased.item() instanceof From.Generated
                        && !(input.plan instanceof Operator.Emission)
                        && aliased.columns().isEmpty()
                ? List.of(aliased.name())
                : aliased.columns();
        checkNames(aliased.name(), names, fields.size());
        for (int i = 0; i < names.size(); i++) {
            fields.set(i, new Field(names.get(i), fields.get(i).value()));
        }
        List<Column> key = aliased.item() instanceof From.Table
                ? input.sources.qualified().get(0).key()
                : List.of();
        return new Input(input.plan, Sources.of(new Scope.Source(aliased.name(), fields, key)));
    }

    static void checkNames(String table, List<String> names, int available) {
        if (names.size() > available) {
            throw Problem.BAD_COLUMN_REFERENCE.with("\"" + table + "\" has " + available + " columns available but "
                    + names.size() + " columns specified");
        }
    }

    private Input join(From.Joined join, Sources earlier) {
        Input left = item(join.left(), earlier);
        boolean mayBeLateral = join.preserved() == From.Side.NEITHER || join.preserved() == From.Side.LEFT;
        Input right = item(join.right(), mayBeLateral ? earlier.and(left.sources) : earlier);
        return joined(
                join,
                join.preserved().compareTo(From.Side.RIGHT) >= 0 ? optional(left) : left,
                join.preserved() == From.Side.LEFT || join.preserved() == From.Side.BOTH ? optional(right) : right);
    }

    /** The side of an outer join that may be missing, with a column that tells when it is. */
    private Input optional(Input side) {
        Computed computed = new Computed(binding.ids(), side.plan);
        Column present = computed.fresh(Literal.TRUE);
        List<Scope.Source> marked = Lists.map(
                side.sources.qualified(),
                source -> source.present() instanceof Column
                        ? source
                        : new Scope.Source(source.alias(), source.fields(), source.key(), present));
        return new Input(computed.plan(), new Sources(marked, side.sources.bare()));
    }

    private Input joined(From.Joined join, Input left, Input right) {
        Sources both = left.sources.and(right.sources);
        List<Expression> conditions = new ArrayList<>();
        join.on()
                .ifPresent(on -> conditions.add(new ExpressionBinder(binding, outer.inner(both))
                        .in("JOIN/ON")
                        .condition(on)));
        List<String> shared = join.natural()
                ? left.sources.bare().stream()
                        .map(Field::name)
                        .filter(name -> Scope.find(right.sources.bare(), name).isPresent())
                        .toList()
                : join.using();
        List<Field> fields = new ArrayList<>();
        for (String name : shared) {
            Expr.Name column = new Expr.Name(List.of(name), join.place());
            List<Expression> pair = List.of(
                    Scope.root().inner(left.sources).resolve(column),
                    Scope.root().inner(right.sources).resolve(column));
            conditions.add(Operators.compare(ScalarFunction.EQUAL, pair.get(0), pair.get(1)));
            fields.add(new Field(name, merged(pair, join.preserved())));
        }
        both.bare().stream().filter(field -> !shared.contains(field.name())).forEach(fields::add);
        Expression condition = Conditions.and(conditions);
        Operator plan = switch (join.preserved()) {
            case NEITHER -> new Join(Join.Kind.INNER, left.plan, right.plan, condition);
            case LEFT -> new Join(Join.Kind.LEFT, left.plan, right.plan, condition);
            case RIGHT -> new Join(Join.Kind.LEFT, right.plan, left.plan, condition);
            case BOTH -> new Join(Join.Kind.FULL, left.plan, right.plan, condition);
        };
        return new Input(plan, new Sources(both.qualified(), fields));
    }

    private static Expression merged(List<Expression> pair, From.Side preserved) {
        SqlType type = Coercion.common(pair, "JOIN/USING");
        List<Expression> alike = Lists.map(pair, value -> Coercion.convert(value, type));
        return preserved == From.Side.BOTH
                ? new Call(ScalarFunction.COALESCE, type, alike)
                : alike.get(preserved == From.Side.RIGHT ? 1 : 0);
    }
}
