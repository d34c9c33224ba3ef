package org.agoradb.jdbc;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A streaming call read by blocking. It asks for a message only as one is wanted, so little is ever buffered. */
final class Call<Q, A> {
    static final long LOOK_EVERY_MILLIS = 500;

    private static final int READ_AHEAD = 2;

    private final ClientCall<Q, A> call;
    private final BlockingQueue<Optional<A>> answers = new ArrayBlockingQueue<>(READ_AHEAD + 1);
    private volatile @Nullable Supplier<SQLException> ending;
    private boolean abandoned;

    Call(Channel channel, MethodDescriptor<Q, A> method, Metadata headers) {
        call = channel.newCall(method, CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(A answer) {
                        answers.add(Optional.of(answer));
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        ending = () -> Errors.of(status, trailers);
                        answers.add(Optional.empty());
                    }
                },
                headers);
        call.request(READ_AHEAD - 1);
    }

    synchronized void send(Q request) {
        if (!abandoned) {
            call.sendMessage(request);
        }
    }

    synchronized void finishSending() {
        call.halfClose();
    }

    /** The next answer. The protocol marks its own end, so a call that ends before this returns has failed. */
    A next(Duration patience) throws SQLException {
        return next(patience, () -> false);
    }

    /** {@code silent} is asked every so often during a long wait, and ends it by giving true. */
    A next(Duration patience, BooleanSupplier silent) throws SQLException {
        // Asking now, and not after taking one, shares a wake-up of the network's thread with the request.
        call.request(1);
        Optional<A> answer;
        try {
            long left = patience.toMillis();
            do {
                answer = answers.poll(Math.min(left, LOOK_EVERY_MILLIS), TimeUnit.MILLISECONDS);
                left -= LOOK_EVERY_MILLIS;
            } while (answer == null && left > 0 && !silent.getAsBoolean());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            abandon();
            throw Errors.of("canceling statement due to an interrupt", Errors.CANCELLED, e);
        }
        if (answer == null) {
            abandon();
            throw new Errors.Silence();
        }
        if (answer.isEmpty()) {
            answers.add(answer);
            throw requireNonNull(ending).get();
        }
        return answer.get();
    }

    /** Whether anything has come back, be it a refusal. */
    boolean isAnswered() {
        return !answers.isEmpty();
    }

    boolean hasEnded() {
        return ending != null;
    }

    synchronized void abandon() {
        abandoned = true;
        call.cancel("closed by the application", null);
    }
}
