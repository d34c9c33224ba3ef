package org.agoradb.testing;

import static org.agoradb.daemon.identity.CertificateAuthority.SITE_LIFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.daemon.Site;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;
import org.agoradb.daemon.identity.CertificateAuthority;
import org.agoradb.daemon.identity.Tls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starting, joining and restarting. */
class SiteTest {
    private static final String STATES = "SELECT state FROM agora.sites ORDER BY site";

    @TempDir
    Path folder;

    /** Drawn at first use, when a test's federation has bound its own. */
    private final Supplier<Integer> port = Suppliers.memoize(() -> Federation.freePorts(3));

    @Test
    void aFederationComesBackWithItsDataAndWithoutItsFounder() throws Exception {
        try (Federation federation = Federation.of(3)) {
            try (Client client = federation.connect(1)) {
                client.run(
                        "CREATE TABLE t (k INTEGER) FRAGMENT BY HASH (k) INTO 2 AT (site2, site3)",
                        "INSERT INTO t VALUES (1), (2), (3), (4)");
                federation.stop(2);
                assertThat(client.rows(STATES)).containsExactly("up", "down", "up");
                assertThat(client.failure("SELECT sum(k) FROM t"))
                        .startsWith("53A02")
                        .contains("site2 cannot be reached");
                assertThat(client.failure("SELECT * FROM unknown"))
                        .startsWith("42P01")
                        .contains("is down, such as site2");
            }
            federation.stop(1);
            federation.stop(3);
            federation.start(3);
            federation.start(2);
            try (Client client = federation.connect(3)) {
                assertThat(client.rows(STATES)).containsExactly("down", "up", "up");
                assertThat(client.rows("SELECT sum(k) FROM t")).containsExactly("10");
            }
        }
    }

    @Test
    void aSiteJoinsThroughAnyOtherButNotUnderATakenName() throws Exception {
        try (Federation federation = Federation.of(2)) {
            SiteFolder namesake = create("namesake", SiteConfig.of("site1", address(1), federation.address(2)));
            assertThatThrownBy(() -> Site.start(namesake)).hasMessageContaining("already has a site named site1");
            try (Site third = Site.start(create("third", SiteConfig.of("site3", address(2), federation.address(2))));
                    Client client = federation.connect(1)) {
                assertThat(client.rows(STATES)).containsExactly("up", "up", "up");
            }
        }
    }

    @Test
    void sitesThatHaveAllMovedFindEachOtherWhicheverStartsFirst() throws Exception {
        try (Federation federation = Federation.of(2)) {
            for (int site = 1; site <= 2; site++) {
                federation.stop(site);
                Path config = federation.folder(site).path().resolve("site.toml");
                Files.writeString(
                        config,
                        Files.readString(config)
                                .replace(federation.address(1), address(1))
                                .replace(federation.address(2), address(2)));
            }
            federation.start(2);
            federation.start(1);
            try (Client client = Client.of("jdbc:agora://" + address(1))) {
                Eventually.holds(() -> assertThat(client.rows(STATES)).containsExactly("up", "up"));
            }
        }
    }

