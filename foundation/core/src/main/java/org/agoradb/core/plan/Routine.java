package org.agoradb.core.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.id.Words;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.RoutineCodec;

/**
 * A user's function, as its publisher signs it. A plan carries it whole, as a constant before the arguments of each call,
 * so a site that runs it needs no catalog.
 */
public record Routine(TableId id, QualifiedName name, Shape shape, Code code, Licence licence) {
    public enum Kind {
        SCALAR,
        AGGREGATE,
        TABLE
    }

    /** A parameter or a scalar result may have an empty name. */
    public record Field(String name, SqlType type) {
        @Override
        public String toString() {
            return (name.isEmpty() ? "" : Words.quoted(name) + " ") + type;
        }
    }

    /**
     * How it is called.
     *
     * @param results one, but for a table function
     * @param state the type of what an aggregate carries from row to row
     * @param strict whether it is spared the rows that have a NULL argument
     * @param merges whether an aggregate can make one state of two
     */
    public record Shape(
            Kind kind,
            List<Field> parameters,
            List<Field> results,
            Optional<SqlType> state,
            boolean strict,
            boolean merges) {
        public List<SqlType> parameterTypes() {
            return parameters.stream().map(Field::type).toList();
        }

        public SqlType result() {
            return results.get(0).type();
        }

        /** As it follows the name in {@code CREATE FUNCTION}. */
        @Override
        public String toString() {
            return listed(parameters) + " RETURNS " + (kind == Kind.TABLE ? "TABLE " + listed(results) : result());
        }

        private static String listed(List<Field> fields) {
            return fields.stream().map(Field::toString).collect(joining(", ", "(", ")"));
        }
    }

    /**
     * What it runs.
     *
     * @param digest the module's SHA-256, in hex
     * @param memory the bytes with which the module starts
     */
    public record Code(String digest, String export, long memory) {
        public static String digestOf(ByteString bytes) {
            return Hashing.sha256().hashBytes(bytes.toByteArray()).toString();
        }
    }

    /**
     * On what terms it may be run.
     *
     * @param price of a million calls
     * @param trusted the only sites that may have the code, the publisher among them; empty if any may
     */
    public record Licence(SiteId publisher, Money price, ImmutableSortedSet<SiteId> trusted) {
        public boolean trusts(SiteId site) {
            return trusted.isEmpty() || trusted.contains(site);
        }

        public Money priceOf(double calls) {
            return new Money((long) Math.ceil(price.micros() * calls / 1e6));
        }
    }

    /** The one that leads the operands of a call. */
    public static Routine leading(List<Expression> operands) {
        if (!operands.isEmpty()
                && operands.get(0) instanceof Literal literal
                && literal.value() instanceof ByteString bytes) {
            return RoutineCodec.parse(bytes);
        }
        throw Problem.MALFORMED_MESSAGE.with("a call does not name its function");
    }

    /** What follows the routine in the operands of a call. */
    public static List<Expression> arguments(List<Expression> operands) {
        return operands.subList(1, operands.size());
    }

    /** The operands of a call of it. */
    public List<Expression> before(List<Expression> arguments) {
        return Stream.concat(Stream.of(new Literal(SqlType.BYTEA, bytes())), arguments.stream())
                .toList();
    }

    /** Differs for routines that differ in anything. */
    public HashCode hash() {
        return Hashing.sha256().hashBytes(bytes().toByteArray());
    }

    public Routine needing(long memory) {
        return new Routine(id, name, shape, new Code(code.digest, code.export, memory), licence);
    }

    private ByteString bytes() {
        return RoutineCodec.encode(this).toByteString();
    }
}
