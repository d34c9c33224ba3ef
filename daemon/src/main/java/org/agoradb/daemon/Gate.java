package org.agoradb.daemon;

import io.grpc.Attributes;
import io.grpc.CallCredentials;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.Failures;
import org.agoradb.daemon.identity.Connections;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.daemon.identity.Identity;
import org.agoradb.security.Denials;
import org.agoradb.security.Visitor;

/** Lets through, in either direction, only calls whose other end is a site of the federation, and says which it is. */
final class Gate implements ServerInterceptor {
    /** Believed only where no certificate says otherwise. */
    private static final Metadata.Key<String> NAME = Metadata.Key.of("agora-site", Metadata.ASCII_STRING_MARSHALLER);

    private final SiteId self;
    private final Optional<Credentials> credentials;
    private final Predicate<SiteId> isExpelled;
    private final Denials denials;

    Gate(SiteId self, Optional<Credentials> credentials, Predicate<SiteId> isExpelled, Denials denials) {
        this.self = self;
        this.credentials = credentials;
        this.isExpelled = isExpelled;
        this.denials = denials;
    }

    /** The client whose call is being served. */
    Visitor visitor() {
        Attributes connection = Connections.current();
        return new Visitor(
                Connections.host(connection),
                credentials.isPresent(),
                credentials
                        .flatMap(known -> known.identify(connection))
                        .filter(Identity::user)
                        .map(Identity::name));
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Optional<SiteId> certified;
        Optional<SiteId> caller;
        try {
            certified = certified(call.getAttributes());
            caller = certified.or(() -> Optional.ofNullable(headers.get(NAME)).map(SiteId::new));
            caller.ifPresent(this::requireMember);
        } catch (AgoraException e) {
            Failures.close(
                    call,
                    denials.noted(
                            call.getMethodDescriptor().getFullMethodName(), Connections.host(call.getAttributes()), e));
            return new ServerCall.Listener<>() {};
        }
        Context context = certified
                .map(Caller::proving)
                .or(() -> caller.map(Caller::claiming))
                .orElse(Context.current());
        return Contexts.interceptCall(context, call, headers, next);
    }

    /** For the calls that this site makes to itself. */
    ServerInterceptor within() {
        return new ServerInterceptor() {
            @Override
            public <Q, A> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                return Contexts.interceptCall(Caller.claiming(self), call, headers, next);
            }
        };
    }

    /** A channel that sends nothing unless its other end is the site expected or, with none, any site. */
    Channel towards(Optional<SiteId> expected, Channel channel) {
        // Credentials are gRPC's one hook between the handshake and a call's first byte.
        CallCredentials check = new CallCredentials() {
            @Override
            public void applyRequestMetadata(RequestInfo request, Executor executor, MetadataApplier applier) {
                try {
                    Optional<SiteId> found = certified(request.getTransportAttrs());
                    if (found.isPresent() && expected.isPresent() && !found.equals(expected)) {
                        throw Problem.NOT_AUTHENTICATED.with(
                                "its address answers with the certificate of " + found.get());
                    }
                    found.or(() -> expected).ifPresent(Gate.this::requireMember);
                    Metadata headers = new Metadata();
                    headers.put(NAME, self.name());
                    applier.apply(headers);
                } catch (AgoraException e) {
                    applier.fail(Status.UNAVAILABLE.withDescription(e.getMessage()));
                }
            }
        };
        return ClientInterceptors.intercept(channel, new ClientInterceptor() {
            @Override
            public <Q, A> ClientCall<Q, A> interceptCall(
                    MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
                ClientCall<Q, A> call = next.newCall(method, options.withCallCredentials(check));
                return method.getType().clientSendsOneMessage() || expected.isEmpty()
                        ? call
                        : new Standing<>(call, expected.get());
            }
        });
    }

    /** Empty where certificates do not name sites. */
    private Optional<SiteId> certified(Attributes connection) {
        return credentials.flatMap(known -> {
            Identity identity = known.identify(connection)
                    .filter(Identity::site)
                    .orElseThrow(() -> Problem.NOT_AUTHENTICATED.with(
                            "site " + self + " was shown no site's certificate that it accepts"));
            return Optional.of(new SiteId(identity.name())).filter(site -> known.bindsNames());
        });
    }

    private void requireMember(SiteId site) {
        if (isExpelled.test(site)) {
            throw Problem.NOT_AUTHENTICATED.with("site " + site + " has been expelled");
        }
    }

    /** A call that stays open for many requests, and may outlast its site's membership. */
    private final class Standing<Q, A> extends ForwardingClientCall.SimpleForwardingClientCall<Q, A> {
        private final SiteId site;
        private volatile boolean ended;

        Standing(ClientCall<Q, A> call, SiteId site) {
            super(call);
            this.site = site;
        }

        @Override
        public void sendMessage(Q message) {
            if (ended || isExpelled.test(site)) {
                ended = true;
                cancel("it has been expelled", null);
            } else {
                super.sendMessage(message);
            }
        }

        @Override
        public void halfClose() {
            if (!ended) {
                super.halfClose();
            }
        }
    }
}
