package org.agoradb.optimizer.bind;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Expression.Subquery;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Aggregate;
import org.agoradb.core.plan.Operator.Project;
import org.agoradb.core.plan.Operator.Series;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Folding;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.Selection;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one scope. */
public final class ExpressionBinder {
    private final Binding binding;
    private final Scope scope;

    public ExpressionBinder(Binding binding, Scope scope) {
        this.binding = binding;
        this.scope = scope;
    }

    /** Names the clause that follows, in which there may be no aggregate or window. */
    public ExpressionBinder in(String clause) {
        scope.collected().enter(clause, false, false);
        return this;
    }

    public Expression condition(Expr expr) {
        return expr.place().blame(() -> Coercion.condition(bind(expr), scope.collected().clause));
    }

    /** Its type may still be unknown. */
    public Expression bind(Expr expr) {
        binding.count(1);
        try {
            return meaning(expr);
        } catch (AgoraException e) {
            throw expr.place().mark(e);
        }
    }

    /** The value of an expression that reads no row. */
    public @Nullable Object constant(Expr expr, String name, SqlType type) {
        if (expr instanceof Expr.Parameter parameter && binding.isDescribing()) {
            binding.constantParameters().put(parameter.index(), type);
            return null;
        }
        return expr.place()
                .blame(() -> Folding.valueOf(binding.fold(Coercion.assign(bind(expr), name, type)), name))
                .value();
    }

    public Instant startingAt(Expr expr) {
        if (in("STARTING AT").constant(expr, "STARTING AT", SqlType.TIMESTAMPTZ) instanceof Instant time) {
            return time;
        } else if (binding.isDescribing()) {
            return Instant.EPOCH;
        }
        throw expr.place().mark(Problem.BAD_ARGUMENT.with("STARTING AT needs a time, not NULL"));
    }

    private Expression meaning(Expr expr) {
        if (expr instanceof Expr.Parameter parameter) {
            return binding.parameter(parameter.index());
        } else if (expr instanceof Expr.Constant constant) {
            return Coercion.literal(constant.value());
        } else if (expr instanceof Expr.Name name) {
            return scope.resolve(name);
        } else if (expr instanceof Expr.Operation operation) {
            return operation(operation.operator(), operation.operands());
        } else if (expr instanceof Expr.Invocation invocation) {
            return invocation(invocation);
        } else if (expr instanceof Expr.Cast cast) {
            return Coercion.cast(bind(cast.operand()), cast.type());
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.Scalar) {
            return fields(expr, 1).get(0);
        } else if (expr instanceof Expr.Exists exists) {
            return Subquery.exists(subquery(exists.query()));
        } else if (expr instanceof Expr.Quantified quantified) {
            return quantified(quantified);
        } else if (expr instanceof Expr.Row) {
            throw Problem.NOT_SUPPORTED.with("a row as a value, outside a comparison,");
        }
        throw Problem.SYNTAX.with((expr instanceof Expr.Default ? "DEFAULT" : "*") + " is not allowed in this context");
    }

    /** A value that is only compared or stored, so that a prepared plan need not know a parameter's. */
    public Expression open(Expr expr) {
        return expr instanceof Expr.Parameter parameter
                ? expr.place().blame(() -> binding.openParameter(parameter.index()))
                : bind(expr);
    }

    /** In a result, the digits of a term would decide the type of the sum. In an update, the column does. */
    private Expression term(Expr expr) {
        return scope.collected().clause.equals("UPDATE") ? open(expr) : bind(expr);
    }

    List<Expression> bind(List<Expr> exprs) {
        List<Expression> bound = new ArrayList<>();
        for (Expr expr : exprs) {
            bound.add(bind(expr));
        }
        return bound;
    }

