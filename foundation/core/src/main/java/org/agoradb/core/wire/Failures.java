package org.agoradb.core.wire;

import com.google.common.base.Throwables;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import java.util.Objects;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Failure;

/** Errors as they cross a call. */
public final class Failures {
    private static final Metadata.Key<Failure> TRAILER =
            Metadata.Key.of("agora-failure-bin", ProtoUtils.metadataMarshaller(Failure.getDefaultInstance()));

    /** gRPC bounds a trailer at 8 KB, and a character may take three bytes. */
    private static final int LONGEST_TEXT = 800;

    /** How gRPC ends a call when there is no memory for a message. */
    private static final String SEND_FAILED = "Server sendMessage() failed with Error";

    /** How gRPC ends the calls of a channel that this site has given up. */
    private static final String HUNG_UP = "Channel shutdownNow invoked";

    private Failures() {}

    public static Failure encode(AgoraException failure) {
        return Failure.newBuilder()
                .setSqlState(failure.sqlState())
                .setMessage(shortened(failure.getMessage()))
                .setHint(shortened(failure.hint()))
                .setLine(failure.line())
                .setColumn(failure.column())
                .build();
    }

    public static AgoraException decode(Failure failure) {
        return new AgoraException(
                failure.getSqlState(), failure.getMessage(), failure.getHint(), failure.getLine(), failure.getColumn());
    }

    /** What a service ends a failed call with. */
    public static StatusRuntimeException toStatus(Throwable failure) {
        AgoraException known = AgoraException.of(failure);
        Metadata trailers = new Metadata();
        trailers.put(TRAILER, encode(known));
        return Status.ABORTED.withDescription(known.sqlState()).asRuntimeException(trailers);
    }

    /** Ends a call before its service has seen it. */
    public static void close(ServerCall<?, ?> call, AgoraException failure) {
        StatusRuntimeException status = toStatus(failure);
        call.close(status.getStatus(), Objects.requireNonNull(status.getTrailers()));
    }

    /** What a failed call to a site means: the site's own error, a cancellation, or that it cannot be reached. */
    public static AgoraException fromStatus(Throwable failure, SiteId site) {
        Metadata trailers = Status.trailersFromThrowable(failure);
        Failure sent = trailers == null ? null : trailers.get(TRAILER);
        if (sent != null) {
            return decode(sent);
        }
        if (Throwables.getRootCause(failure) instanceof OutOfMemoryError) {
            return AgoraException.of(failure);
        }
        Status status = Status.fromThrowable(failure);
        if (SEND_FAILED.equals(status.getDescription())) {
            return AgoraException.outOfMemory("site " + site + " has no room left to send rows");
        }
        return switch (status.getCode()) {
            case CANCELLED -> Problem.CANCELLED.with("a cancelled call to " + site);
            case DEADLINE_EXCEEDED -> Problem.UNREACHABLE.with(site, "it did not answer in time");
            case RESOURCE_EXHAUSTED -> Problem.PAST_LIMIT.with("a message to or from " + site + " is too large");
            default -> Problem.UNREACHABLE.with(site, reason(status)).causedBy(failure);
        };
    }

    /** The same for a call whose answer is still wanted. This site has not cancelled it, so the other is stopping. */
    public static AgoraException fromAwaitedCall(Throwable failure, SiteId site) {
        return Status.fromThrowable(failure).getCode() == Status.Code.CANCELLED
                        && !SEND_FAILED.equals(Status.fromThrowable(failure).getDescription())
                ? Problem.UNREACHABLE.with(site, "it stopped")
                : fromStatus(failure, site);
    }

    private static String reason(Status status) {
        Throwable cause = status.getCause();
        String reason = cause == null
                ? status.getDescription()
                : Throwables.getRootCause(cause).getMessage();
        if (HUNG_UP.equals(reason)) {
            return "it gave no answer, and the connection was closed";
        }
        // Netty puts the system call before the system's own words.
        return Objects.toString(reason, status.getCode().name()).replaceFirst("^\\w+\\(\\.\\.\\) failed.*?: ", "");
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
    }
}
