package org.agoradb.streams.host;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.market.Durations;
import org.agoradb.proto.Round;
import org.agoradb.transactions.Answers;
import org.jspecify.annotations.Nullable;

/** The two sockets between a site and one of its jobs. One thread sends, another receives, and any may close. */
final class Line implements AutoCloseable {
    /** A job is sent a round each second at least. */
    private static final Duration SILENCE = Duration.ofMinutes(1);

    final CompletableFuture<Socket> intake = new CompletableFuture<>();
    final CompletableFuture<Socket> outflow = new CompletableFuture<>();

    /** Why Flink says that the job failed. */
    final CompletableFuture<String> failure = new CompletableFuture<>();

    private final FlinkProcess process;
    private final Runnable atEnd;
    private @Nullable DataOutputStream out;
    private @Nullable DataInputStream in;

    Line(FlinkProcess process, Runnable atEnd) {
        this.process = process;
        this.atEnd = atEnd;
    }

    void await(Duration patience, Runnable check) {
        long deadline = System.nanoTime() + patience.toNanos();
        Answers.await(CompletableFuture.allOf(intake, outflow), () -> {
            check.run();
            if (failure.isDone() || !process.isAlive()) {
                throw broken();
            } else if (System.nanoTime() - deadline > 0) {
                throw process.failure("the job did not call back within " + Durations.format(patience));
            }
        });
        try {
            outflow.join().setSoTimeout((int) SILENCE.toMillis());
            out = new DataOutputStream(new BufferedOutputStream(intake.join().getOutputStream()));
            in = new DataInputStream(new BufferedInputStream(outflow.join().getInputStream()));
        } catch (IOException e) {
            throw broken();
        }
    }

    void send(Round round) {
        try {
            Frames.write(requireNonNull(out), round.toByteArray());
        } catch (IOException e) {
            throw broken();
        }
    }

    Round receive() {
        try {
            return Round.parseFrom(Frames.read(requireNonNull(in)));
        } catch (SocketTimeoutException e) {
            throw process.failure("it has given no answer for " + Durations.format(SILENCE));
        } catch (IOException e) {
            throw broken();
        }
    }

    /** The reason comes a moment after the sockets have closed. */
    private AgoraException broken() {
        return process.failure(failure.completeOnTimeout("the job or its process has ended", 500, TimeUnit.MILLISECONDS)
                .join());
    }

    @Override
    public void close() {
        failure.complete("the query has ended");
        Stream.of(intake, outflow).forEach(socket -> {
            var unused = socket.thenAccept(Line::hangUp);
        });
        atEnd.run();
    }

    static void hangUp(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is of no more use either way.
        }
    }
}
