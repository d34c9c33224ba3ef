package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.agoradb.daemon.SiteFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A web service at site2, on a server of the test's own. */
class WebSourceTest {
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

    private static final List<String> CALLS = new CopyOnWriteArrayList<>();
    private static final List<Long> TIMES = new CopyOnWriteArrayList<>();
    private static final CountDownLatch END = new CountDownLatch(1);

    private static HttpServer server;
    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(work -> new Thread(work).start());
        server.createContext("/", WebSourceTest::serve);
        server.start();
        federation = Federation.of(3);
        client = federation.connect(1);
        federation.configure(
                2,
                config -> config
                        + SOURCE.formatted(
                                "http://127.0.0.1:" + server.getAddress().getPort()));
        Eventually.holds(() -> assertThat(client.rows("SELECT site, source, kind, state FROM agora.sources"))
                .containsExactly("site2|web|http|up"));
        client.run(
                "IMPORT FOREIGN SCHEMA public FROM SERVER web AT site2 INTO web",
                "CREATE TABLE hotel (k INTEGER, name VARCHAR(20)) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO hotel VALUES (1, 'ritz'), (2, 'a&b=é/ c'), (3, 'ritz'), (4, NULL), (5, 'none')");
    }

    @AfterAll
    static void stop() throws Exception {
        END.countDown();
        client.close();
        federation.awaitIdle();
        federation.close();
        server.stop(0);
    }

    @BeforeEach
    void forgetCalls() {
        CALLS.clear();
        TIMES.clear();
    }

    private static void serve(HttpExchange call) throws IOException {
        String path = call.getRequestURI().getRawPath();
        Map<String, String> query = Maps.transformValues(
                Splitter.on('&')
                        .omitEmptyStrings()
                        .withKeyValueSeparator('=')
                        .split(Strings.nullToEmpty(call.getRequestURI().getRawQuery())),
                value -> URLDecoder.decode(value, StandardCharsets.UTF_8));
        CALLS.add(query.getOrDefault("hotel", path));
        TIMES.add(System.nanoTime());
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
                status = CALLS.size() == 1 || path.endsWith("closed") ? 429 : 200;
                body = "[{\"n\": 7}]";
            }
            case "/api/odd/moved", "/api/odd/away" -> {
                call.getResponseHeaders().add("Location", path.endsWith("moved") ? "/api/people/1/en" : "/outside");
                status = 302;
            }
            case "/api/odd/slow" -> Uninterruptibles.awaitUninterruptibly(END);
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

    @Test
    void conditionsBindParametersAndEveryPageIsRead() throws Exception {
        assertThat(client.rows("SELECT * FROM web.rating WHERE hotel = 'ritz' ORDER BY stars"))
                .containsExactly("ritz|1.5", "ritz|2.5");
        assertThat(
                        client.rows(
                                "SELECT count(*) FROM web.rating WHERE hotel = lower('RITZ') OR hotel IN ('a&b=é/ c', 'ritz', NULL)"))
                .containsExactly("3");
        assertThat(client.rows(
                        "SELECT lang, name FROM web.person WHERE id IN (1, 2) AND lang IN ('en', 'fr') ORDER BY 1"))
                .containsExactly("en|one", "fr|un");
        try (PreparedStatement query =
                client.connection().prepareStatement("SELECT stars FROM web.rating WHERE hotel = ?")) {
            for (String hotel : Arrays.asList("ritz", "none", null)) {
                query.setString(1, hotel);
                assertThat(Client.drain(query.executeQuery())).isEqualTo("ritz".equals(hotel) ? 2 : 0);
            }
        }
        assertThat(client.failure("SELECT * FROM web.rating WHERE hotel LIKE 'r%'"))
                .startsWith("22023: \"rating\" needs a value for its column \"hotel\"");
        assertThat(client.failure("SELECT * FROM web.rating r FULL JOIN hotel h ON r.hotel = h.name"))
                .startsWith("22023");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT k, stars FROM web.rating r, hotel h WHERE r.hotel = h.name AND k < 3 ORDER BY 1, 2;            1|1.5 1|2.5 2|1.5; 5
            SELECT k, max(stars) FROM hotel h LEFT JOIN web.rating r ON r.hotel = h.name GROUP BY 1 ORDER BY 1;   1|2.5 2|1.5 3|2.5 4|null 5|null; 6
            SELECT k FROM hotel h WHERE NOT EXISTS (SELECT 1 FROM web.rating WHERE hotel = h.name) ORDER BY 1;    4 5; 6
            SELECT count(*) FROM web.rating WHERE hotel IN (SELECT name FROM hotel);                              3; 6
            SELECT (SELECT min(stars) FROM web.rating WHERE hotel = h.name) FROM hotel h WHERE k = 3;             1.5; 3
            SELECT k, stars FROM hotel h, LATERAL (SELECT * FROM web.rating WHERE hotel = h.name ORDER BY stars DESC LIMIT 1) r ORDER BY 1; 1|2.5 2|1.5 3|2.5; 6
            SELECT p.name FROM hotel h JOIN web.person p ON p.id = h.k AND p.lang = 'fr' WHERE k < 3;             un; 2
            SELECT r.stars FROM web.rating r JOIN web.person p ON r.hotel = p.name WHERE id = 1 AND lang = 'en';  1.5; 3
            SELECT sum(stars) FROM hotel g JOIN web.rating r ON r.hotel = lower(g.name) JOIN hotel h ON h.k = g.k + 2 WHERE h.name = 'ritz'; 4.0; 3
            """)
    void aJoinCallsItOnceForEachKeyThatItNeeds(String sql, String rows, int pages) throws Exception {
        for (String budget : List.of("none", "100@1min")) {
            try (Client buyer = Client.of(federation.url(3) + "?budget=" + budget)) {
                CALLS.clear();
                assertThat(String.join(" ", buyer.rows(sql))).isEqualTo(rows);
                assertThat(CALLS).hasSize(pages);
            }
        }
    }

    @Test
    void markupIsReadBySelectorsAndFollowsItsLinks() throws Exception {
        assertThat(client.rows("SELECT * FROM web.feed ORDER BY id"))
                .containsExactly("1|a &  b|2026-02-01", "2|&x;|null");
        assertThat(client.rows("SELECT * FROM web.offer ORDER BY city")).containsExactly("Lyon|19.5", "Nîmes|19.5");
        assertThat(CALLS).hasSize(4);
    }

    @Test
    void aWholeNumberIsAnIntegerHoweverItIsWritten() throws Exception {
        assertThat(client.rows("SELECT n FROM web.odd WHERE how = 'whole' ORDER BY n"))
                .containsExactly("4", "100");
    }

    @Test
    void anIntegerParameterTakesTheDecimalsThatEqualIt() throws Exception {
        assertThat(client.rows("SELECT name FROM web.person WHERE id IN (1.0, 2.5) AND lang = 'en'"))
                .containsExactly("one");
        assertThat(client.rows("SELECT k, p.name FROM hotel h JOIN web.person p ON p.id = h.k * 0.5 AND lang = 'fr'"))
                .containsExactly("2|un");
        assertThat(
                        client.rows(
                                "SELECT k, (SELECT max(name) FROM web.person WHERE id = h.k * 0.5 AND lang = 'fr') FROM hotel h WHERE k < 3 ORDER BY k"))
                .containsExactly("1|null", "2|un");
    }

    @Test
    void aLimitStopsAnEndlessCursor() throws Exception {
        assertThat(client.rows("SELECT n FROM web.tick LIMIT 5")).hasSize(5);
        assertThat(CALLS).hasSize(3);
    }

    @Test
    void itComesBackNoSoonerThanItIsTold() throws Exception {
        assertThat(client.rows("SELECT n FROM web.odd WHERE how = 'busy'")).containsExactly("7");
        assertThat(Duration.ofNanos(TIMES.get(1) - TIMES.get(0))).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            closed;        HV000: source web failed: it answered with status 429
            secret;        HV000: source web failed: it answered with status 403
            slow;          HV000: source web failed: it gave no answer within 3s
            broken;        HV000: source web failed: its answer is not JSON
            text;          HV024: source web has a value that Agora cannot hold: 'many'
            part;          HV024: source web has a value that Agora cannot hold: '4.05'
            empty;         HV000: source web failed: its answer is not JSON: it is empty
            huge;          54000: source web gave a page of more than 16 MiB
            away;          HV000: source web failed: a link, a redirection or a parameter leads outside
            ..;            HV000: source web failed: a link, a redirection or a parameter leads outside
            ../../outside; HV000: source web failed: a link, a redirection or a parameter leads outside
            """)
    void aFailureNamesTheSourceAndNoCallLeavesItsAddress(String how, String error) {
        assertThat(client.failure("SELECT n FROM web.odd WHERE how = '" + how + "'"))
                .startsWith(error);
        assertThat(CALLS).allMatch(path -> path.startsWith("/api/odd/"));
    }

    @Test
    void aRedirectionWithinItsAddressIsFollowed() throws Exception {
        assertThat(client.rows("SELECT how, n FROM web.odd WHERE how = 'moved'"))
                .containsExactly("moved|null");
    }

    @Test
    void aForeignTableCanOnlyBeReadGrantedAndDropped() throws Exception {
        for (String sql : List.of(
                "DELETE FROM web.feed",
                "INSERT INTO web.feed (id) VALUES (1)",
                "TRUNCATE web.feed",
                "ALTER TABLE web.feed ADD COLUMN x INTEGER",
                "CREATE INDEX ON web.feed (id)",
                "ALTER TABLE web.feed COPY FRAGMENT 1 TO site1",
                "SELECT * FROM web.feed FOR SYSTEM_TIME AS OF now()")) {
            assertThat(client.failure(sql)).as(sql).startsWith("0A000: \"feed\" is a foreign table of source web");
        }
        assertThat(client.failure("IMPORT FOREIGN SCHEMA public FROM SERVER web INTO x"))
                .startsWith("42704: source \"web\" does not exist");
        assertThat(client.failure("IMPORT FOREIGN SCHEMA other FROM SERVER web AT site2 INTO x"))
                .startsWith("3F000");
        assertThat(client.failure("IMPORT FOREIGN SCHEMA public LIMIT TO (fed) FROM SERVER web AT site2 INTO x"))
                .startsWith("42P01")
                .contains("feed");

        client.run("DROP FOREIGN TABLE web.feed");
        try (Statement statement = client.connection().createStatement()) {
            assertThat(statement.executeUpdate(
                            "IMPORT FOREIGN SCHEMA public EXCEPT (odd) FROM SERVER web AT site2 INTO web"))
                    .isOne();
        }
        assertThat(client.rows("SELECT sql FROM agora.definitions WHERE name = 'feed'"))
                .containsExactly("IMPORT FOREIGN SCHEMA public LIMIT TO (feed) FROM SERVER web AT site2 INTO web");
    }

    @Test
    void aSourceWithATrustClassIsClosedToOtherSitesHoweverItWasImported() throws Exception {
        String open = Files.readString(federation.folder(2).configFile());
        try (Client stranger = federation.connect(3)) {
            federation.configure(2, config -> config.replace("retries = 1", "retries = 1\ntrust = 'friends'"));
            Eventually.holds(
                    () -> assertThat(stranger.failure("SELECT * FROM web.feed")).startsWith("42501"));
            assertThat(stranger.failure("IMPORT FOREIGN SCHEMA public FROM SERVER web AT site2 INTO theirs"))
                    .startsWith("42501");

            client.run("IMPORT FOREIGN SCHEMA public LIMIT TO (feed) FROM SERVER web AT site2 INTO ours");

            assertThat(client.rows("SELECT count(*) FROM ours.feed")).containsExactly("2");
            assertThat(stranger.failure("SELECT * FROM ours.feed")).startsWith("42501");
        } finally {
            client.run("DROP SCHEMA IF EXISTS ours CASCADE");
            federation.configure(2, config -> open);
            Eventually.holds(() ->
                    assertThatCode(() -> client.rows("SELECT * FROM web.feed")).doesNotThrowAnyException());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            kind = "HTTP";        kind = "ftp";                   'kind' must be one of
            /api/";               /api?key=1";                    'url' must be like
            path = "/feed";       path = "@example.org/feed";     'path' must begin with /
            path = "/feed";       path = "/feed/{nobody}";        each place in 'path' must be a column's name
            rows = "item";        rows = "item[";                 'rows' must be a CSS selector
            rows = "/ticks";      rows = "ticks";                 'rows' must be a JSON Pointer
            type = "date";        type = "day";                   'type' must be decimal(p,s) or one of
            X-Key;                Host;                           'Host' is not a header that can be set
            retries = 1;          trust = "nobody";               the section [trust] has no class 'nobody'
            """)
    void aMistakeInTheConfigIsNamedWithItsLine(String right, String wrong, String message, @TempDir Path folder)
            throws IOException {
        Files.writeString(
                folder.resolve("site.toml"),
                Files.readString(federation.folder(2).configFile()).replace(right, wrong));

        assertThatThrownBy(new SiteFolder(folder)::config)
                .hasMessageMatching(".*site.toml:\\d+: .*")
                .hasMessageContaining(message);
    }
}
