package org.agoradb.daemon.identity;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.CertificateRequest;
import org.agoradb.proto.CertifyingGrpc;
import org.agoradb.proto.IssuedCertificate;

/**
 * All that a new site needs in order to join: whom to call, how to know it, and a secret that buys one certificate.
 *
 * @param host the name or address that the certificate will be good for
 * @param keepers the sites whose roster the federation goes by
 */
public record Invitation(
        SiteId name, String host, String join, SiteId issuer, Set<SiteId> keepers, String secret, String authority) {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    public static Invitation parse(String source, String text) {
        Section top = Section.parse(source, text, "name", "host", "join", "issuer", "keepers", "secret", "authority");
        Function<String, SiteId> site = key -> Optional.of(top.requiredText(key))
                .filter(SiteId::isName)
                .map(SiteId::new)
                .orElseThrow(() -> top.mistake(key, "'" + key + "' is not a site's name"));
        String authority = top.requiredText("authority");
        Pem.certificates(source, authority.getBytes(StandardCharsets.UTF_8));
        return new Invitation(
                site.apply("name"),
                top.requiredText("host"),
                top.requiredText("join"),
                site.apply("issuer"),
                top.sites("keepers").orElseThrow(() -> top.mistake("keepers", "'keepers' is missing")),
                top.requiredText("secret"),
                authority);
    }

    public String toToml() {
        return """
                # An invitation to an Agora federation. It works once, within a day. Keep it as you would a password.
                name = "%s"
                host = "%s"
                join = "%s"
                issuer = "%s"
                keepers = %s
                secret = "%s"
                authority = '''
                %s'''
                """.formatted(name, host, join, issuer, Section.spelled(keepers), secret, authority);
    }

    @Override
    public String toString() {
        return "an invitation for " + name;
    }

    /** The names of the files that {@link #accept} writes for a new site. */
    public Tls files() {
        return Tls.named(name.name()).issuedBy(issuer);
    }

    /** Makes a key, which never leaves this machine, has the issuer certify it, and writes both. */
    public void accept(HostAndPort address, Tls files, Path folder) throws IOException {
        byte[] roots = authority.getBytes(StandardCharsets.UTF_8);
        KeyPair keys = CertificateAuthority.newKeys();
        Files.createDirectories(folder);
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        address.getHost(),
                        address.getPort(),
                        TlsChannelCredentials.newBuilder()
                                .trustManager(new ByteArrayInputStream(roots))
                                .build())
                .build();
        try {
            IssuedCertificate issued = CertifyingGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(DEADLINE)
                    .certify(CertificateRequest.newBuilder()
                            .setSecret(secret)
                            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()))
                            .build());
            Tls there = files.in(folder);
            Pem.write(there.key(), keys.getPrivate());
            Pem.write(
                    there.certificate(),
                    Pem.certificates(issuer.name(), issued.getCertificate().toByteArray()));
            if (!Files.exists(there.authority())) {
                Pem.write(there.authority(), Pem.certificates(issuer.name(), roots));
            }
        } catch (StatusRuntimeException e) {
            throw Failures.fromStatus(e, new SiteId(issuer + " at " + address));
        } finally {
            channel.shutdownNow();
        }
    }
}
