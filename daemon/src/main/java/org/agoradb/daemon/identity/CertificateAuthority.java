package org.agoradb.daemon.identity;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.sql.Date;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** Issues certificates to sites and users. */
public final class CertificateAuthority {
    /** For what cannot be renewed without somebody's help. */
    public static final Duration LONG_LIFE = Duration.ofDays(3650);

    /** For a site that renews its certificate by itself. */
    public static final Duration SITE_LIFE = Duration.ofDays(90);

    /** The organisational unit that marks a certificate as no user's. */
    static final String SITE_UNIT = "Agora site";

    /** The holder's clock may be behind. */
    private static final Duration BACKDATING = Duration.ofDays(1);

    private static final Path KEY_FILE = Path.of("authority.key");

    /** Its own first, then the others that its holders are to accept. */
    private final List<X509Certificate> accepted;

    private final PrivateKey key;
    private final InstantSource clock;

    private CertificateAuthority(List<X509Certificate> accepted, PrivateKey key, InstantSource clock) {
        this.accepted = accepted;
        this.key = key;
        this.clock = clock;
    }

    public static CertificateAuthority create(InstantSource clock) throws IOException {
        KeyPair keys = newKeys();
        // Two authorities that are trusted together must differ in name.
        X500Name name = new X500NameBuilder()
                .addRDN(BCStyle.CN, "Agora authority " + UUID.randomUUID())
                .build();
        X509v3CertificateBuilder draft = draft(name, name, keys.getPublic(), clock, LONG_LIFE.multipliedBy(3))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        return new CertificateAuthority(List.of(sign(draft, keys.getPrivate())), keys.getPrivate(), clock);
    }

    public static CertificateAuthority of(@Nullable Tls tls) {
        if (tls == null || tls.authorityKey().isEmpty()) {
            throw Problem.BAD_CONFIG
                    .with("site.toml", "this site has no tls.authority_key, so it issues no certificates")
                    .hint("Ask the site that was made with agora site init --secure.");
        }
        return new CertificateAuthority(
                Pem.certificates(tls.authority()), Pem.key(tls.authorityKey().get()), InstantSource.system());
    }

    /** Writes a site's key and certificates into its folder, and gives their names. */
    public Tls issueToSite(SiteId site, String host, Duration life, Path folder) throws IOException {
        KeyPair keys = newKeys();
        return write(Tls.named(site.name()), folder, keys, certify(site, host, keys.getPublic(), life));
    }

    /** The same for a user. */
    public Tls issueToUser(String user, Path folder) throws IOException {
        KeyPair keys = newKeys();
        X500Name subject = new X500NameBuilder()
                .addRDN(BCStyle.CN, new DERUTF8String(user))
                .build();
        X509v3CertificateBuilder draft = draft(name(), subject, keys.getPublic(), clock, LONG_LIFE)
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth));
        return write(Tls.named(user), folder, keys, sign(draft, key));
    }

    /** Writes this authority's key beside a site's files, which makes that site the issuer. */
    public Tls entrust(Tls files, Path folder) throws IOException {
        Pem.write(folder.resolve(KEY_FILE), key);
        return files.issuing(KEY_FILE);
    }

    List<X509Certificate> accepted() {
        return accepted;
    }

    X509Certificate certify(SiteId site, String host, PublicKey siteKey, Duration life) throws IOException {
        X500Name subject = new X500NameBuilder()
                .addRDN(BCStyle.OU, SITE_UNIT)
                .addRDN(BCStyle.CN, site.name())
                .build();
        int kind = InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName;
        X509v3CertificateBuilder draft = draft(name(), subject, siteKey, clock, life)
                .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(new GeneralName(kind, host)));
        return sign(draft, key);
    }

    /** One that says all that an earlier one of this authority's does, for longer. */
    X509Certificate renew(X509Certificate old) throws IOException {
        try {
            old.verify(accepted.get(0).getPublicKey());
        } catch (GeneralSecurityException e) {
            throw Problem.DENIED.with("the certificate is not from this site's authority");
        }
        X509CertificateHolder held = new X509CertificateHolder(Pem.der(old));
        X509v3CertificateBuilder draft = draft(name(), held.getSubject(), old.getPublicKey(), clock, SITE_LIFE);
        for (Object id : held.getExtensionOIDs()) {
            draft.addExtension(held.getExtension((ASN1ObjectIdentifier) id));
        }
        return sign(draft, key);
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Tls write(Tls files, Path folder, KeyPair keys, X509Certificate certificate) throws IOException {
        Tls there = files.in(folder);
        if (Files.exists(there.key())) {
            throw Problem.BAD_CONFIG.with(there.key(), "it exists already");
        }
        Pem.write(there.key(), keys.getPrivate());
        Pem.write(there.certificate(), List.of(certificate));
        Pem.write(there.authority(), accepted);
        return files;
    }

    private X500Name name() {
        return X500Name.getInstance(accepted.get(0).getSubjectX500Principal().getEncoded());
    }

    private static X509v3CertificateBuilder draft(
            X500Name issuer, X500Name subject, PublicKey key, InstantSource clock, Duration life) {
        Instant now = clock.instant();
        return new JcaX509v3CertificateBuilder(
                issuer,
                new BigInteger(127, new SecureRandom()),
                Date.from(now.minus(BACKDATING)),
                Date.from(now.plus(life)),
                subject,
                key);
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key) {
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(draft.build(new JcaContentSignerBuilder(Signatures.algorithm(key)).build(key)));
        } catch (OperatorCreationException | CertificateException e) {
            throw new IllegalStateException(e);
        }
    }
}
