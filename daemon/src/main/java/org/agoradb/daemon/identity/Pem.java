package org.agoradb.daemon.identity;

import com.google.common.io.BaseEncoding;
import io.grpc.util.CertificateUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.agoradb.core.config.FileErrors;
import org.agoradb.core.error.Problem;

/** Certificates and keys in files. */
final class Pem {
    private Pem() {}

    static List<X509Certificate> certificates(Path file) {
        try {
            return certificates(file.toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(file, FileErrors.describe(e));
        }
    }

    /** In PEM or DER. */
    static List<X509Certificate> certificates(String source, byte[] bytes) {
        try {
            X509Certificate[] chain = CertificateUtils.getX509Certificates(new ByteArrayInputStream(bytes));
            if (chain.length == 0) {
                throw new CertificateException("it is empty");
            }
            return List.of(chain);
        } catch (CertificateException e) {
            throw Problem.BAD_CONFIG.with(source, "not a valid PEM certificate: " + e.getMessage());
        }
    }

    static PrivateKey key(Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            return CertificateUtils.getPrivateKey(pem);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw Problem.BAD_CONFIG.with(file, "not an unencrypted PKCS #8 key in PEM");
        } catch (IOException e) {
            throw Problem.BAD_CONFIG.with(file, FileErrors.describe(e));
        }
    }

    static byte[] der(X509Certificate certificate) {
        try {
            return certificate.getEncoded();
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
    }

    static String text(List<X509Certificate> certificates) {
        return certificates.stream().map(each -> text("CERTIFICATE", der(each))).collect(Collectors.joining());
    }

    static void write(Path file, List<X509Certificate> certificates) throws IOException {
        replace(file, text(certificates), "rw-r--r--");
    }

    static void write(Path file, PrivateKey key) throws IOException {
        replace(file, text("PRIVATE KEY", key.getEncoded()), "rw-------");
    }

    private static String text(String type, byte[] content) {
        String lines = BaseEncoding.base64().withSeparator("\n", 64).encode(content);
        return "-----BEGIN " + type + "-----\n" + lines + "\n-----END " + type + "-----\n";
    }

    /** A running site may be reading it. */
    private static void replace(Path file, String text, String permissions) throws IOException {
        Path folder = Files.createDirectories(
                Objects.requireNonNull(file.toAbsolutePath().getParent()));
        Path draft = Files.createTempFile(
                folder,
                ".",
                ".new",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
        Files.writeString(draft, text, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
