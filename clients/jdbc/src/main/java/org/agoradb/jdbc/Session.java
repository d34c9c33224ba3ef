package org.agoradb.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Pulse;
import org.agoradb.proto.SessionOpened;
import org.agoradb.proto.SessionState;
import org.agoradb.proto.SqlGrpc;
import org.jspecify.annotations.Nullable;

/** A session at one site. */
final class Session {
    private static final int LARGEST_MESSAGE = 64 << 20;
    private static final int LARGE_BATCH_BYTES = 256 << 10;
    private static final Metadata.Key<String> BATCH_BYTES =
            Metadata.Key.of("agora-batch-bytes", Metadata.ASCII_STRING_MARSHALLER);

    /** The site is stopping, or has ended the session. */
    private static final Set<String> ENDED = Set.of("57P01", "08003");

    private static final int KEEP_ALIVE_SECONDS = 20;

    private final HostAndPort site;
    private final ManagedChannel channel;
    private final Call<OpenSession, SessionOpened> lifeline;
    private final String id;
    private final long largestInstruction;
    private final boolean resumable;
    private final boolean describes;
    private volatile long heardAt = System.nanoTime();
    private volatile boolean lost;

    /** The call of a statement that has ended. Setting up another would cost more than a short statement does. */
    private final AtomicReference<@Nullable Call<Instruction, Outcome>> spare = new AtomicReference<>();

    private Session(
            HostAndPort site, ManagedChannel channel, Url url, Optional<SessionState> resumed, Duration patience)
            throws SQLException {
        this.site = site;
        this.channel = channel;
        lifeline = new Call<>(channel, SqlGrpc.getOpenMethod(), new Metadata());
        lifeline.send(OpenSession.newBuilder()
                .setUser(url.user())
                .setPassword(url.password())
                .putAllSettings(url.settings())
                .setResumed(resumed.orElse(SessionState.getDefaultInstance()))
                .build());
        lifeline.finishSending();
        SessionOpened opened = lifeline.next(patience);
        resumable = opened.getResumable();
        describes = opened.getDescribes();
        if (resumed.isPresent() && !resumable) {
            throw new Errors.Disconnected("its release cannot take over a session", null);
        }
        id = opened.getSession();
        largestInstruction = opened.getLargestInstruction() > 0 ? opened.getLargestInstruction() : LARGEST_MESSAGE;
    }

    /** {@code resumed} is the state of a session that was lost. */
    static Session open(HostAndPort site, Url url, Optional<SessionState> resumed, Duration patience)
            throws SQLException {
        ManagedChannel channel = dial(site, url.tls());
        try {
            return new Session(site, channel, url, resumed, patience);
        } catch (SQLException e) {
            channel.shutdownNow();
            throw e;
        }
    }

    Execution start(Instruction.Run.Builder run, Execution.Stakes stakes) throws SQLException {
        Instruction instruction = Instruction.newBuilder()
                .setRun(run.setSession(id).setKeepOpen(true))
                .build();
        if (instruction.getSerializedSize() > LARGEST_MESSAGE) {
            throw Errors.tooLarge();
        } else if (instruction.getSerializedSize() > largestInstruction) {
            throw Errors.pastMemory(largestInstruction);
        }
        Call<Instruction, Outcome> call;
        if (run.getBatch() && instruction.getSerializedSize() > LARGE_BATCH_BYTES) {
            // The site keeps room for it until its call ends.
            Metadata headers = new Metadata();
            headers.put(BATCH_BYTES, Integer.toString(instruction.getSerializedSize()));
            call = new Call<>(channel, SqlGrpc.getExecuteMethod(), headers);
            instruction =
                    Instruction.newBuilder().setRun(run.setKeepOpen(false)).build();
        } else {
            call = spareCall();
        }
        call.send(instruction);
        return new Execution(this, call, Duration.ofMillis(run.getTimeoutMillis()), stakes);
    }

    private Call<Instruction, Outcome> spareCall() {
        Call<Instruction, Outcome> call = spare.getAndSet(null);
        return call == null || call.hasEnded() ? new Call<>(channel, SqlGrpc.getExecuteMethod(), new Metadata()) : call;
    }

    /** Takes a call that the site has left open. */
    void keep(Call<Instruction, Outcome> call) {
        if (!spare.compareAndSet(null, call)) {
            call.abandon();
        }
    }

    long largestInstruction() {
        return largestInstruction;
    }

    HostAndPort site() {
        return site;
    }

    /** Whether its site has told the session's state all along, so that it could go on elsewhere. */
    boolean isResumable() {
        return resumable;
    }

    /** Otherwise it would run a statement that it was only to describe. */
    boolean describes() {
        return describes;
    }

    boolean isAlive() {
        return !lost && !lifeline.hasEnded();
    }

    void heard() {
        heardAt = System.nanoTime();
    }

    /** Hears how a statement failed. */
    void failed(SQLException failure) {
        if (failure instanceof Errors.Disconnected || ENDED.contains(failure.getSQLState())) {
            lost = true;
        }
    }

    /** Finds out whether a site that has not been heard from lately is still there. */
    void sound(Duration patience, Duration lately) throws SQLException {
        if (isAlive() && System.nanoTime() - heardAt > lately.toNanos()) {
            try {
                ping().next(patience);
                heard();
            } catch (Errors.Silence e) {
                lost = true;
            } catch (Errors.Disconnected e) {
                // A site of an earlier release refuses the call, and is there all the same.
                lost = resumable;
            }
        }
    }

    /** For one wait: whether the site has left a ping unanswered for too long. It counts looks, so a pause here is no silence. */
    BooleanSupplier silence(Duration longest) {
        return new BooleanSupplier() {
            private @Nullable Call<Pulse, Pulse> ping;
            private long silentMillis;

            @Override
            public boolean getAsBoolean() {
                if (ping == null || ping.isAnswered()) {
                    ping = ping();
                    silentMillis = 0;
                    return false;
                }
                silentMillis += Call.LOOK_EVERY_MILLIS;
                return silentMillis >= longest.toMillis();
            }
        };
    }

    private Call<Pulse, Pulse> ping() {
        Call<Pulse, Pulse> ping = new Call<>(channel, SqlGrpc.getPingMethod(), new Metadata());
        ping.send(Pulse.getDefaultInstance());
        ping.finishSending();
        return ping;
    }

    void close() {
        channel.shutdownNow();
    }

    private static ManagedChannel dial(HostAndPort site, Map<String, String> tls) throws SQLException {
        try {
            return NettyChannelBuilder.forAddress(site.getHost(), site.getPort(), credentials(tls))
                    .directExecutor()
                    .disableRetry()
                    .maxInboundMessageSize(LARGEST_MESSAGE)
                    .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                    .build();
        } catch (IOException | IllegalArgumentException e) {
            throw Errors.of("cannot connect to " + site + ": " + e.getMessage(), Errors.CANNOT_CONNECT, e);
        }
    }

    private static ChannelCredentials credentials(Map<String, String> tls) throws IOException {
        if (tls.isEmpty()) {
            return InsecureChannelCredentials.create();
        }
        Function<String, File> file = option -> new File(requireNonNull(tls.get(option)));
        TlsChannelCredentials.Builder credentials =
                TlsChannelCredentials.newBuilder().trustManager(file.apply(Url.AUTHORITY));
        if (tls.containsKey(Url.KEY)) {
            credentials.keyManager(file.apply(Url.CERTIFICATE), file.apply(Url.KEY));
        }
        return credentials.build();
    }
}