    private Expression operation(String operator, List<Expr> operands) {
        Function<Expr, Expression> truth =
                operand -> Coercion.condition(bind(operand), operator.toUpperCase(Locale.ROOT));
        return switch (operator) {
            case "and" -> Conditions.and(Lists.map(operands, truth));
            case "or" -> Conditions.or(Lists.map(operands, truth));
            case "not" -> Conditions.not(truth.apply(operands.get(0)));
            case "is null" -> Conditions.test(ScalarFunction.IS_NULL, Coercion.settled(bind(operands.get(0))));
            case "=", "<>", "<", "<=", ">", ">=", "is not distinct from" ->
                comparison(Operators.named(operator), operands.get(0), operands.get(1));
            case "in" ->
                operands.get(0) instanceof Expr.Row
                        ? Conditions.or(Lists.map(
                                operands.subList(1, operands.size()),
                                row -> comparison(ScalarFunction.EQUAL, operands.get(0), row)))
                        : Operators.among(Lists.map(operands, this::open));
            case "like", "ilike", "similar" ->
                Operators.pattern(operator, bind(operands.get(0)), bind(operands.get(1)), bind(operands.get(2)));
            case "+", "-" ->
                operands.size() == 1
                        ? Operators.prefix(operator, bind(operands.get(0)))
                        : Operators.infix(operator, term(operands.get(0)), term(operands.get(1)));
            default ->
                operands.size() == 1
                        ? Operators.prefix(operator, bind(operands.get(0)))
                        : Operators.infix(operator, bind(operands.get(0)), bind(operands.get(1)));
        };
    }

    private Expression comparison(ScalarFunction comparison, Expr left, Expr right) {
        int width = Math.max(width(left), width(right));
        return Operators.compareRows(comparison, fields(left, width), fields(right, width));
    }

    private static int width(Expr expr) {
        return expr instanceof Expr.Row row ? row.fields().size() : 1;
    }

    /** The values of a row, of a subquery that gives one, or a single value. */
    private List<Expression> fields(Expr expr, int width) {
        if (expr instanceof Expr.Scalar scalar) {
            List<Expression> fields = new ArrayList<>();
            for (int i = 0; i < width; i++) {
                Operator plan = ofWidth(subquery(scalar.query()), width);
                fields.add(Subquery.scalar(plan, plan.columns().get(i)));
            }
            return fields;
        } else if (width(expr) != width) {
            throw Problem.SYNTAX.with("unequal number of entries in row expressions");
        }
        return expr instanceof Expr.Row row ? Lists.map(row.fields(), this::open) : List.of(open(expr));
    }

    private Expression quantified(Expr.Quantified quantified) {
        List<Expression> operands = new ArrayList<>(fields(quantified.operand(), width(quantified.operand())));
        ScalarFunction written = Operators.named(quantified.comparison());
        ScalarFunction comparison = quantified.all() ? written.negated() : written;

        Operator plan =
                Coercion.conform(ofWidth(subquery(quantified.query()), operands.size()), binding.ids(), (i, result) -> {
                    List<Expression> pair =
                            Coercion.comparable(List.of(operands.get(i), result), quantified.comparison());
                    operands.set(i, pair.get(0));
                    return pair.get(1);
                });
        // The executor compares whole rows only for equality, and only with a subquery that is not correlated.
        boolean direct = operands.size() == 1
                || (comparison == ScalarFunction.EQUAL && Reads.outside(plan).isEmpty());
        Expression any = direct
                ? new Subquery(Subquery.Kind.ANY, plan, plan.columns(), operands, comparison)
                : holdsForAny(plan, Operators.compareRows(comparison, operands, plan.columns()));
        return quantified.all() ? Conditions.not(any) : any;
    }

    /** The {@code OR} of a condition over a plan's rows, as the greatest of false, unknown and true. */
    private Expression holdsForAny(Operator plan, Expression condition) {
        Computed computed = new Computed(binding.ids(), plan);
        Column grade = computed.fresh(new Call(
                ScalarFunction.COALESCE,
                SqlType.INTEGER,
                Operators.infix("*", Coercion.convert(condition, SqlType.INTEGER), Literal.of(2)),
                Literal.of(1)));
        Column best = binding.ids().like(grade);
        Expression found = new Call(ScalarFunction.COALESCE, SqlType.INTEGER, best, Literal.of(0));
        Expression truth = Operators.compare(
                ScalarFunction.EQUAL,
                Functions.find("nullif", List.of(found, Literal.of(1))).orElseThrow(),
                Literal.of(2));
        Column result = binding.ids().column("any", SqlType.BOOLEAN);
        Operator graded = new Aggregate(computed.plan(), List.of(), List.of(new Measure(best, SetFunction.MAX, grade)));
        return Subquery.scalar(new Project(graded, List.of(result), List.of(truth)), result);
    }

