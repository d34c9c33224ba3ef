package org.agoradb.jdbc;

import com.google.common.base.Throwables;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.ProtoUtils;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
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
    static class Disconnected extends SQLException {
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

    /** Why a call ended early. */
    static SQLException of(Status status, Metadata trailers) {
        Failure failure = trailers.get(TRAILER);
        if (failure != null) {
            String place = failure.getLine() == 0
                    ? ""
                    : " (line " + failure.getLine() + ", column " + failure.getColumn() + ")";
            String hint = failure.getHint().isEmpty() ? "" : "\nHint: " + failure.getHint();
            return new SQLException(failure.getMessage() + place + hint, failure.getSqlState());
        }
        if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
            return tooLarge();
        }
        if (SEND_FAILED.equals(status.getDescription())) {
            return new SQLException("out of memory: the site has no room left to send rows", "53200");
        }
        Throwable cause = status.getCause();
        String reason = cause == null
                ? status.getDescription()
                : Throwables.getRootCause(cause).getMessage();
        String words = Objects.toString(reason, status.getCode().name());
        return new Disconnected(words.replaceFirst("^\\w+\\(\\.\\.\\) failed.*?: ", ""), cause);
    }

    static SQLException tooLarge() {
        return new SQLException("a statement with its values, or a row, is larger than 64 MB", "54000");
    }

    static SQLException pastMemory(long mostBytes) {
        return new SQLException(
                "out of memory: the site takes statements of at most " + mostBytes / 1_000_000
                        + " MB with their values\nHint: Raise 'memory' in site.toml.",
                "53200");
    }

    static SQLFeatureNotSupportedException unsupported(String feature) {
        return new SQLFeatureNotSupportedException("the driver does not support " + feature, "0A000");
    }

    /** The application called a method at a time when it makes no sense. */
    static SQLException misuse(String message) {
        return new SQLException(message, "55000");
    }

    static SQLException badArgument(String message) {
        return new SQLException(message, "22023");
    }
}
