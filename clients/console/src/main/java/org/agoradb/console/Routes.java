package org.agoradb.console;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.io.BaseEncoding;
import com.google.common.io.ByteStreams;
import com.google.common.net.InetAddresses;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns each HTTP request into one call, and its answer or failure into a response. */
final class Routes extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
    private static final int LARGEST_REQUEST = 1 << 20;
    private static final String METRICS = "/metrics";
    private static final Map<String, String> SAFEGUARDS = Map.of(
            "Content-Security-Policy",
                    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Content-Type-Options", "nosniff",
            "Cache-Control", "no-store");

    /** By the class of a SQLSTATE. */
    private static final Map<String, Integer> STATUSES = Map.of(
            "28", HttpStatus.UNAUTHORIZED_401,
            "42", HttpStatus.FORBIDDEN_403,
            "53", HttpStatus.TOO_MANY_REQUESTS_429,
            "54", HttpStatus.PAYLOAD_TOO_LARGE_413,
            "57", HttpStatus.SERVICE_UNAVAILABLE_503,
            "XX", HttpStatus.INTERNAL_SERVER_ERROR_500);

    record Login(String user, String password) {}

    record Welcome(String site, String user, String token) {}

    record Cancel(String id) {}

    private final SiteId site;
    private final Provenance provenance;

    /** Loading it would delay every start, and many sites never see a browser. */
    private final Supplier<ObjectMapper> json = Suppliers.memoize(() -> new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL)));

    private volatile @Nullable Desk desk;

    Routes(SiteId site, Provenance provenance) {
        this.site = site;
        this.provenance = provenance;
    }

    void serve(@Nullable Desk open) {
        desk = open;
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) throws IOException {
        String path = Request.getPathInContext(request);
        Content content;
        try {
            Optional<Content> found = answer(request, path, receive(request, response));
            response.setStatus(found.isPresent() ? HttpStatus.OK_200 : HttpStatus.NOT_FOUND_404);
            content = found.orElse(Content.text("not found\n"));
        } catch (RuntimeException e) {
            AgoraException failure = AgoraException.of(e);
            if (failure.is(Problem.INTERNAL)) {
                LOG.error("An HTTP request failed", failure);
            }
            response.setStatus(STATUSES.getOrDefault(failure.sqlState().substring(0, 2), HttpStatus.BAD_REQUEST_400));
            if (path.equals(METRICS) && response.getStatus() == HttpStatus.UNAUTHORIZED_401) {
                response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"agora\", charset=\"UTF-8\"");
            }
            content = request.getMethod().equals("POST")
                    ? json(Transcript.Mistake.of(failure))
                    : Content.text(
                            (failure.sqlState() + ": " + failure.getMessage() + "\n" + failure.hint()).strip() + "\n");
        }
        SAFEGUARDS.forEach(response.getHeaders()::put);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, content.type());
        response.write(true, content.bytes().asReadOnlyByteBuffer(), done);
        return true;
    }

    /** Even a body that is not needed: Jetty drops a connection with one unread, under the client's next request. */
    private static byte[] receive(Request request, Response response) {
        AgoraException refusal;
        try {
            byte[] body = ByteStreams.limit(Request.asInputStream(request), LARGEST_REQUEST + 1)
                    .readAllBytes();
            if (body.length <= LARGEST_REQUEST) {
                return body;
            }
            refusal = Problem.PAST_LIMIT
                    .with("the console takes requests of up to 1 MiB")
                    .hint("Use agora sql -f.");
        } catch (IOException e) {
            refusal = Problem.MALFORMED_MESSAGE.with("the body broke off");
        }
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        throw refusal;
    }

    private Optional<Content> answer(Request request, String path, byte[] body) throws IOException {
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        // Probes come by whatever address the machine has, and learn nothing that a connection would not tell.
        if (method.equals("GET") && path.equals("/health")) {
            return Optional.of(Content.text("ok\n"));
        } else if (method.equals("GET") && path.equals("/ready")) {
            Desk unused = desk();
            return Optional.of(Content.text("ready\n"));
        }
        provenance.check(request);
        return switch (method) {
            case "GET" ->
                path.equals(METRICS)
                        ? Optional.of(metrics(request))
                        : Content.file(path.equals("/") ? "/index.html" : path);
            case "POST" -> {
                Object answer = call(request, path, body);
                yield answer == null ? Optional.empty() : Optional.of(json(answer));
            }
            default -> Optional.empty();
        };
    }

    private @Nullable Object call(Request request, String path, byte[] body) throws IOException {
        String token = authorization(request, "Bearer ");
        return switch (path) {
            case "/console/login" -> {
                Login login = parsed(body, Login.class);
                Desk.Pass pass = desk().logIn(guest(request), login.user(), login.password());
                yield new Welcome(site.name(), pass.user(), pass.token());
            }
            case "/console/logout" -> desk().logOut(token);
            case "/console/sql" -> desk().run(guest(request), token, parsed(body, Errand.class));
            case "/console/cancel" ->
                desk().cancel(token, parsed(body, Cancel.class).id());
            default -> null;
        };
    }

    /** Without TLS a login is only a name, and would keep nobody out. */
    private Content metrics(Request request) {
        Backend backend = desk().backend();
        if (request.isSecure()) {
            String encoded = authorization(request, "Basic ");
            String pair = BaseEncoding.base64().canDecode(encoded)
                    ? new String(BaseEncoding.base64().decode(encoded), StandardCharsets.UTF_8)
                    : "";
            int colon = pair.indexOf(':');
            String unused = colon < 0
                    ? backend.admit(guest(request), "", "")
                    : backend.admit(guest(request), pair.substring(0, colon), pair.substring(colon + 1));
        }
        return new Content("text/plain; version=0.0.4; charset=utf-8", ByteString.copyFromUtf8(backend.metrics()));
    }

    private Desk desk() {
        Desk open = desk;
        if (open == null) {
            throw Problem.NOT_SERVING.with("starting or shutting down");
        }
        return open;
    }

    private <T> T parsed(byte[] body, Class<T> type) throws IOException {
        try {
            return Optional.ofNullable(json.get().readValue(body, type)).orElseThrow(Routes::malformed);
        } catch (JacksonException e) {
            throw malformed();
        }
    }

    /** Jackson's own message would quote the body, which may hold a password. */
    private static AgoraException malformed() {
        return Problem.MALFORMED_MESSAGE
                .with("the body is not the JSON that the console's pages send")
                .hint("Reload the page.");
    }

    private Content json(Object value) throws IOException {
        return new Content("application/json", ByteString.copyFrom(json.get().writeValueAsBytes(value)));
    }

    private static String authorization(Request request, String scheme) {
        String header = Strings.nullToEmpty(request.getHeaders().get(HttpHeader.AUTHORIZATION));
        return header.regionMatches(true, 0, scheme, 0, scheme.length())
                ? header.substring(scheme.length()).strip()
                : "";
    }

    private static Backend.Guest guest(Request request) {
        InetSocketAddress remote =
                (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
        X509Certificate[] chain =
                request.getAttribute(EndPoint.SslSessionData.ATTRIBUTE) instanceof EndPoint.SslSessionData tls
                        ? tls.peerCertificates()
                        : null;
        return new Backend.Guest(
                InetAddresses.toAddrString(remote.getAddress()), chain == null ? List.of() : List.of(chain));
    }
}
