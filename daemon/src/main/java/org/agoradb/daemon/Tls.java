package org.agoradb.daemon;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.util.CertificateUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import org.agoradb.core.error.Problem;

/** The PEM files with which a site proves its name and checks the names of others. */
public record Tls(Path certificate, Path key, Path authority) {
    ServerCredentials forServer() throws IOException {
        checkCertificates();
        return TlsServerCredentials.newBuilder()
                .keyManager(certificate.toFile(), key.toFile())
                .trustManager(authority.toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build();
    }

    ChannelCredentials forChannels() throws IOException {
        return TlsChannelCredentials.newBuilder()
                .keyManager(certificate.toFile(), key.toFile())
                .trustManager(authority.toFile())
                .build();
    }

    /** Finds at start what would otherwise show only as failed handshakes, at other sites. */
    private void checkCertificates() throws IOException {
        for (Path file : List.of(certificate, authority)) {
            try (InputStream pem = Files.newInputStream(file)) {
                X509Certificate[] chain = CertificateUtils.getX509Certificates(pem);
                if (chain.length == 0) {
                    throw new CertificateException("it is empty");
                }
                chain[0].checkValidity();
            } catch (CertificateException e) {
                throw Problem.BAD_CONFIG.with(file, "not a valid PEM certificate: " + e.getMessage());
            }
        }
        try (InputStream pem = Files.newInputStream(key)) {
            CertificateUtils.getPrivateKey(pem);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw Problem.BAD_CONFIG.with(key, "not an unencrypted PKCS #8 key in PEM");
        }
    }
}
