package org.agoradb.optimizer.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Measure;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Reads;
import org.agoradb.core.plan.RowPattern;
import org.agoradb.core.plan.SetFunction;
import org.agoradb.core.plan.SortKey;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.bind.Collected.SetCall;
import org.agoradb.optimizer.bind.FromBinder.Input;
import org.agoradb.optimizer.bind.Scope.Sources;
import org.agoradb.optimizer.rewrite.Computed;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.rewrite.Rewriting;
import org.agoradb.optimizer.syntax.Expr;
import org.agoradb.optimizer.syntax.From;

/**
 * Binds {@code MATCH_RECOGNIZE}. Each variable is bound as a table with columns of its own, and whatever is read of those becomes a measure over that variable's rows.
 */
final class MatchBinder {
    private static final Map<String, SetFunction> NAVIGATION =
            Map.of("first", SetFunction.FIRST_VALUE, "last", SetFunction.LAST_VALUE, "prev", SetFunction.LAG);

    private final Binding binding;
    private final From.Matched match;
    private final Input input;
    private final PatternProgram program;
    private final Scope scope;
    private final Map<Column, Integer> variables = new HashMap<>();
    private final Map<Column, Expression> originals = new HashMap<>();

    MatchBinder(Binding binding, From.Matched match, Input input) {
        if (!binding.isContinuous()) {
            throw Problem.NOT_SUPPORTED
                    .with("MATCH_RECOGNIZE outside SELECT STREAM and continuous queries")
                    .hint("To match a stream's history, use SELECT STREAM ... STARTING AT.");
        }
        this.binding = binding;
        this.match = match;
        this.input = input;
        program = new PatternProgram(match.pattern());
        List<Scope.Source> sources = new ArrayList<>();
        for (String name : program.variables) { // What count(a.*) counts.
            Column present = binding.ids().column("present", SqlType.BOOLEAN);
            variables.put(present, sources.size());
            originals.put(present, Literal.TRUE);
            sources.add(new Scope.Source(name, fields(sources.size()), List.of(), present));
        }
        scope = Scope.root().inner(new Sources(sources, fields(RowPattern.ANY)));
        scope.collected().navigates = true;
    }

    /** Binds {@code FIRST}, {@code LAST} or {@code PREV}, if this is one of them within a pattern. */
    static Optional<Expression> navigation(Expr.Invocation call, Binding binding, Scope scope) {
        SetFunction function = NAVIGATION.get(call.name());
        if (function == null || !scope.collected().navigates) {
            return Optional.empty();
        } else if (call.arguments().size() != 1 || !call.modifiers().equals(Expr.Modifiers.NONE)) {
            throw Problem.NOT_SUPPORTED.with(call.name().toUpperCase(Locale.ROOT) + " with more than a value");
        }
        return Optional.of(measure(
                function,
                Coercion.settled(new ExpressionBinder(binding, scope)
                        .bind(call.arguments().get(0))),
                binding,
                scope));
    }

    private static Column measure(SetFunction function, Expression value, Binding binding, Scope scope) {
        return scope.collected()
                .aggregates
                .computeIfAbsent(
                        new SetCall(function, List.of(value), false, Literal.TRUE, List.of()),
                        call -> binding.ids().column("matched", value.type()));
    }

    Input bind() {
        Computed rows = new Computed(binding.ids(), input.plan());
        ExpressionBinder plain =
                new ExpressionBinder(binding, Scope.root().inner(input.sources())).in("MATCH_RECOGNIZE");
        List<Column> partition = Lists.map(match.partition(), key -> rows.column(Coercion.settled(plain.bind(key))));
        List<SortKey> order = Lists.map(
                match.order(),
                key -> new SortKey(
                        rows.column(Coercion.settled(plain.bind(key.value()))), key.descending(), key.nullsFirst()));

        ExpressionBinder expressions = new ExpressionBinder(binding, scope);
        scope.collected().enter("DEFINE", true, false);
        Map<Integer, Expression> defined = new HashMap<>();
        match.definitions().forEach((name, condition) -> {
            if (defined.put(variable(name), ofLastRows(expressions.condition(condition))) != null) {
                throw name.place().mark(Problem.DUPLICATE_OBJECT.with("pattern variable", name));
            }
        });
        scope.collected().enter("MEASURES", true, false);
        List<Expression> values =
                Lists.map(match.measures(), item -> ofLastRows(Coercion.settled(expressions.bind(item.value()))));
        List<Column> results = IntStream.range(0, values.size())
                .mapToObj(i -> binding.ids()
                        .column(
                                match.measures().get(i).alias().orElseThrow(),
                                values.get(i).type()))
                .toList();

        List<Expression> conditions = IntStream.range(0, program.variables.size())
                .mapToObj(variable -> defined.getOrDefault(variable, Literal.TRUE))
                .toList();
        Operator plan = new Operator.Match(rows.plan(), partition, order, pattern(conditions), results, values);
        return new Input(plan, Sources.of("", plan.columns()));
    }

    private RowPattern pattern(List<Expression> conditions) {
        List<Measure> measures = new ArrayList<>();
        List<Integer> measured = new ArrayList<>();
        scope.collected().aggregates.forEach((call, result) -> {
            if (call.distinct() || !call.order().isEmpty() || call.function().invokes()) {
                throw Problem.NOT_SUPPORTED.with("DISTINCT, ORDER BY or a user's aggregate in a pattern");
            }
            Set<Column> read = Reads.of(Lists.join(call.arguments(), List.of(call.filter())));
            List<Integer> over = read.stream().map(variables::get).distinct().toList();
            if (over.size() > 1 || !variables.keySet().containsAll(read)) {
                throw Problem.GROUPING.with(
                        "an aggregate, FIRST, LAST or PREV in a pattern must read plain columns of one variable");
            }
            measured.add(over.isEmpty() ? RowPattern.ANY : over.get(0));
            measures.add(new Measure(
                    result,
                    call.function(),
                    Lists.map(call.arguments(), argument -> Rewriting.substitute(argument, originals)),
                    false,
                    Rewriting.substitute(call.filter(), originals),
                    List.of()));
        });
        OptionalLong within = match.within()
                .map(span -> OptionalLong.of(WindowBinder.span(binding, span, "WITHIN")))
                .orElse(OptionalLong.empty());
        return new RowPattern(program.steps, conditions, measures, measured, match.overlapping(), within);
    }

    private List<Scope.Field> fields(int variable) {
        return Lists.map(input.sources().bare(), field -> {
            Column own = binding.ids().column(field.name(), field.value().type());
            variables.put(own, variable);
            originals.put(own, field.value());
            return new Scope.Field(field.name(), own);
        });
    }

    private int variable(Expr.Name name) {
        if (!program.variables.contains(name.last())) {
            throw name.place()
                    .mark(Problem.NO_SUCH_OBJECT
                            .with("pattern variable", name)
                            .hint(Spelling.suggestion(name.last(), program.variables)));
        }
        return program.variables.indexOf(name.last());
    }

    /** A bare column is that of its variable's last row so far. */
    private Expression ofLastRows(Expression expression) {
        if (expression.contains(Expression.Subquery.class::isInstance)) {
            throw Problem.NOT_SUPPORTED.with("a subquery in a pattern");
        }
        Map<Column, Expression> last = new HashMap<>();
        Reads.of(expression).stream()
                .filter(variables::containsKey)
                .forEach(column -> last.put(column, measure(SetFunction.LAST_VALUE, column, binding, scope)));
        return Rewriting.substitute(expression, last);
    }
}
