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
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.agoradb.proto.Instruction;
import org.agoradb.proto.OpenSession;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.SessionOpened;
import org.agoradb.proto.SqlGrpc;
import org.jspecify.annotations.Nullable;

/** A session at the first of a URL's sites that answers. */
final class Session {
    private static final int LARGEST_MESSAGE = 64 << 20;
    private static final int LARGE_BATCH_BYTES = 256 << 10;
    private static final Metadata.Key<String> BATCH_BYTES =
            Metadata.Key.of("agora-batch-bytes", Metadata.ASCII_STRING_MARSHALLER);
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(20);
    private static final int KEEP_ALIVE_SECONDS = 20;

    private final ManagedChannel channel;
    private final Call<OpenSession, SessionOpened> lifeline;
    private final String id;
    private final long largestInstruction;

    /** The call of a statement that has ended. Setting up another would cost more than a short statement does. */
    private final AtomicReference<@Nullable Call<Instruction, Outcome>> spare = new AtomicReference<>();

    private Session(ManagedChannel channel, Url url) throws SQLException {
        this.channel = channel;
        lifeline = new Call<>(channel, SqlGrpc.getOpenMethod(), new Metadata());
        lifeline.send(OpenSession.newBuilder()
                .setUser(url.user())
                .setPassword(url.password())
                .putAllSettings(url.settings())
                .build());
        lifeline.finishSending();
        int loginSeconds = DriverManager.getLoginTimeout();
        SessionOpened opened = lifeline.next(loginSeconds > 0 ? Duration.ofSeconds(loginSeconds) : CONNECT_WITHIN);
        id = opened.getSession();
        largestInstruction = opened.getLargestInstruction() > 0 ? opened.getLargestInstruction() : LARGEST_MESSAGE;
    }

    static Session open(Url url) throws SQLException {
        List<String> reasons = new ArrayList<>();
        for (HostAndPort site : url.sites()) {
            ManagedChannel channel = dial(site, url.tls());
            try {
                return new Session(channel, url);
            } catch (SQLException e) {
                channel.shutdownNow();
                if (!Set.of(Errors.CONNECTION_LOST, "57P03").contains(e.getSQLState())) {
                    throw e;
                }
                reasons.add(site + " (" + e.getMessage() + ")");
            }
        }
        String hint = "\nHint: Check that the site is running, and that the URL has tls_ options if the site has TLS.";
        throw new SQLException("cannot connect to " + String.join(" or ", reasons) + hint, Errors.CANNOT_CONNECT);
    }

    Execution start(Instruction.Run.Builder run) throws SQLException {
        if (!isAlive()) {
            throw new SQLException("the connection to the site has been lost", Errors.CONNECTION_LOST);
        }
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
        return new Execution(call, Duration.ofMillis(run.getTimeoutMillis()), this::keep);
    }

    private Call<Instruction, Outcome> spareCall() {
        Call<Instruction, Outcome> call = spare.getAndSet(null);
        return call == null || call.hasEnded() ? new Call<>(channel, SqlGrpc.getExecuteMethod(), new Metadata()) : call;
    }

    private void keep(Call<Instruction, Outcome> call) {
        if (!spare.compareAndSet(null, call)) {
            call.abandon();
        }
    }

    long largestInstruction() {
        return largestInstruction;
    }

    boolean isAlive() {
        return !lifeline.hasEnded();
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
            throw new SQLException("cannot connect to " + site + ": " + e.getMessage(), Errors.CANNOT_CONNECT, e);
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
