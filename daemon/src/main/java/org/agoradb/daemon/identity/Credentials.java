package org.agoradb.daemon.identity;

import com.google.protobuf.ByteString;
import io.grpc.Attributes;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.Warrant;
import org.agoradb.security.Notary;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running site's certificate, key and authorities, which can be replaced under it. */
public final class Credentials implements Notary {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);

    private record Loaded(List<X509Certificate> chain, PrivateKey key, Authorities authorities, boolean bindsNames) {}

    private final SiteId self;
    private final AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
    private final AdvancedTlsX509TrustManager trust;
    private volatile Loaded loaded;

    public Credentials(SiteId self, Tls tls) {
        this.self = self;
        try {
            trust = AdvancedTlsX509TrustManager.newBuilder().build();
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
        loaded = read(tls);
        install(loaded);
        if (!loaded.bindsNames) {
            LOG.warn(
                    "The common name in {} is not '{}', so this site takes any certified site's word for its name",
                    tls.certificate(),
                    self);
        }
    }

    /** Gives whether anything has changed. Files that do not work are refused, and the earlier ones stay in force. */
    public boolean reread(Tls tls) {
        Loaded before = loaded;
        if (Pem.certificates(tls.certificate()).equals(before.chain)
                && new Authorities(tls).isSameAs(before.authorities)) {
            return false;
        }
        Loaded next = read(tls);
        if (before.bindsNames && !next.bindsNames) {
            throw Problem.BAD_CONFIG.with(tls.certificate(), "its common name is not '" + self + "'");
        }
        install(next);
        loaded = next;
        LOG.info(
                "Now using {}, which is valid until {}",
                tls.certificate(),
                certificate().getNotAfter().toInstant());
        return true;
    }

    /** Finds now what would otherwise show only as failed handshakes, at other sites. */
    private Loaded read(Tls tls) {
        List<X509Certificate> chain = Pem.certificates(tls.certificate());
        PrivateKey key = Pem.key(tls.key());
        Authorities authorities = new Authorities(tls);
        ByteString sample = ByteString.copyFromUtf8(self.name());
        try {
            chain.get(0).checkValidity();
        } catch (CertificateException e) {
            throw Problem.BAD_CONFIG.with(
                    tls.certificate(),
                    "it is valid only from " + chain.get(0).getNotBefore().toInstant() + " to "
                            + chain.get(0).getNotAfter().toInstant());
        }
        Identity identity = authorities.identify(chain);
        if (!Signatures.isRight(
                Signatures.sign(sample, key), sample, chain.get(0).getPublicKey())) {
            throw Problem.BAD_CONFIG.with(tls.key(), "it is not the key of " + tls.certificate());
        } else if (!identity.site()) {
            throw Problem.BAD_CONFIG.with(
                    tls.certificate(), "it is not a site's certificate from an authority in " + tls.authority());
        }
        return new Loaded(chain, key, authorities, identity.isSite(self));
    }

    private void install(Loaded next) {
        try {
            trust.updateTrustCredentials(next.authorities.all());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        keys.updateIdentityCredentials(next.chain.toArray(X509Certificate[]::new), next.key);
    }

    /** Users with passwords, and sites with invitations, come without a certificate. */
    public ServerCredentials forServer() {
        return TlsServerCredentials.newBuilder()
                .keyManager(keys)
                .trustManager(clients())
                .clientAuth(TlsServerCredentials.ClientAuth.OPTIONAL)
                .build();
    }

    public SSLContext forHttp() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {keys}, new TrustManager[] {clients()}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private X509TrustManager clients() {
        return new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
                if (!loaded.authorities.accepts(List.of(chain))) {
                    throw new CertificateException("it is out of date, or from no authority that this site accepts");
                }
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
                throw new CertificateException("this end is the server");
            }

            /** The server would go on naming these after they had changed, and clients show only what it names. */
            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
    }

    public ChannelCredentials forChannels() {
        return TlsChannelCredentials.newBuilder()
                .keyManager(keys)
                .trustManager(trust)
                .build();
    }

    /** False in a federation whose certificates name only hosts. */
    public boolean bindsNames() {
        return loaded.bindsNames;
    }

    /** Of the other end of a connection; empty if it has shown no certificate. */
    public Optional<Identity> identify(Attributes connection) {
        return chain(connection).map(this::identify);
    }

    public Identity identify(List<X509Certificate> chain) {
        return loaded.authorities.identify(chain);
    }

    public static Optional<List<X509Certificate>> chain(Attributes connection) {
        try {
            SSLSession session = Objects.requireNonNull(connection.get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
            return Optional.of(Stream.of(session.getPeerCertificates())
                    .map(X509Certificate.class::cast)
                    .toList());
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }

    public X509Certificate certificate() {
        return loaded.chain.get(0);
    }

    @Override
    public Warrant sign(ByteString terms) {
        Loaded current = loaded;
        return Warrant.newBuilder()
                .setTerms(terms)
                .setSignature(Signatures.sign(terms, current.key))
                .addAllCertificates(current.chain.stream()
                        .map(each -> ByteString.copyFrom(Pem.der(each)))
                        .toList())
                .build();
    }

    @Override
    public void verify(Warrant warrant, SiteId signer) {
        if (!isSignedBy(warrant, signer)) {
            throw Problem.DENIED.with("the request does not bear the signature of " + signer);
        }
    }

    private boolean isSignedBy(Warrant warrant, SiteId signer) {
        try {
            List<X509Certificate> chain = Pem.certificates(
                    "a warrant",
                    ByteString.copyFrom(warrant.getCertificatesList()).toByteArray());
            chain.get(0).checkValidity();
            Identity identity = loaded.authorities.identify(chain);
            return (bindsNames() ? identity.isSite(signer) : identity.site())
                    && Signatures.isRight(
                            warrant.getSignature(),
                            warrant.getTerms(),
                            chain.get(0).getPublicKey());
        } catch (AgoraException | CertificateException e) {
            return false;
        }
    }
}
