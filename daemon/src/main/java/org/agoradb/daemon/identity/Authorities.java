package org.agoradb.daemon.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateParsingException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.id.SiteId;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.KeyPurposeId;

/** The authorities that a site accepts at one time, and what each may vouch for. */
final class Authorities {
    private static final String SERVER_AUTH = KeyPurposeId.id_kp_serverAuth.getId();
    private static final int MOST_KNOWN = 10_000;

    private record Partner(List<X509Certificate> roots, Set<SiteId> sites) {}

    private final List<X509Certificate> own;
    private final List<Partner> partners;
    private final Cache<List<X509Certificate>, Identity> known =
            Caffeine.newBuilder().maximumSize(MOST_KNOWN).build();

    Authorities(Tls tls) {
        own = Pem.certificates(tls.authority());
        partners = tls.partners().stream()
                .map(partner -> new Partner(Pem.certificates(partner.authority()), partner.sites()))
                .toList();
    }

    boolean isSameAs(Authorities other) {
        return own.equals(other.own) && partners.equals(other.partners);
    }

    X509Certificate[] all() {
        return Stream.concat(own.stream(), partners.stream().flatMap(partner -> partner.roots.stream()))
                .toArray(X509Certificate[]::new);
    }

    boolean accepts(List<X509Certificate> chain) {
        return leadsTo(List.of(all()), chain);
    }

    /** A connection outlives the certificate that it began with, so the dates count only when a chain is first seen. */
    Identity identify(List<X509Certificate> chain) {
        return known.get(chain, this::examine);
    }

    private Identity examine(List<X509Certificate> chain) {
        X509Certificate leaf = chain.get(0);
        X500Name subject = X500Name.getInstance(leaf.getSubjectX500Principal().getEncoded());
        String name =
                part(subject, BCStyle.CN).orElse(leaf.getSubjectX500Principal().getName());
        boolean ours = leadsTo(own, chain);
        boolean vouched = ours
                || partners.stream()
                        .anyMatch(partner -> partner.sites.contains(new SiteId(name)) && leadsTo(partner.roots, chain));
        return new Identity(
                name,
                vouched && mayServe(leaf),
                ours && !part(subject, BCStyle.OU).equals(Optional.of(CertificateAuthority.SITE_UNIT)));
    }

    private static Optional<String> part(X500Name subject, ASN1ObjectIdentifier kind) {
        return Stream.of(subject.getRDNs(kind))
                .findFirst()
                .map(part -> part.getFirst().getValue().toString());
    }

    private static boolean mayServe(X509Certificate leaf) {
        try {
            return leaf.getExtendedKeyUsage() == null
                    || leaf.getExtendedKeyUsage().contains(SERVER_AUTH);
        } catch (CertificateParsingException e) {
            return false;
        }
    }

    private static boolean leadsTo(List<X509Certificate> roots, List<X509Certificate> chain) {
        try {
            X509CertSelector target = new X509CertSelector();
            target.setCertificate(chain.get(0));
            PKIXBuilderParameters path = new PKIXBuilderParameters(
                    roots.stream().map(root -> new TrustAnchor(root, null)).collect(Collectors.toSet()), target);
            path.setRevocationEnabled(false);
            path.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(chain)));
            CertPathBuilder.getInstance("PKIX").build(path);
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
