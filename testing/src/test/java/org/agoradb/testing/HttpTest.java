package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.agoradb.daemon.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
    private static Federation federation;
    private static Tab tab;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(1);
        tab = new Tab(federation.console(1));
        assertThat(tab.logIn("", "")).isEqualTo(System.getProperty("user.name"));
        tab.run("CREATE TABLE one AS SELECT 1::bigint AS k");
    }

    @AfterAll
    static void stop() throws IOException {
        federation.close();
    }

    @Test
    void aSiteIsHealthyWhileItWaitsToJoinAndReadyOnceItHas() throws Exception {
        try (Federation pair = Federation.of(2)) {
            pair.stop(2);
            pair.stop(1);
            MoreFiles.deleteRecursively(pair.folder(2).path().resolve("data"), RecursiveDeleteOption.ALLOW_INSECURE);
            pair.configure(2, config -> config.replace("\"site2\"", "\"late\""));
            Future<Site> joining = Eventually.started(() -> Site.start(pair.folder(2)));
            Tab probe = new Tab(pair.console(2));
            Eventually.holds(() -> assertThatCode(() -> probe.get("/health")).doesNotThrowAnyException());
            assertThat(probe.get("/health").statusCode()).isEqualTo(200);
            assertThat(probe.get("/ready").statusCode()).isEqualTo(503);

            pair.start(1);

            try (Site unused = joining.get()) {
                assertThat(probe.get("/ready").statusCode()).isEqualTo(200);
            }
        }
    }

    @Test
    void aTakenPortStopsASiteOnlyIfItsConfigNamesIt() throws Exception {
        try (Federation lone = Federation.of(1)) {
            int port = lone.console(1).getPort();
            lone.stop(1);
            try (ServerSocket unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                lone.start(1);
                lone.stop(1);
                lone.configure(1, config -> "http = '127.0.0.1:" + port + "'\n" + config);
                assertThatThrownBy(() -> lone.start(1))
                        .hasMessageStartingWith("cannot serve HTTP on 127.0.0.1:" + port);
            }
            lone.configure(1, config -> config.replaceFirst("127.0.0.1", "0.0.0.0"));
            assertThatThrownBy(() -> lone.start(1)).hasMessageContaining("needs a [tls] section");
            lone.configure(1, config -> config.replaceFirst("'.*'", "'None'"));
            assertThat(lone.folder(1).config().console()).isEmpty();
        }
    }

    @Test
    void metricsCountQueriesByHowTheyEnded() throws Exception {
        tab.run("SET budget = '0@1s'; SELECT k FROM one");

        assertThat(tab.get("/metrics").body())
                .contains(
                        "agora_queries_total{site=\"site1\",state=\"refused\"} 1.0",
                        "agora_sites{site=\"site1\",state=\"up\"} 1.0",
                        "jvm_memory_used_bytes");
    }

    @Test
    void anotherWebSiteCanNeitherPostToItNorReadIt() throws Exception {
        String login = "{\"user\":\"\",\"password\":\"\"}";
        URI own = federation.console(1);
        for (String origin :
                List.of("http://example.org", "null", "http://127.0.0.1:1", "https://" + own.getAuthority())) {
            assertThat(tab.post("login", login, "Origin", origin).statusCode())
                    .as(origin)
                    .isEqualTo(403);
        }
        assertThat(tab.post("login", login, "Origin", "http://" + own.getAuthority())
                        .statusCode())
                .isEqualTo(200);
        assertThat(statusWithHost("example.org:" + own.getPort(), "/")).contains("403");
        assertThat(statusWithHost("127.0.0.1.example.org", "/metrics")).contains("403");
        assertThat(statusWithHost("LocalHost:8080", "/")).contains("200");
        assertThat(statusWithHost("10.0.0.7", "/ready")).contains("200");
    }

    @Test
    void badRequestsAreRefusedByName() throws Exception {
        for (String body : List.of(
                "",
                "null",
                "[",
                "{}",
                "{\"id\":\"\",\"sql\":\"\",\"budget\":\"\",\"typed\":true,\"parameters\":[null]}")) {
            assertThat(tab.post("sql", body).body()).as(body).contains("08P01");
        }
        assertThat(tab.run("-".repeat(1 << 20)).path("sqlState").asText()).isEqualTo("54000");
        assertThat(tab.run("SELECT 1;".repeat(201)).at("/mistake/sqlState").asText())
                .isEqualTo("54000");
        assertThat(tab.run("SELECT 1; /* ").at("/mistake/sqlState").asText()).isEqualTo("42601");
        assertThat(new Tab(federation.console(1))
                        .run("SELECT 1")
                        .path("sqlState")
                        .asText())
                .isEqualTo("28000");
        assertThat(tab.get("/nothing.js").statusCode()).isEqualTo(404);
        assertThat(tab.get("/pages/main.js").statusCode()).isEqualTo(404);
    }

    /** An answer that came before its request's body would cost the connection, and with it the next request. */
    @ParameterizedTest
    @ValueSource(strings = {"/console/logout", "/console/nothing"})
    void aBodyThatIsNotNeededIsStillReadAndItsConnectionGoesOn(String path) throws IOException {
        try (Socket socket = connect()) {
            send(
                    socket,
                    "POST " + path
                            + " HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
            assertThat(status(socket)).isEqualTo("HTTP/1.1 100");

            send(socket, "{}GET /ready HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");

            assertThat(socket.getInputStream())
                    .asString(StandardCharsets.US_ASCII)
                    .endsWith("ready\n");
        }
    }

    @Test
    void theRefusalOfALargeBodySaysThatItsConnectionEnds() throws IOException {
        try (Socket socket = connect()) {
            send(socket, "POST /console/sql HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n");
            send(socket, "-".repeat((1 << 20) + 1));

            assertThat(socket.getInputStream())
                    .asString(StandardCharsets.US_ASCII)
                    .startsWith("HTTP/1.1 413")
                    .contains("Connection: close", "54000");
        }
    }

    @Test
    void aBodyThatBreaksOffIsTheClientsMistake() throws IOException {
        try (Socket socket = connect()) {
            send(socket, "POST /console/sql HTTP/1.1\r\nHost: localhost\r\nContent-Length: 20\r\n\r\n{");
            socket.shutdownOutput();

            assertThat(socket.getInputStream())
                    .asString(StandardCharsets.US_ASCII)
                    .startsWith("HTTP/1.1 400")
                    .contains("08P01");
        }
    }

    @Test
    void statementsRunInOneSessionUpToTheFirstMistake() throws Exception {
        JsonNode transcript = tab.run(
                "BEGIN; INSERT INTO one VALUES (9007199254740993); SELECT max(k), NULL FROM one;\nSELECT\n  kk FROM one; COMMIT");

        assertThat(transcript.path("results")).hasSize(3);
        assertThat(transcript.at("/results/1/changed").asInt()).isOne();
        assertThat(transcript.at("/results/2/rows")).hasToString("[[\"9007199254740993\",null]]");
        assertThat(transcript.at("/results/2/price/1").asDouble()).isPositive();
        assertThat(transcript.path("mistake").toString()).contains("42703", "\"line\":2,\"column\":3");
        assertThat(transcript.path("rolledBack").asBoolean()).isTrue();
        assertThat(tab.run("SELECT count(*) FROM one").at("/results/0/rows/0/0").asText())
                .isEqualTo("1");
    }

    @Test
    void aLongResultIsCutAndItsTransactionGoesOn() throws Exception {
        JsonNode transcript =
                tab.run("BEGIN; SELECT n FROM generate_series(1, 4000000000) AS s(n); SELECT k FROM one; COMMIT");

        assertThat(transcript.at("/results/1/rows")).hasSize(1000);
        assertThat(transcript.at("/results/1/cut").asBoolean()).isTrue();
        assertThat(transcript.at("/results/2/cut").asBoolean()).isFalse();
        assertThat(transcript.path("results")).hasSize(4);
        federation.awaitIdle();
    }

    @Test
    void onlyItsOwnTabCancelsAStatement() throws Exception {
        Future<JsonNode> endless = Eventually.started(() -> tab.run(
                "SELECT count(*) FROM generate_series(1, 4000000000000) AS s(n) WHERE n % 7 = 1; DROP TABLE one"));
        try (Client client = federation.connect(1)) {
            Eventually.holds(() -> assertThat(client.rows("SELECT site FROM agora.queries WHERE state = 'running'"))
                    .hasSize(1));
            Tab other = new Tab(federation.console(1));
            other.logIn("", "");

            assertThat(other.call("cancel", Map.of("id", "typed")).asBoolean()).isFalse();
            assertThat(tab.call("cancel", Map.of("id", "typed")).asBoolean()).isTrue();

            assertThat(endless.get().at("/mistake/sqlState").asText()).isEqualTo("57014");
            assertThat(client.rows("SELECT k FROM one")).containsExactly("1");
        }
    }

    @Test
    void withTlsItNeedsTheSameLoginAsSql() throws Exception {
        try (Federation secure = Federation.secure(1);
                Client admin = secure.connect(1)) {
            admin.run(
                    "CREATE USER ann PASSWORD 'pass:é'",
                    "CREATE TABLE secret AS SELECT 1 AS k",
                    "SET protocol = bid",
                    "SELECT * FROM secret");
            Tab certified = Tab.secure(secure, 1, "client");
            Tab ann = Tab.secure(secure, 1);
            String basic = "Basic " + Base64.getEncoder().encodeToString("ann:pass:é".getBytes(StandardCharsets.UTF_8));

            assertThat(certified.logIn("ann", "")).isEqualTo("client");
            assertThat(Tab.secure(secure, 1, "site1/site1").logIn("client", "")).isEqualTo("28000");
            assertThat(ann.logIn("client", "")).isEqualTo("28000");
            assertThat(ann.logIn("ann", "guess")).isEqualTo("28P01");
            assertThat(ann.get("/health").statusCode()).isEqualTo(200);
            assertThat(ann.get("/metrics").statusCode()).isEqualTo(401);
            assertThat(ann.get("/metrics", "Authorization", "Basic %").statusCode())
                    .isEqualTo(401);
            assertThat(ann.get("/metrics", "Authorization", basic).body()).contains("agora_certificate_expiry_seconds");

            assertThat(ann.logIn("ann", "pass:é")).isEqualTo("ann");
            assertThat(ann.run("SELECT * FROM secret").at("/mistake/sqlState").asText())
                    .isEqualTo("42501");
            for (String table : List.of("queries", "bids", "tasks", "frontier")) {
                assertThat(certified.run("SELECT * FROM agora." + table).at("/results/0/rows"))
                        .as(table)
                        .isNotEmpty();
                assertThat(ann.run("SELECT * FROM agora." + table).at("/results/0/rows"))
                        .as(table)
                        .hasToString("[]");
            }
            admin.run("ALTER USER ann PASSWORD 'another phrase'");
            assertThat(ann.run("SELECT 1").path("sqlState").asText()).isEqualTo("28000");
            assertThat(ann.logIn("ann", "another phrase")).isEqualTo("ann");
            admin.run("ALTER USER ann NOLOGIN");
            assertThat(ann.run("SELECT 1").path("sqlState").asText()).isEqualTo("28000");
            certified.call("logout", Map.of());
            assertThat(certified.run("SELECT 1").path("sqlState").asText()).isEqualTo("28000");
        }
    }

    /** Java's HTTP client will not send a host other than the one that it calls. */
    private static String statusWithHost(String host, String path) throws IOException {
        try (Socket socket = connect()) {
            send(socket, "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
            return status(socket);
        }
    }

    private static Socket connect() throws IOException {
        return new Socket(
                InetAddress.getLoopbackAddress(), federation.console(1).getPort());
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
    }

    private static String status(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), StandardCharsets.US_ASCII);
    }
}