    @Test
    void aTakenPortOrFolderIsNamed() throws Exception {
        SiteFolder site = create("site", SiteConfig.of("solo", address(1), null));
        try (ServerSocket taken = new ServerSocket(port.get() + 1, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> Site.start(site))
                    .hasMessage("cannot listen on " + address(1) + ": Address already in use");
        }
        try (Site running = Site.start(site)) {
            assertThatThrownBy(() -> Site.start(site)).hasMessageEndingWith("is in use: its site is already running");
        }
        Files.writeString(site.configFile(), Files.readString(site.configFile()).replace("solo", "other"));
        assertThatThrownBy(() -> Site.start(site)).hasMessageContaining("holds the data of site solo");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name = 'a';listen = '127.0.0.1:1';jion = 'x'   | site.toml:3: unknown key 'jion'
            name = 'a'                                     | 'listen' is missing
            name = 'A b';listen = '127.0.0.1:1'            | site.toml:1: 'A b' is not a site's name
            name = 'a';listen = 7401                       | site.toml:2: 'listen' must be text in quotes
            name = 'a';listen = '127.0.0.1:99999'          | is not HOST:PORT
            name = 'a';listen = '0.0.0.0:1'                | is not on loopback, so the site needs a [tls] section
            name = 'a';listen = '127.0.0.1:1';[tls];certificate = 'none.pem' | site.toml:4: cannot read
            name = 'a';listen = '127.0.0.1:1';[tls];certificate = 'site.toml';key = 'site.toml';authority = 'site.toml' | not a valid PEM certificate
            """)
    void aWrongConfigGivesOneLine(String lines, String message) throws IOException {
        SiteFolder site = new SiteFolder(folder);
        Files.writeString(site.configFile(), lines.replace(';', '\n'));
        assertThatThrownBy(() -> Site.start(site))
                .isInstanceOf(AgoraException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\n");
    }

    @Test
    void overTlsOnlyCertifiedClientsGetInAndUnderTheirCertifiedNames() throws Exception {
        CertificateAuthority authority = newAuthority();
        SiteFolder first = secure(authority, "site1", 1, null);
        SiteFolder second = secure(authority, "site2", 2, address(1));
        Files.writeString(second.pricing(), "[[rule]]\nwhen = \"requester == 'guest'\"\nrefuse = 'no guests'");
        authority.issueToUser("staff", folder);
        authority.issueToUser("guest", folder);
        newAuthority().issueToUser("stranger", folder.resolve("elsewhere"));
        try (Site one = Site.start(first);
                Site two = Site.start(second);
                Client staff = Client.of(secureUrl("staff"));
                Client guest = Client.of(secureUrl("guest") + "&user=staff")) {
            staff.run(
                    "CREATE TABLE t (k INTEGER) FRAGMENT BY HASH (k) INTO 2",
                    "INSERT INTO t VALUES (1), (2), (3), (4)");
            assertThat(staff.rows("SELECT sum(k) FROM t")).containsExactly("10");
            assertThat(guest.failure("SELECT sum(k) FROM t")).contains("no guests");
            assertThat(Client.failureOf(() -> Client.of(secureUrl("elsewhere/stranger"))))
                    .startsWith("08001");
            assertThat(Client.failureOf(() -> Client.of("jdbc:agora://" + address(1))))
                    .startsWith("08001");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "site1.key, is not the key of",
        "authority.pem, is not a site's certificate from an authority in",
        "site1.pem, No subject alternative names matching"
    })
    void tlsFilesThatDoNotBelongTogetherAreFoundAtStart(String swapped, String message) throws IOException {
        CertificateAuthority authority = newAuthority();
        SiteFolder site = secure(authority, "site1", 1, null);
        Path other = folder.resolve("other");
        (swapped.equals("authority.pem") ? newAuthority() : authority)
                .issueToSite(new SiteId("site1"), "127.0.0.2", SITE_LIFE, other);
        for (String file : swapped.equals("site1.pem") ? List.of(swapped, "site1.key") : List.of(swapped)) {
            Files.copy(other.resolve(file), site.path().resolve(file), StandardCopyOption.REPLACE_EXISTING);
        }
        assertThatThrownBy(() -> Site.start(site))
                .isInstanceOf(AgoraException.class)
                .hasMessageContaining(message);
    }

    @Test
    void sitesWhoseCertificatesNameOnlyHostsStillWorkTogether() throws Exception {
        CertificateAuthority authority = newAuthority();
        authority.issueToUser("staff", folder);
        List<SiteFolder> sites = new ArrayList<>();
        for (int i = 1; i <= 2; i++) {
            Tls files = authority.issueToSite(
                    new SiteId("db" + i + ".example.org"), Federation.HOST, SITE_LIFE, folder.resolve("site" + i));
            sites.add(create(
                    "site" + i,
                    SiteConfig.of("site" + i, address(i), i == 1 ? null : address(1))
                            .secured(files, Set.of())));
        }
        try (Site one = Site.start(sites.get(0));
                Site two = Site.start(sites.get(1));
                Client staff = Client.of(secureUrl("staff"))) {
            staff.run(
                    "CREATE TABLE t (k INTEGER) FRAGMENT BY HASH (k) INTO 2",
                    "INSERT INTO t VALUES (1), (2), (3), (4)");
            assertThat(staff.rows("SELECT sum(k) FROM t")).containsExactly("10");
        }
    }

    private static CertificateAuthority newAuthority() throws IOException {
        return CertificateAuthority.create(InstantSource.system());
    }

    private SiteFolder secure(CertificateAuthority authority, String name, int number, String join) throws IOException {
        return create(
                name,
                SiteConfig.of(name, address(number), join)
                        .secured(
                                authority.issueToSite(
                                        new SiteId(name), Federation.HOST, SITE_LIFE, folder.resolve(name)),
                                Set.of()));
    }

    private String secureUrl(String client) {
        return "jdbc:agora://%s?tls_certificate=%s.pem&tls_key=%s.key&tls_authority=%s"
                .formatted(address(1), folder.resolve(client), folder.resolve(client), folder.resolve("authority.pem"));
    }

    private SiteFolder create(String name, SiteConfig config) throws IOException {
        SiteFolder site = new SiteFolder(folder.resolve(name));
        site.create(config);
        return site;
    }

    private String address(int site) {
        return Federation.HOST + ":" + (port.get() + site);
    }
}
