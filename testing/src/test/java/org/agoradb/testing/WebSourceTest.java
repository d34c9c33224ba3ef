package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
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
    private static WebService service;
    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        service = new WebService();
        federation = Federation.of(3);
        client = federation.connect(1);
        federation.configure(2, config -> config + service.sections());
        Eventually.holds(() -> assertThat(client.rows("SELECT site, source, kind, state FROM agora.sources"))
                .containsExactly("site2|web|http|up"));
        client.run(
                "IMPORT FOREIGN SCHEMA public FROM SERVER web AT site2 INTO web",
                "CREATE TABLE hotel (k INTEGER, name VARCHAR(20)) FRAGMENT BY HASH (k) INTO 3",
                "INSERT INTO hotel VALUES (1, 'ritz'), (2, 'a&b=é/ c'), (3, 'ritz'), (4, NULL), (5, 'none')");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.awaitIdle();
        federation.close();
        service.close();
    }

    @BeforeEach
    void forgetCalls() {
        service.forgetCalls();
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
                service.forgetCalls();
                assertThat(String.join(" ", buyer.rows(sql))).isEqualTo(rows);
                assertThat(service.calls()).hasSize(pages);
            }
        }
    }

    @Test
    void markupIsReadBySelectorsAndFollowsItsLinks() throws Exception {
        assertThat(client.rows("SELECT * FROM web.feed ORDER BY id"))
                .containsExactly("1|a &  b|2026-02-01", "2|&x;|null");
        assertThat(client.rows("SELECT * FROM web.offer ORDER BY city")).containsExactly("Lyon|19.5", "Nîmes|19.5");
        assertThat(service.calls()).hasSize(4);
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
        assertThat(service.calls()).hasSize(3);
    }

    @Test
    void itComesBackNoSoonerThanItIsTold() throws Exception {
        assertThat(client.rows("SELECT n FROM web.odd WHERE how = 'busy'")).containsExactly("7");
        assertThat(service.firstPause()).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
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
        assertThat(service.calls()).allMatch(path -> path.startsWith("/api/odd/"));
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
