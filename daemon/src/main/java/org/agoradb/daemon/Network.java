package org.agoradb.daemon;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.daemon.identity.Tls;
import org.agoradb.proto.Advertisements;
import org.agoradb.proto.BrowseRequest;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.SqlGrpc;
import org.agoradb.proto.YellowPagesGrpc;
import org.jspecify.annotations.Nullable;

/** A site's servers and its channels to other sites. Calls to itself stay within the process. */
final class Network implements AutoCloseable {
    private static final int LARGEST_MESSAGE = 128 << 20;
    /** Fills 800 Mbit/s at a round trip of 40 ms. Left to find its own window, gRPC answers each burst with a ping. */
    private static final int WINDOW_BYTES = 4 << 20;

    /** Every stream that is not being read fills its window, so a small site has smaller ones. */
    private static final int WINDOWS_IN_MEMORY = 88;

    private static final int MOST_THREADS = 4096;
    private static final int MOST_CALLS_PER_CONNECTION = 16_384;
    private static final int KEEP_ALIVE_SECONDS = 10;
    private static final int HANDSHAKE_SECONDS = 30;
    private static final int LAST_CALLS_SECONDS = 5;

    /** gRPC warns, with a stack trace, whenever a caller cancels a stream that still has rows waiting. */
    private static final Logger STREAM_LOG = Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty.NettyServerHandler");

    static {
        STREAM_LOG.setLevel(Level.SEVERE);
    }

    private final SiteConfig config;
    private final Path configFile;
    private final InetSocketAddress listen;
    private final Optional<Credentials> credentials;
    private final ChannelCredentials channelCredentials;
    private final Pool calls;
    private final String innerName = InProcessServerBuilder.generateName();
    private final ManagedChannel inner;
    private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();
    private final Queue<ManagedChannel> retired = new ConcurrentLinkedQueue<>();
    private final List<Server> servers = new ArrayList<>();

    Network(SiteConfig config, Path configFile) {
        this.config = config;
        this.configFile = configFile;
        listen = socket(config.listen());
        Tls tls = config.tls();
        if (tls == null) {
            Stream.of(config.address(), config.join()).filter(Objects::nonNull).forEach(this::socket);
        }
        if (listen.getAddress().isAnyLocalAddress() && config.address().equals(config.listen())) {
            throw Problem.BAD_CONFIG.with(
                    configFile, "other sites cannot reach " + config.listen() + ", so the site needs an 'address'");
        }
        credentials = Optional.ofNullable(tls).map(files -> new Credentials(config.name(), files));
        channelCredentials = credentials.map(Credentials::forChannels).orElseGet(InsecureChannelCredentials::create);
        calls = new Pool(config.name() + "-call", MOST_THREADS);
        inner = InProcessChannelBuilder.forName(innerName)
                .executor(calls)
                .disableRetry()
                .build();
    }

    /** The threads that serve calls. */
    Executor calls() {
        return calls;
    }

    Optional<Credentials> credentials() {
        return credentials;
    }

    Channel toSelf() {
        return inner;
    }

    /** It makes a new channel, since {@code enterIdle} can throw in another thread that is just starting a call. */
    void redial(String address) {
        ManagedChannel channel = channels.get(address);
        if (channel != null
                && channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE
                && channels.remove(address, channel)) {
            channel.shutdown();
        }
    }

    /** Lets the calls that are under way finish on the connections that they have. */
    void reconnect() {
        channels.keySet().forEach(this::release);
    }

    void release(String address) {
        Optional.ofNullable(channels.remove(address)).ifPresent(this::retire);
    }

    void hangUp(String address) {
        Optional.ofNullable(channels.remove(address)).ifPresent(ManagedChannel::shutdownNow);
    }

    private void retire(ManagedChannel channel) {
        retired.removeIf(ManagedChannel::isTerminated);
        retired.add(channel.shutdown());
    }

    Channel to(String address) {
        return channels.computeIfAbsent(address, unused -> {
            HostAndPort site = HostAndPort.fromString(address);
            return NettyChannelBuilder.forAddress(site.getHost(), site.getPort(), channelCredentials)
                    .executor(calls)
                    .disableRetry()
                    .maxInboundMessageSize(LARGEST_MESSAGE)
                    .flowControlWindow(window())
                    .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                    .build();
        });
    }

