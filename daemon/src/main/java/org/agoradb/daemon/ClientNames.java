package org.agoradb.daemon;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** Makes the name in a client's certificate known to the service that it calls. */
final class ClientNames implements ServerInterceptor {
    private static final Context.Key<String> NAME = Context.key("certified name");

    /** Empty without TLS. */
    static Optional<String> current() {
        return Optional.ofNullable(NAME.get());
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        SSLSession tls = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        return tls == null
                ? next.startCall(call, headers)
                : Contexts.interceptCall(Context.current().withValue(NAME, commonName(tls)), call, headers, next);
    }

    private static String commonName(SSLSession tls) {
        try {
            X500Principal subject = (X500Principal) tls.getPeerPrincipal();
            RDN[] names = X500Name.getInstance(subject.getEncoded()).getRDNs(BCStyle.CN);
            return names.length == 0
                    ? subject.getName()
                    : names[0].getFirst().getValue().toString();
        } catch (SSLPeerUnverifiedException e) {
            throw new IllegalStateException("the server requires a certificate of every client", e);
        }
    }
}
