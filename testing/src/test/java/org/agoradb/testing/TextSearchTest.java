package org.agoradb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextSearchTest {
    private static final List<String> WORDS = List.of(
            "quiet", "rooms", "room", "inn", "hotel", "hotels", "sea", "view", "Café", "running", "new", "york", "NYC",
            "hostel");
    private static final String SYNONYMS = "hotel, inn; new york, nyc";

    private static Federation federation;
    private static Client client;

    @BeforeAll
    static void start() throws Exception {
        federation = Federation.of(2);
        client = federation.connect(1);
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        federation.awaitIdle();
        federation.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            text_match('Running rooms', 'room runs');                                   true
            text_match('The hotel''s café', 'CAFE hotels');                             true
            text_match('résumés', 'resume') AND text_match('decorated', 'décorating');  true
            text_match('a quiet room', 'quiet hotel');                                  false
            text_match('a quiet room', 'hotel OR room');                                true
            text_match('view of the sea', '"sea view"');                                false
            text_match('sea views', '"sea view" -hostel');                              true
            text_match('sea view hostel', '"sea view" -hostels');                       false
            text_match('sea view', '"sea view');                                        true
            text_match('anything', ' or - "" ');                                        false
            text_match('rooms', 'room', 'simple');                                      false
            text_match('les chambres de l''hôtel', 'chambre hotel', 'French');          true
            text_match('an inn in NYC', 'New York hotels');                             false
            text_match('an inn in NYC', 'New York hotels', 'english', 'hotel,inn' || chr(10) || 'new york, nyc'); true
            text_match(NULL, 'a');                                                      null
            round(similarity('word', 'two words')::numeric, 6);                         0.363636
            round(strict_word_similarity('word', 'two words')::numeric, 6);             0.571429
            strict_word_similarity('sea view', 'a fine Sea-view room');                 1
            similarity('', '');                                                         0
            """)
    void aSearchMeansTheSameFoldedAndAtASite(String call, String answer) throws Exception {
        assertThat(client.rows("SELECT " + call)).containsExactly(answer);
        assertThat(client.rows("SELECT " + call.replaceFirst("\\((?='|NULL)", "(blank || ")
                        + " FROM (SELECT repeat('x', n) AS blank FROM generate_series(0, 0) AS s(n)) t"))
                .containsExactly(answer);
    }

    @Test
    void anIndexChangesNoAnswerAtAnySnapshot() throws Exception {
        Random random = new Random(1);
        client.run(
                "CREATE TABLE review (k INTEGER, body TEXT, unindexed TEXT) FRAGMENT BY HASH (k) INTO 2",
                "CREATE INDEX words ON review USING text (body)");
        insert(client, random, 0, 1600);
        try (Client earlier = federation.connect(2)) {
            earlier.run("BEGIN");
            String count = "SELECT count(*) FROM review WHERE text_match(body, 'hotel')";
            List<String> before = earlier.rows(count);
            insert(earlier, random, 5000, 20);
            earlier.run("DELETE FROM review WHERE k >= 5000 AND k % 2 = 0");
            client.run(
                    "UPDATE review SET body = 'hotel', unindexed = 'hotel' WHERE k % 5 = 0",
                    "DELETE FROM review WHERE k % 7 = 0");

            agree(client, random);
            agree(earlier, random);
            assertThat(earlier.rows(count + " AND k < 5000")).isEqualTo(before).isNotEqualTo(client.rows(count));
        }

        client.run("ALTER TABLE review MOVE FRAGMENT 1 TO site2", "ALTER TABLE review SPLIT FRAGMENT 2");
        insert(client, random, 2000, 800);
        agree(client, random);
        Path indexes = federation.folder(2).path().resolve("data/text");
        Eventually.holds(() -> assertThat(files(indexes, "segments_")).hasSize(3));
        federation.stop(2);
        Files.writeString(files(indexes, "segments_").get(0), "damage");
        federation.start(2);
        agree(client, random);

        assertThat(client.rows("SELECT sql FROM agora.definitions WHERE name = 'words'"))
                .containsExactly("CREATE INDEX words ON public.review USING text (body) WITH (language = 'english')");
        client.run("DROP INDEX words");
        Eventually.holds(() -> assertThat(indexes).isEmptyDirectory());
    }

    /** The first condition fails on any other row. */
    @Test
    void onlyTheRowsThatTheIndexFindsAreRead() throws Exception {
        client.run(
                "CREATE TABLE note AS SELECT n, CASE WHEN n = 7 THEN 'les chambres' ELSE 'rien ' || n END AS body FROM generate_series(1, 1000) AS s(n)",
                "CREATE INDEX ON note USING text (body) WITH (language = 'french')");
        String failsUnlessFound = "SELECT n FROM note WHERE CASE WHEN n = 7 THEN true ELSE sqrt(-n) > 0 END AND ";

        assertThat(client.rows(failsUnlessFound + "text_match(body, 'chambre', 'french')"))
                .containsExactly("7");
        assertThat(client.rows(failsUnlessFound + "strict_word_similarity('chmabres', body) >= 0.3"))
                .containsExactly("7");
        assertThat(client.failure(failsUnlessFound + "text_match(body, 'chambre', 'english')"))
                .startsWith("2201F");
    }

    @Test
    void mistakesAreNamed() throws Exception {
        client.run("CREATE TABLE wrong (n INTEGER, a TEXT, b TEXT)");

        assertThat(client.failure("CREATE INDEX ON wrong USING text (n)"))
                .startsWith("42P16: a text index is on one column of text");
        assertThat(client.failure("CREATE INDEX ON wrong USING text (a, b)")).startsWith("42P16");
        assertThat(client.failure("CREATE UNIQUE INDEX ON wrong USING text (a)"))
                .startsWith("0A000");
        assertThat(client.failure("CREATE INDEX ON wrong USING text (a) WITH (language = 'elvish')"))
                .startsWith("42704: language \"elvish\"")
                .contains("swedish");
        assertThat(client.failure("SELECT text_match('a', repeat('a ', 2000))")).startsWith("54000");
    }

    private static void agree(Client reader, Random random) throws SQLException {
        for (int i = 0; i < 6; i++) {
            for (String condition : List.of(
                    "text_match(%%1$s, '%s %s%s or \"%s\"', 'english', '%s')"
                            .formatted(
                                    words(random, 2),
                                    random.nextBoolean() ? "-" : "",
                                    words(random, 1),
                                    words(random, 2),
                                    SYNONYMS),
                    "similarity(%%1$s, '%s') > 0.%d OR strict_word_similarity('%sx', %%1$s) >= 0.6"
                            .formatted(words(random, 2), 2 + random.nextInt(4), words(random, 2)))) {
                String sql = "SELECT count(*), sum(k) FROM review WHERE " + condition;
                assertThat(reader.rows(sql.formatted("body")))
                        .as(sql)
                        .isEqualTo(reader.rows(sql.formatted("unindexed")));
            }
        }
    }

    private static void insert(Client writer, Random random, int first, int count) throws SQLException {
        writer.run(IntStream.range(first, first + count)
                .mapToObj(k -> "(%d, %2$s, %2$s)"
                        .formatted(k, k % 50 == 1 ? "NULL" : "'" + words(random, random.nextInt(5)) + "'"))
                .collect(joining(", ", "INSERT INTO review VALUES ", "")));
    }

    private static String words(Random random, int count) {
        return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
    }

    private static List<Path> files(Path folder, String prefix) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .toList();
        } catch (UncheckedIOException replacedMeanwhile) {
            return List.of();
        }
    }
}