    void serve(List<ServerServiceDefinition> forOthers, List<ServerServiceDefinition> forItself, Turnstile turnstile)
            throws IOException {
        InProcessServerBuilder within =
                InProcessServerBuilder.forName(innerName).executor(calls).intercept(new MemoryFailures());
        servers.add(within.addServices(forItself).build().start());
        try {
            NettyServerBuilder outer = NettyServerBuilder.forAddress(
                            listen,
                            credentials.map(Credentials::forServer).orElseGet(InsecureServerCredentials::create))
                    .directExecutor()
                    .maxInboundMessageSize(LARGEST_MESSAGE)
                    .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                    .permitKeepAliveTime(KEEP_ALIVE_SECONDS / 2, TimeUnit.SECONDS)
                    .permitKeepAliveWithoutCalls(true)
                    .maxConcurrentCallsPerConnection(MOST_CALLS_PER_CONNECTION)
                    .flowControlWindow(window())
                    .callExecutor(new ServerCallExecutorSupplier() {
                        @Override
                        public <Q, A> @Nullable Executor getExecutor(ServerCall<Q, A> call, Metadata headers) {
                            // These never block, and waking a thread would be most of their cost.
                            String method = call.getMethodDescriptor().getFullMethodName();
                            return method.startsWith(ExchangeGrpc.SERVICE_NAME + "/")
                                            || (method.equals(SqlGrpc.getExecuteMethod()
                                                            .getFullMethodName())
                                                    && !BatchDoor.mayHold(headers))
                                    ? null
                                    : calls;
                        }
                    })
                    .intercept(new MemoryFailures())
                    .intercept(new BatchDoor(config.memory()))
                    .intercept(turnstile)
                    .addTransportFilter(turnstile)
                    .addServices(forOthers);
            if (credentials.isPresent()) {
                Vestibule.guard(outer);
            }
            servers.add(outer.build().start());
        } catch (IOException | IllegalArgumentException e) {
            String reason =
                    String.valueOf(Throwables.getRootCause(e).getMessage()).replaceFirst("^bind\\(.*: ", "");
            throw Problem.CANNOT_START.with(
                    "cannot listen on " + listen.getHostString() + ":" + listen.getPort() + ": " + reason);
        }
    }

    private int window() {
        return (int) Math.min(WINDOW_BYTES, config.memory().network() / WINDOWS_IN_MEMORY);
    }

    /** Calls this site as another would, so that a wrong key, name or authority is found here and now. */
    void checkOwnHandshake() {
        if (config.tls() == null) {
            return;
        }
        InetAddress host =
                listen.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : listen.getAddress();
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(host, listen.getPort()), channelCredentials)
                .overrideAuthority(config.address().toString())
                .build();
        try {
            Advertisements unused = YellowPagesGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(HANDSHAKE_SECONDS, TimeUnit.SECONDS)
                    .browse(BrowseRequest.getDefaultInstance());
        } catch (StatusRuntimeException e) {
            throw Problem.CANNOT_START.with("the [tls] files do not work for " + config.address() + ": "
                    + Throwables.getRootCause(e).getMessage());
        } finally {
            channel.shutdownNow();
        }
    }

    /** Cancels the calls that are being served. Calls to other sites can still be made. */
    void stopServing() throws InterruptedException {
        servers.forEach(Server::shutdownNow);
        for (Server server : servers) {
            server.awaitTermination(LAST_CALLS_SECONDS, TimeUnit.SECONDS);
        }
    }

    @Override
    public void close() {
        List<ManagedChannel> all = new ArrayList<>(channels.values());
        all.addAll(retired);
        all.add(inner);
        all.forEach(ManagedChannel::shutdownNow);
        try {
            for (ManagedChannel channel : all) {
                channel.awaitTermination(LAST_CALLS_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        calls.close();
    }

    /** Without TLS, only one on loopback will do. */
    InetSocketAddress socket(HostAndPort address) {
        try {
            InetAddress host = InetAddress.getByName(address.getHost());
            if (config.tls() == null && !host.isLoopbackAddress()) {
                throw Problem.BAD_CONFIG.with(
                        configFile, address + " is not on loopback, so the site needs a [tls] section");
            }
            return new InetSocketAddress(host, address.getPort());
        } catch (UnknownHostException e) {
            throw Problem.BAD_CONFIG.with(configFile, "host " + address.getHost() + " is unknown");
        }
    }
}
