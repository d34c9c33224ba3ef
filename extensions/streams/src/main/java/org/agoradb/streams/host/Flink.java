package org.agoradb.streams.host;

import com.google.common.io.ByteStreams;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.agoradb.core.error.Problem;
import org.agoradb.proto.FlowSpec;
import org.agoradb.proto.Greeting;
import org.agoradb.proto.Launch;
import org.jspecify.annotations.Nullable;

/** Starts a site's jobs. Its process and its port are there only from the first query until a while after the last. */
public final class Flink implements AutoCloseable {
    private static final Duration START_WITHIN = Duration.ofSeconds(90);
    private static final Duration LINGER = Duration.ofMinutes(5);
    private static final int GREETING_MILLIS = 2000;
    private static final int LONGEST_GREETING = 8192;

    private record Started(FlinkProcess process, ServerSocket port, StreamsConfig config) {}

    private final Supplier<StreamsConfig> config;
    private final Path scratch;
    private final Path log;
    private final Executor threads;
    private final Map<String, Line> lines = new ConcurrentHashMap<>();
    private @Nullable Started started;
    private long usedAt;
    private boolean closed;

    public Flink(Supplier<StreamsConfig> config, Path scratch, Path log, Executor threads) {
        this.config = config;
        this.scratch = scratch;
        this.log = log;
        this.threads = threads;
    }

    /** Returns once the job has called back. */
    Line launch(String name, FlowSpec flow, int stages, Runnable check) {
        String token = UUID.randomUUID().toString();
        Started current = start();
        Line line = new Line(current.process, () -> lines.remove(token));
        lines.put(token, line);
        try {
            current.process.launch(Launch.newBuilder()
                    .setName(name)
                    .setFlow(flow)
                    .setStages(stages)
                    .setHost(current.config.callback().getHost())
                    .setPort(current.port.getLocalPort())
                    .setToken(token)
                    .build());
            line.await(START_WITHIN, check);
            return line;
        } catch (RuntimeException e) {
            line.close();
            throw e;
        }
    }

    private synchronized Started start() {
        StreamsConfig now = config.get();
        usedAt = System.nanoTime();
        if (closed) {
            throw Problem.SHUTTING_DOWN.with();
        } else if (started != null
                && (!started.process.isAlive() || (lines.isEmpty() && !isAsConfigured(started.config, now)))) {
            stop();
        }
        if (started == null) {
            ServerSocket port = listen(now.callback());
            try {
                started = new Started(new FlinkProcess(now, scratch, log), port, now);
            } catch (IOException e) {
                Line.hangUp(port);
                throw Problem.FLINK_FAILED.with("its process cannot start: " + e.getMessage());
            }
            threads.execute(() -> answer(port));
        }
        return started;
    }

    private static boolean isAsConfigured(StreamsConfig then, StreamsConfig now) {
        return then.cluster().equals(now.cluster())
                && then.callback().equals(now.callback())
                && then.memory() == now.memory();
    }

    private static ServerSocket listen(HostAndPort address) {
        try {
            return new ServerSocket(address.getPort(), 0, InetAddress.getByName(address.getHost()));
        } catch (IOException e) {
            throw Problem.FLINK_FAILED.with("the site cannot listen for it on " + address + ": " + e.getMessage());
        }
    }

    private void answer(ServerSocket port) {
        while (!port.isClosed()) {
            try {
                greet(port.accept());
            } catch (IOException closing) {
                // The loop ends if it was the port.
            }
        }
    }

    /** Whoever shows no token of a job that is awaited is hung up on. */
    private void greet(Socket caller) throws IOException {
        boolean kept = false;
        try {
            caller.setSoTimeout(GREETING_MILLIS);
            caller.setTcpNoDelay(true);
            Greeting greeting =
                    Greeting.parseDelimitedFrom(ByteStreams.limit(caller.getInputStream(), LONGEST_GREETING));
            Line line = greeting == null ? null : lines.get(greeting.getToken());
            if (greeting != null && line != null && greeting.hasFailure()) {
                line.failure.complete(greeting.getFailure());
            } else if (greeting != null && line != null) {
                kept = (greeting.hasIntake() ? line.intake : line.outflow).complete(caller);
            }
        } finally {
            if (!kept) {
                caller.close();
            }
        }
    }

    synchronized void tick() {
        if (!lines.isEmpty()) {
            usedAt = System.nanoTime();
        } else if (System.nanoTime() - usedAt > LINGER.toNanos()) {
            stop();
        }
    }

    private void stop() {
        if (started != null) {
            Line.hangUp(started.port);
            started.process.close();
        }
        started = null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop();
    }
}
