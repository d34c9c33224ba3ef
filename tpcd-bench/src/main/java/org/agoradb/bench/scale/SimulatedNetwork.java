package org.agoradb.bench.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.protobuf.MessageLite;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries gRPC calls between sites on the caller's own thread, counts them, and keeps the simulation's time. */
final class SimulatedNetwork extends Ticker implements InstantSource {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    enum State {
        UP,
        REFUSING,
        SILENT
    }

    /** Messages and their bytes. */
    static final class Tally {
        long messages;
        long bytes;

        private void add(long size) {
            messages++;
            bytes += size;
        }
    }

    static final class Host {
        private final Map<String, ServerMethodDefinition<?, ?>> methods = new HashMap<>();

        /** What it has sent and received outside any query. */
        Tally background = new Tally();

        State state = State.UP;

        /** Hosts on different sides of a partition hear nothing of each other. */
        int side;

        void serve(BindableService service) {
            service.bindService()
                    .getMethods()
                    .forEach(method -> methods.put(method.getMethodDescriptor().getFullMethodName(), method));
        }
    }

    private record Timeout(long at, Runnable expire) {}

    private final Map<String, Host> hosts = new HashMap<>();
    private final List<Timeout> timeouts = new ArrayList<>();
    private long seconds;
    private boolean nobodyWaits;
    private @Nullable Tally query;

    /** It takes the place of any that had the address. */
    Host open(String address) {
        Host host = new Host();
        hosts.put(address, host);
        return host;
    }

    Channel channel(Host from, String address) {
        return new Channel() {
            @Override
            public <Q, A> ClientCall<Q, A> newCall(MethodDescriptor<Q, A> method, CallOptions options) {
                return new Call<>(from, hosts.get(address), method, options);
            }

            @Override
            public String authority() {
                return address;
            }
        };
    }

    @Override
    public long read() {
        return TimeUnit.SECONDS.toNanos(seconds);
    }

    @Override
    public Instant instant() {
        return START.plusSeconds(seconds);
    }

    void advanceOneSecond() {
        seconds++;
        List<Timeout> due =
                timeouts.stream().filter(timeout -> timeout.at <= seconds).toList();
        timeouts.removeIf(timeout -> timeout.at <= seconds);
        withoutWaiting(() -> due.forEach(timeout -> timeout.expire.run()));
    }

    /** For work that waits for no answer: its unanswered calls end at their deadlines. Any other's end at once. */
    void withoutWaiting(Runnable work) {
        nobodyWaits = true;
        try {
            work.run();
        } finally {
            nobodyWaits = false;
        }
    }

    /** Adds to a tally all that passes between any sites while a query runs. */
    void counting(Tally tally, Runnable work) {
        query = tally;
        try {
            work.run();
        } finally {
            query = null;
        }
    }

    private final class Call<Q, A> extends ClientCall<Q, A> {
        private final Host from;
        private final @Nullable Host to;
        private final MethodDescriptor<Q, A> method;
        private final CallOptions options;
        private final Context.CancellableContext served = Context.ROOT.withCancellation();
        private Listener<A> caller = new Listener<>() {};
        private ServerCall.Listener<Q> server = new ServerCall.Listener<>() {};
        private int headerBytes;

        Call(Host from, @Nullable Host to, MethodDescriptor<Q, A> method, CallOptions options) {
            this.from = from;
            this.to = to;
            this.method = method;
            this.options = options;
        }

        @Override
        @SuppressWarnings("unchecked")
        public void start(Listener<A> listener, Metadata headers) {
            caller = listener;
            if (to == null || to.state == State.REFUSING) {
                end(Status.UNAVAILABLE, new Metadata());
            } else if (to.state == State.UP && from.state == State.UP && to.side == from.side) {
                headers.keys()
                        .forEach(name -> headerBytes += requireNonNull(
                                        headers.get(Metadata.Key.of(name, Metadata.BINARY_BYTE_MARSHALLER)))
                                .length);
                var handler = (ServerMethodDefinition<Q, A>) to.methods.get(method.getFullMethodName());
                if (handler == null) {
                    end(Status.UNIMPLEMENTED, new Metadata());
                } else {
                    served.run(() -> server = handler.getServerCallHandler().startCall(new Answering(), headers));
                }
            } else if (!method.getType().clientSendsOneMessage()) {
                timeOut();
            }
        }

        private void timeOut() {
            Deadline deadline = options.getDeadline();
            if (nobodyWaits && deadline != null) {
                long wait = (deadline.timeRemaining(TimeUnit.MILLISECONDS) + 999) / 1000;
                timeouts.add(new Timeout(seconds + wait, () -> end(Status.DEADLINE_EXCEEDED, new Metadata())));
            } else {
                end(Status.DEADLINE_EXCEEDED, new Metadata());
            }
        }

        @Override
        public void request(int count) {
            // Nothing is held back.
        }

        @Override
        public void sendMessage(Q message) {
            count(message);
            atServer(() -> server.onMessage(message));
        }

        @Override
        public void halfClose() {
            atServer(server::onHalfClose);
            if (!served.isCancelled()) {
                timeOut();
            }
        }

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable cause) {
            atServer(server::onCancel);
            end(Status.CANCELLED, new Metadata());
        }

        private void atServer(Runnable event) {
            if (!served.isCancelled()) {
                served.run(event);
            }
        }

        private void end(Status status, Metadata trailers) {
            if (served.cancel(null)) {
                atCaller(() -> caller.onClose(status, trailers));
            }
        }

        private void atCaller(Runnable event) {
            Objects.requireNonNullElse(options.getExecutor(), MoreExecutors.directExecutor())
                    .execute(event);
        }

        private void count(Object message) {
            long size = (long) ((MessageLite) message).getSerializedSize() + headerBytes;
            headerBytes = 0;
            if (to == null || to.equals(from)) {
                return;
            }
            if (query != null) {
                query.add(size);
            } else {
                from.background.add(size);
                to.background.add(size);
            }
        }

        private final class Answering extends ServerCall<Q, A> {
            @Override
            public void request(int count) {
                // Nothing is held back.
            }

            @Override
            public void sendHeaders(Metadata headers) {
                atCaller(() -> caller.onHeaders(headers));
            }

            @Override
            public void sendMessage(A message) {
                if (!served.isCancelled()) {
                    count(message);
                    atCaller(() -> caller.onMessage(message));
                }
            }

            @Override
            public void close(Status status, Metadata trailers) {
                end(status, trailers);
            }

            @Override
            public boolean isCancelled() {
                return false;
            }

            @Override
            public MethodDescriptor<Q, A> getMethodDescriptor() {
                return method;
            }
        }
    }
}
