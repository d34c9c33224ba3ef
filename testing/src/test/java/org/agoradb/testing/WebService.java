package org.agoradb.testing;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** A web service on loopback, whose paths answer well, oddly or never, and which notes each call. */
final class WebService implements AutoCloseable {
    private static final String SOURCE = """
            [trust]
            friends = ["site1"]

            [sources.web]
            kind = "HTTP"
            url = "%s/api/"
            headers = { X-Key = "sesame" }
            timeout = "3s"
            retries = 1

            [sources.web.tables.rating]
            path = "/ratings?hotel={hotel}&page={page}"
            rows = "/results"
            columns = [{ name = "hotel" }, { name = "stars", type = "decimal(2,1)", from = "/score/mean" }]

            [sources.web.tables.person]
            path = "/people/{id}/{lang}"
            columns = [{ name = "id", type = "bigint" }, { name = "lang" }, { name = "name" }]

            [sources.web.tables.feed]
            path = "/feed"
            format = "xml"
            rows = "item"
            next = "link[rel=next]@href"
            columns = [{ name = "id", type = "int", from = "@id" }, { name = "title" }, { name = "day", type = "date" }]

            [sources.web.tables.offer]
            path = "/offers"
            format = "html"
            rows = "table.offers tbody tr"
            columns = [{ name = "city", from = "td:nth-child(1)" }, { name = "fare", type = "numeric", from = "td.fare" }]

            [sources.web.tables.tick]
            path = "/ticks?after={cursor}"
            rows = "/ticks"
            next = "/cursor"
            columns = [{ name = "n", type = "bigint", from = "" }]

            [sources.web.tables.odd]
            path = "/odd/{how}"
            columns = [{ name = "how" }, { name = "n", type = "integer" }]
            """;

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final List<Long> times = new CopyOnWriteArrayList<>();
    private final CountDownLatch end = new CountDownLatch(1);
    private final HttpServer server;

    WebService() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(work -> new Thread(work).start());
        server.createContext("/", this::serve);
        server.start();
    }

    /** What attaches it in {@code site.toml}, as the source {@code web}. */
    String sections() {
        return SOURCE.formatted("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** The hotel that each call asked about, or else its path. */
    List<String> calls() {
        return List.copyOf(calls);
    }

    Duration firstPause() {
        return Duration.ofNanos(times.get(1) - times.get(0));
    }

    void forgetCalls() {
        calls.clear();
        times.clear();
    }

    @Override
    public void close() {
        end.countDown();
        server.stop(0);
    }

    private void serve(HttpExchange call) throws IOException {
        String path = call.getRequestURI().getRawPath();
        Map<String, String> query = Maps.transformValues(
                Splitter.on('&')
                        .omitEmptyStrings()
                        .withKeyValueSeparator('=')
                        .split(Strings.nullToEmpty(call.getRequestURI().getRawQuery())),
                value -> URLDecoder.decode(value, StandardCharsets.UTF_8));
        calls.add(query.getOrDefault("hotel", path));
        times.add(System.nanoTime());
        int status = "sesame".equals(call.getRequestHeaders().getFirst("X-Key")) ? 200 : 401;
        String body = "[]";
        switch (path) {
            case "/api/ratings" -> {
                int page = Integer.parseInt(query.get("page"));
                boolean more = page
                        <= (query.get("hotel").equals("ritz")
                                ? 2
                                : query.get("hotel").equals("none") ? 0 : 1);
                body = "{\"results\": [" + (more ? "{\"score\": {\"mean\": " + page + ".5}}" : "") + "]}";
            }
            case "/api/people/1/en", "/api/people/1/fr" ->
                body = "{\"name\": \"" + (path.endsWith("en") ? "one" : "un") + "\"}";
            case "/api/feed" ->
                body = query.isEmpty()
                        ? "<!DOCTYPE f [<!ENTITY x SYSTEM '/outside'>]><f><link rel='next' href='?from=2'/><item id='1'><author><title>Dr</title></author><title> a &amp;  b </title><day>2026-02-01</day></item></f>"
                        : "<f><item id='2'><title>&x;</title><day> </day></item></f>";
            case "/api/offers" -> {
                call.getResponseHeaders().add("Content-Type", "text/html; charset=utf-8");
                call.getResponseHeaders()
                        .add(
                                "Link",
                                query.isEmpty()
                                        ? "</api/offers?p=0>; rel=\"prev\", </api/offers?p=2>; rel=\"next\""
                                        : "");
                body = "<table class=offers><tr><td>" + (query.isEmpty() ? "Nîmes" : "<b>Lyon</b>")
                        + "<td class=fare>19.50</table>";
            }
            case "/api/ticks" -> {
                long after = query.get("after").isEmpty() ? 0 : Long.parseLong(query.get("after"));
                body = "{\"ticks\": [%d, %d], \"cursor\": %d}".formatted(after + 1, after + 2, after + 2);
            }
            case "/api/odd/busy", "/api/odd/closed" -> {
                call.getResponseHeaders().add("Retry-After", "1");
                status = calls.size() == 1 || path.endsWith("closed") ? 429 : 200;
                body = "[{\"n\": 7}]";
            }
            case "/api/odd/moved", "/api/odd/away" -> {
                call.getResponseHeaders().add("Location", path.endsWith("moved") ? "/api/people/1/en" : "/outside");
                status = 302;
            }
            case "/api/odd/slow" -> Uninterruptibles.awaitUninterruptibly(end);
            case "/api/odd/text" -> body = "[{\"n\": \"many\"}]";
            case "/api/odd/whole" -> body = "[{\"n\": 4.0}, {\"n\": 1e2}]";
            case "/api/odd/part" -> body = "[{\"n\": 4.05}]";
            case "/api/odd/empty" -> body = "";
            case "/api/odd/broken" -> body = "<html>";
            case "/api/odd/huge" -> body = " ".repeat(17 << 20) + "[]";
            case "/api/odd/secret" -> status = 403;
            default -> status = 404;
        }
        try (call) {
            call.sendResponseHeaders(status, 0);
            call.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }
}
