package org.agoradb.optimizer.define;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSortedSet;
import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agoradb.core.access.Access;
import org.agoradb.core.access.Grant;
import org.agoradb.core.access.Privilege;
import org.agoradb.core.command.Command;
import org.agoradb.core.command.Definition;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.FunctionDefinition;
import org.agoradb.core.type.SqlType;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.bind.Binding;
import org.agoradb.optimizer.bind.ExpressionBinder;
import org.agoradb.optimizer.bind.RoutineCalls;
import org.agoradb.optimizer.bind.Scope;
import org.agoradb.optimizer.rewrite.Lists;
import org.agoradb.optimizer.syntax.Ddl;
import org.agoradb.optimizer.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** Makes the command that creates a user's function, and checks the signatures by which other statements name them. */
record FunctionDefinitions(Context context, Binding binding) {
    private static final int MOST_FIELDS = 32;
    private static final List<SqlType> TYPES = List.of(
            SqlType.BOOLEAN,
            SqlType.INTEGER,
            SqlType.BIGINT,
            SqlType.REAL,
            SqlType.DOUBLE,
            SqlType.TEXT,
            SqlType.BYTEA);

    /** {@code vacant} throws unless a name can be taken. */
    Command create(Ddl.CreateFunction create, Consumer<QualifiedName> vacant) {
        QualifiedName name = binding.qualified(create.name());
        Optional<FunctionDefinition> before = FunctionDefinition.find(name, binding.definitions());
        // A backup qualifies its names, and must be restorable in a release that has more built-in functions.
        if ((before.isPresent() && !create.orReplace())
                || (create.name().qualifier().isEmpty() && RoutineCalls.isBuiltIn(name.name()))) {
            throw create.name().place().mark(Problem.DUPLICATE_FUNCTION.with(name.name()));
        } else if (before.isPresent()) {
            binding.rights().requireOwner(before.get());
            checkReplaces(before.get().routine(), create.shape());
            StreamDefinitions.requireUnused(binding, before.get().routine().id(), "the code of function " + name);
        } else {
            vacant.accept(FunctionDefinition.entryOf(name));
            binding.rights().requireOnSchema(Privilege.CREATE, name.schema());
        }
        check(name, create.shape());
        if (!(constant(create.module(), "AS", SqlType.BYTEA) instanceof ByteString module)) {
            throw Problem.BAD_FUNCTION.with(name, "its module is NULL");
        }
        Routine routine = new Routine(
                before.map(old -> old.routine().id()).orElseGet(TableId::random),
                name,
                create.shape(),
                new Routine.Code(Routine.Code.digestOf(module), create.export(), 0),
                new Routine.Licence(
                        context.home(),
                        create.price().map(price -> price(name, price)).orElse(Money.ZERO),
                        trusted(create.trusted())));
        Access access = before.map(FunctionDefinition::access)
                .orElse(Access.UNOWNED
                        .ownedBy(binding.rights().user())
                        .granting(List.of(new Grant(Grant.PUBLIC, Privilege.EXECUTE, Grant.WHOLE))));
        return new Definition.PutFunction(before, new FunctionDefinition(1, routine, access), module);
    }

    void checkSignatures(Ddl.AboutFunctions statement) {
        statement.parameters().forEach((name, types) -> {
            if (binding.definitions().relation(binding.qualified(name)).orElse(null)
                            instanceof FunctionDefinition function
                    && !function.routine().shape().parameterTypes().equals(types)) {
                throw name.place().mark(RoutineCalls.mismatch(function.routine(), types));
            }
        });
    }

    private static void check(QualifiedName name, Routine.Shape shape) {
        if (Math.max(shape.parameters().size(), shape.results().size()) > MOST_FIELDS) {
            throw Problem.PAST_LIMIT.with(
                    "a function may have at most " + MOST_FIELDS + " parameters, and as many columns");
        }
        Stream.concat(
                        Stream.concat(shape.parameters().stream(), shape.results().stream())
                                .map(Routine.Field::type),
                        shape.state().stream())
                .filter(type -> !TYPES.contains(type))
                .findFirst()
                .ifPresent(type -> {
                    throw Problem.NOT_SUPPORTED
                            .with("the type " + type + " in a function")
                            .hint("The types are " + Joiner.on(", ").join(TYPES) + ".");
                });
        Set<String> columns = Set.copyOf(Lists.map(shape.results(), Routine.Field::name));
        if (shape.kind() == Routine.Kind.TABLE
                && (columns.isEmpty()
                        || columns.contains("")
                        || columns.size() < shape.results().size())) {
            throw Problem.BAD_FUNCTION.with(name, "its table needs columns, each with a name of its own");
        }
    }

    /** Views keep calling it. */
    private static void checkReplaces(Routine old, Routine.Shape shape) {
        if (old.shape().kind() != shape.kind()
                || !old.shape().parameterTypes().equals(shape.parameterTypes())
                || !old.shape().results().equals(shape.results())) {
            throw Problem.BAD_FUNCTION
                    .with(old.name(), "a replacement must keep its kind and the types of " + old.shape())
                    .hint("Drop it first. Two functions cannot share a name.");
        }
    }

    private Money price(QualifiedName name, Expr price) {
        if (constant(price, "PRICE", SqlType.decimal(18, 6)) instanceof BigDecimal credits && credits.signum() >= 0) {
            return Money.ofCredits(credits);
        }
        throw Problem.BAD_FUNCTION.with(name, "its price must be 0 or more");
    }

    /** A site need not have joined yet. */
    private ImmutableSortedSet<SiteId> trusted(List<String> names) {
        return names.isEmpty()
                ? ImmutableSortedSet.of()
                : ImmutableSortedSet.<SiteId>naturalOrder()
                        .add(context.home())
                        .addAll(Lists.map(names, SiteId::new))
                        .build();
    }

    private @Nullable Object constant(Expr expr, String clause, SqlType type) {
        return new ExpressionBinder(binding, Scope.root()).in(clause).constant(expr, clause, type);
    }
}
