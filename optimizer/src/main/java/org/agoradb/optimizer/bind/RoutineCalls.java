package org.agoradb.optimizer.bind;

import com.google.common.base.Joiner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Emission;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Expr;

/** Binds the calls of users' functions. */
public record RoutineCalls(Binding binding) {

    public static boolean isBuiltIn(String name) {
        return Functions.names().contains(name)
                || SetFunctions.NAMES.contains(name)
                || Set.of("generate_series", "current_schema", "current_user", "session_user")
                        .contains(name);
    }

    public static AgoraException mismatch(Routine routine, List<SqlType> given) {
        return Problem.NO_SUCH_FUNCTION
                .with(routine.name().name() + "(" + Joiner.on(", ").join(given) + ")")
                .hint("There is " + routine.name() + routine.shape() + ".");
    }

    /** The user's function that a call names. Without a schema, a built-in one goes first. */
    Optional<Routine> find(Expr.Invocation call) {
        if (call.schema().isEmpty() && isBuiltIn(call.name())) {
            return Optional.empty();
        }
        QualifiedName name = new QualifiedName(call.schema().orElse(binding.schema()), call.name());
        Optional<Routine> found =
                FunctionDefinition.find(name, binding.definitions()).map(this::permitted);
        if (found.isEmpty() && call.schema().isPresent()) {
            throw Problem.NO_SUCH_FUNCTION.with(name).hint(Spelling.suggestion(call.name(), names(name.schema())));
        }
        found.ifPresent(routine -> binding.named().add(routine.id()));
        return found;
    }

    List<String> names(String schema) {
        return FunctionDefinition.in(schema, binding.definitions())
                .map(function -> function.routine().name().name())
                .toList();
    }

    /** Today's version of one that a view calls. */
    Routine current(Routine stored) {
        return FunctionDefinition.find(stored.name(), binding.definitions())
                .map(this::permitted)
                .orElseThrow(() -> Problem.NO_SUCH_FUNCTION.with(stored.name()));
    }

    Expression value(Routine routine, Expr.Invocation call, Scope scope) {
        if (routine.shape().kind() == Routine.Kind.TABLE) {
            throw Problem.NOT_SUPPORTED.with("a table function outside FROM");
        } else if (routine.shape().kind() == Routine.Kind.AGGREGATE) {
            return new SetCallBinder(binding, scope, call).bind(routine);
        }
        return new Call(
                ScalarFunction.INVOKE,
                routine.shape().result(),
                plainOperands(routine, call, new ExpressionBinder(binding, scope)));
    }

    Operator rows(Routine routine, Expr.Invocation call, ExpressionBinder expressions) {
        return new Emission(
                Lists.map(routine.shape().results(), field -> binding.ids().column(field.name(), field.type())),
                plainOperands(routine, call, expressions));
    }

    /** Any number will do for a {@code REAL}, as for a {@code DOUBLE PRECISION}. */
    static List<Expression> fitted(Routine routine, List<Expression> arguments) {
        List<SqlType> types = routine.shape().parameterTypes();
        List<Expression> fitted = Overloads.fitted(
                        arguments, Lists.map(types, type -> type.isFloat() ? SqlType.DOUBLE : type))
                .orElseThrow(() -> mismatch(routine, Lists.map(arguments, Expression::type)));
        return IntStream.range(0, types.size())
                .mapToObj(i -> Coercion.convert(fitted.get(i), types.get(i)))
                .toList();
    }

    private static List<Expression> plainOperands(Routine routine, Expr.Invocation call, ExpressionBinder expressions) {
        if (!call.modifiers().equals(Expr.Modifiers.NONE)) {
            throw Problem.WRONG_OBJECT_TYPE.with(call.name(), "an aggregate or window function");
        }
        return routine.before(fitted(routine, expressions.bind(call.arguments())));
    }

    private Routine permitted(FunctionDefinition function) {
        binding.rights().requireAny(function, Privilege.EXECUTE);
        return function.routine();
    }
}
