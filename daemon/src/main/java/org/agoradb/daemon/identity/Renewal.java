package org.agoradb.daemon.identity;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.CertificateRequest;
import org.agoradb.proto.CertifyingGrpc;
import org.agoradb.proto.IssuedCertificate;
import org.agoradb.transactions.Answers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replaces a site's certificate once a third of its life has passed, so that the issuer can be away for the rest. */
public record Renewal(Supplier<Tls> tls, Credentials credentials, Peers peers) {
    /** How often {@link #renewIfDue} should be called. */
    public static final Duration PERIOD = Duration.ofMinutes(10);

    private static final Logger LOG = LoggerFactory.getLogger(Renewal.class);
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /** It only writes the file, which is then reread like any other that has changed. */
    public void renewIfDue() {
        Tls files = tls.get();
        X509Certificate old = credentials.certificate();
        Instant from = old.getNotBefore().toInstant();
        Instant until = old.getNotAfter().toInstant();
        if (Instant.now().isBefore(from.plus(Duration.between(from, until).dividedBy(3)))) {
            return;
        }
        try {
            if (files.authorityKey().isPresent()) {
                Pem.write(
                        files.certificate(),
                        List.of(CertificateAuthority.of(files).renew(old)));
            } else if (files.issuer().isPresent()) {
                Pem.write(files.certificate(), from(files.issuer().get()));
            }
        } catch (AgoraException | IOException e) {
            LOG.warn("The certificate runs out at {}, and could not be renewed: {}", until, e.getMessage());
        }
    }

    private List<X509Certificate> from(SiteId issuer) {
        IssuedCertificate issued = Answers.await(Answers.from(
                issuer,
                answer -> CertifyingGrpc.newStub(peers.channel(issuer))
                        .withDeadlineAfter(DEADLINE)
                        .certify(CertificateRequest.getDefaultInstance(), answer)));
        return Pem.certificates(issuer.name(), issued.getCertificate().toByteArray());
    }
}
