package org.agoradb.daemon.identity;

import com.google.protobuf.ByteString;
import io.grpc.Attributes;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.CertificateRequest;
import org.agoradb.proto.CertifyingGrpc;
import org.agoradb.proto.IssuedCertificate;
import org.agoradb.security.Denials;

/** Gives certificates to invited sites, and new ones to the sites that have one of its own. */
public final class Issuer extends CertifyingGrpc.CertifyingImplBase {

    private final Supplier<Tls> tls;
    private final Invitations invitations;
    private final Credentials credentials;
    private final Predicate<SiteId> isExpelled;
    private final Denials denials;

    public Issuer(
            Supplier<Tls> tls,
            Invitations invitations,
            Credentials credentials,
            Predicate<SiteId> isExpelled,
            Denials denials) {
        this.tls = tls;
        this.invitations = invitations;
        this.credentials = credentials;
        this.isExpelled = isExpelled;
        this.denials = denials;
    }

    @Override
    public void certify(CertificateRequest request, StreamObserver<IssuedCertificate> answer) {
        Attributes connection = Connections.current();
        Unary.reply(answer, () -> {
            try {
                CertificateAuthority authority = CertificateAuthority.of(tls.get());
                X509Certificate issued = request.getSecret().isEmpty()
                        ? authority.renew(shown(connection))
                        : invited(request, authority);
                return CompletableFuture.completedFuture(IssuedCertificate.newBuilder()
                        .setCertificate(ByteString.copyFrom(Pem.der(issued)))
                        .build());
            } catch (AgoraException e) {
                throw denials.noted("a certificate", Connections.host(connection), e);
            } catch (IOException e) {
                throw Problem.STORAGE_FAILED.with(FileErrors.describe(e));
            }
        });
    }

    private X509Certificate invited(CertificateRequest request, CertificateAuthority authority) throws IOException {
        PublicKey key;
        try {
            key = KeyFactory.getInstance("EC")
                    .generatePublic(
                            new X509EncodedKeySpec(request.getPublicKey().toByteArray()));
        } catch (GeneralSecurityException e) {
            throw Problem.MALFORMED_MESSAGE.with("the public key is not an EC key");
        }
        Invitations.Guest guest = invitations.redeem(request.getSecret());
        return authority.certify(guest.name(), guest.host(), key, CertificateAuthority.SITE_LIFE);
    }

    private X509Certificate shown(Attributes connection) {
        return Credentials.chain(connection)
                .filter(chain -> credentials
                        .identify(connection)
                        .filter(identity -> identity.site() && !isExpelled.test(new SiteId(identity.name())))
                        .isPresent())
                .orElseThrow(
                        () -> Problem.NOT_AUTHENTICATED.with("only a site of the federation can renew its certificate"))
                .get(0);
    }
}