    private Operator subquery(Selection query) {
        return new QueryBinder(binding).query(query, scope);
    }

    private static Operator ofWidth(Operator plan, int width) {
        if (plan.columns().size() != width) {
            throw Problem.SYNTAX.with(
                    "subquery has too " + (plan.columns().size() > width ? "many" : "few") + " columns");
        }
        return plan;
    }

    private Expression choice(Expr.Case choice) {
        List<Expression> results = bind(Lists.join(choice.thens(), List.of(choice.otherwise())));
        SqlType type = Coercion.common(results, "CASE");
        Optional<Expression> subject = choice.subject()
                .filter(expr -> !(expr instanceof Expr.Row))
                .map(this::bind)
                .filter(Rewriting::isVolatile);
        List<Expression> tests = subject.isPresent()
                ? Coercion.comparable(Lists.join(bind(choice.whens()), List.of(subject.get())), "=")
                : Lists.map(
                        choice.whens(),
                        when -> choice.subject().isPresent()
                                ? comparison(
                                        ScalarFunction.EQUAL, choice.subject().get(), when)
                                : Coercion.condition(bind(when), "CASE/WHEN"));
        List<Expression> operands = new ArrayList<>(tests.subList(choice.whens().size(), tests.size()));
        for (int i = 0; i < choice.whens().size(); i++) {
            operands.addAll(List.of(tests.get(i), Coercion.convert(results.get(i), type)));
        }
        operands.add(Coercion.convert(results.get(results.size() - 1), type));
        return subject.isPresent()
                ? new Call(ScalarFunction.CASE_OF, type, operands)
                : LazyBranches.of(new Call(ScalarFunction.CASE, type, operands));
    }

    private Expression invocation(Expr.Invocation invocation) {
        String name = invocation.name();
        Optional<Expression> navigation = MatchBinder.navigation(invocation, binding, scope);
        if (navigation.isPresent()) {
            return navigation.get();
        }
        RoutineCalls routines = new RoutineCalls(binding);
        Optional<Routine> routine = routines.find(invocation);
        if (routine.isPresent()) {
            return routines.value(routine.get(), invocation, scope);
        } else if (SetFunctions.NAMES.contains(name)) {
            return new SetCallBinder(binding, scope, invocation).bind();
        } else if (name.equals("current_schema")) {
            return Literal.of(binding.schema());
        } else if (name.equals("current_user") || name.equals("session_user")) {
            return Literal.of(binding.user());
        } else if (name.equals("generate_series")) {
            return series(invocation);
        }
        List<Expression> arguments = Lists.map(
                bind(invocation.arguments()), argument -> argument.isPure() ? binding.fold(argument) : argument);
        Expression call = Functions.find(name, arguments).orElseThrow(() -> noSuchFunction(name, arguments));
        if (!invocation.modifiers().equals(Expr.Modifiers.NONE)) {
            throw Problem.WRONG_OBJECT_TYPE.with(name, "an aggregate or window function");
        }
        // Each call repeats at most a few of its operands, but calls nest.
        binding.count(Rewriting.size(call));
        return call instanceof Call choice && choice.is(ScalarFunction.COALESCE) ? LazyBranches.of(choice) : call;
    }

    private Expression series(Expr.Invocation invocation) {
        Collected collected = scope.collected();
        if (!collected.takesWindows || !collected.series.isEmpty()) {
            throw Problem.NOT_SUPPORTED.with("generate_series other than in FROM or once in a select list");
        }
        Series series = FromBinder.series(binding, bind(invocation.arguments()));
        collected.series.add(series);
        return series.column();
    }

    static AgoraException noSuchFunction(String name, List<Expression> arguments) {
        Set<String> known = new HashSet<>(Functions.names());
        known.addAll(SetFunctions.NAMES);
        known.add("generate_series");
        return Problem.NO_SUCH_FUNCTION
                .with(arguments.stream()
                        .map(argument -> argument.type().toString())
                        .collect(joining(", ", name + "(", ")")))
                .hint(
                        known.contains(name)
                                ? "No form of " + name + " takes these arguments. An explicit cast may be needed."
                                : Spelling.suggestion(name, known));
    }
}
