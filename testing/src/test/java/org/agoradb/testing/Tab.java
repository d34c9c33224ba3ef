package org.agoradb.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.grpc.util.CertificateUtils;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Speaks to a site's HTTP port as the console's pages do. */
final class Tab {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client;
    private final URI site;
    private String token = "";

    Tab(URI site) {
        this(site, HttpClient.newHttpClient());
    }

    private Tab(URI site, HttpClient client) {
        this.site = site;
        this.client = client;
    }

    /** It trusts the federation's authority, and shows the certificates of the users named. */
    static Tab secure(Federation federation, int site, String... users) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream authority = Files.newInputStream(federation.path().resolve("authority.pem"))) {
            store.setCertificateEntry("authority", CertificateUtils.getX509Certificates(authority)[0]);
        }
        for (String user : users) {
            try (InputStream key = Files.newInputStream(federation.path().resolve(user + ".key"));
                    InputStream chain = Files.newInputStream(federation.path().resolve(user + ".pem"))) {
                store.setKeyEntry(
                        user,
                        CertificateUtils.getPrivateKey(key),
                        new char[0],
                        CertificateUtils.getX509Certificates(chain));
            }
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return new Tab(
                federation.console(site),
                HttpClient.newBuilder().sslContext(context).build());
    }

    HttpResponse<String> get(String path, String... headers) throws Exception {
        return send(HttpRequest.newBuilder(site.resolve(path)), headers);
    }

    HttpResponse<String> post(String route, String body, String... headers) throws Exception {
        return send(
                HttpRequest.newBuilder(site.resolve("/console/" + route))
                        .header("Authorization", "Bearer " + token)
                        .POST(HttpRequest.BodyPublishers.ofString(body)),
                headers);
    }

    /** Gives the user's name, or else the SQLSTATE. */
    String logIn(String user, String password) throws Exception {
        JsonNode answer = call("login", Map.of("user", user, "password", password));
        token = answer.path("token").asText();
        return answer.path(token.isEmpty() ? "sqlState" : "user").asText();
    }

    JsonNode run(String sql) throws Exception {
        return call("sql", Map.of("id", "typed", "sql", sql, "parameters", List.of(), "budget", "none", "typed", true));
    }

    JsonNode call(String route, Map<String, Object> body) throws Exception {
        return JSON.readTree(post(route, JSON.writeValueAsString(body)).body());
    }

    private HttpResponse<String> send(HttpRequest.Builder request, String... headers) throws Exception {
        return client.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
