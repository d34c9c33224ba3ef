package org.agoradb.jdbc;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.ProtoUtils;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Set;
import org.agoradb.proto.Failure;
import org.jspecify.annotations.Nullable;

/** The driver's own errors, and the site's as JDBC shows them. */
final class Errors {
    static final String CANNOT_CONNECT = "08001";
    static final String CONNECTION_LOST = "08006";
    static final String OUTCOME_UNKNOWN = "08007";
    static final String ROLLED_BACK = "40000";
    static final String CANCELLED = "57014";

    /** How gRPC ends a call when there is no memory for a message. */
    private static final String SEND_FAILED = "Server sendMessage() failed with Error";

    private static final Metadata.Key<Failure> TRAILER =
            Metadata.Key.of("agora-failure-bin", ProtoUtils.metadataMarshaller(Failure.getDefaultInstance()));

    /** The site did not answer, as opposed to answering with an error. */
    static class Disconnected extends SQLTransientConnectionException {
        private static final long serialVersionUID = 1;

        Disconnected(String reason, @Nullable Throwable cause) {
            super(reason, CONNECTION_LOST, cause);
        }
    }

    /** It has not refused either, and may only be slow. */
    static final class Silence extends Disconnected {
        private static final long serialVersionUID = 1;

        Silence() {
            super("the site did not answer in time", null);
        }
    }

    private Errors() {}

    static SQLException of(String message, String state) {
        return of(message, state, null);
    }

    /** Of the subclass that JDBC gives to the SQLSTATE's class. */
    static SQLException of(String message, String state, @Nullable Throwable cause) {
        if (state.equals(CANCELLED) && message.contains("statement timeout")) {
            return new SQLTimeoutException(message, state, cause);
        } else if (Set.of(CANNOT_CONNECT, CONNECTION_LOST, "57P01", "57P03", "53300")
                .contains(state)) {
            return new SQLTransientConnectionException(message, state, cause);
        }
        return switch (Ascii.truncate(state, 2, "")) {
            case "08" -> new SQLNonTransientConnectionException(message, state, cause);
            case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
            case "22" -> new SQLDataException(message, state, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
            case "28" -> new SQLInvalidAuthorizationSpecException(message, state, cause);
            case "40" -> new SQLTransactionRollbackException(message, state, cause);
            case "42" -> new SQLSyntaxErrorException(message, state, cause);
            default -> new SQLException(message, state, cause);
        };
    }

    /** Why a call ended early. */
    static SQLException of(Status status, Metadata trailers) {
        Failure failure = trailers.get(TRAILER);
        if (failure != null) {
            String place = failure.getLine() == 0
                    ? ""
                    : " (line " + failure.getLine() + ", column " + failure.getColumn() + ")";
            String hint = failure.getHint().isEmpty() ? "" : "\nHint: " + failure.getHint();
            return of(failure.getMessage() + place + hint, failure.getSqlState());
        }
        if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
            return tooLarge();
        }
        if (SEND_FAILED.equals(status.getDescription())) {
            return of("out of memory: the site has no room left to send rows", "53200");
        }
        Throwable cause = status.getCause();
        String reason = cause == null
                ? status.getDescription()
                : Throwables.getRootCause(cause).getMessage();
        String words = Objects.toString(reason, status.getCode().name());
        return new Disconnected(words.replaceFirst("^\\w+\\(\\.\\.\\) failed.*?: ", ""), cause);
    }

    static SQLException tooLarge() {
        return of("a statement with its values, or a row, is larger than 64 MB", "54000");
    }

    static SQLException pastMemory(long mostBytes) {
        return of(
                "out of memory: the site takes statements of at most " + mostBytes / 1_000_000
                        + " MB with their values\nHint: Raise 'memory' in site.toml.",
                "53200");
    }

    static SQLFeatureNotSupportedException unsupported(String feature) {
        return new SQLFeatureNotSupportedException("the driver does not support " + feature, "0A000");
    }

    /** The application called a method at a time when it makes no sense. */
    static SQLException misuse(String message) {
        return of(message, "55000");
    }

    static long notNegative(long number, String what) throws SQLException {
        if (number < 0) {
            throw badArgument(what + " cannot be negative");
        }
        return number;
    }

    static SQLException badArgument(String message) {
        return of(message, "22023");
    }
}
