package org.agoradb.daemon;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** Issues certificates for a federation on one machine. Its own key is never written down. */
public final class CertificateAuthority {
    private static final Duration VALIDITY = Duration.ofDays(3650);
    private static final X500Name NAME = name("Agora local authority");

    private final KeyPair keys = newKeys();
    private final byte[] own;

    public CertificateAuthority() throws IOException {
        own = sign(
                draft(NAME, keys.getPublic()).addExtension(Extension.basicConstraints, true, new BasicConstraints(0)));
    }

    /** Writes {@code NAME.pem}, {@code NAME.key} and {@code authority.pem} into a folder, and gives their names. */
    public Tls issue(String name, String ipAddress, Path folder) throws IOException {
        KeyPair subject = newKeys();
        GeneralNames addresses = new GeneralNames(new GeneralName(GeneralName.iPAddress, ipAddress));
        byte[] certificate = sign(draft(name(name), subject.getPublic())
                .addExtension(Extension.subjectAlternativeName, false, addresses));
        Tls files = new Tls(Path.of(name + ".pem"), Path.of(name + ".key"), Path.of("authority.pem"));
        Files.createDirectories(folder);
        Files.createFile(
                folder.resolve(files.key()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        write(folder.resolve(files.key()), "PRIVATE KEY", subject.getPrivate().getEncoded());
        write(folder.resolve(files.certificate()), "CERTIFICATE", certificate);
        write(folder.resolve(files.authority()), "CERTIFICATE", own);
        return files;
    }

    private static X509v3CertificateBuilder draft(X500Name subject, PublicKey key) {
        Instant from = Instant.now().minus(Duration.ofDays(1));
        return new JcaX509v3CertificateBuilder(
                NAME,
                new BigInteger(127, new SecureRandom()),
                Date.from(from),
                Date.from(from.plus(VALIDITY)),
                subject,
                key);
    }

    private byte[] sign(X509v3CertificateBuilder draft) throws IOException {
        try {
            return draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                    .getEncoded();
        } catch (OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static X500Name name(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    private static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void write(Path file, String type, byte[] content) throws IOException {
        try (PemWriter pem = new PemWriter(Files.newBufferedWriter(file))) {
            pem.writeObject(new PemObject(type, content));
        }
    }
}
