package org.agoradb.yellowpages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.config.Section;
import org.agoradb.proto.Listing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagesConfigTest {
    @Test
    void readsRulesAndLabels() {
        PagesConfig config = parse("""
                backbone = false
                subscribe = ["KIND='data' and rows>1e3 AND rows <= 5000", "true"]
                [[yellow_pages.label]]
                of = "public.readings"
                themes = ["weather"]
                attributes = { region = "eu", since = 1990 }
                """);

        assertThat(config.role()).isEqualTo(Listing.Role.NEVER);
        assertThat(config.rules())
                .map(Rule::toString)
                .containsExactly("kind = 'data' AND rows > 1000 AND rows <= 5000", "TRUE");
        assertThat(config.labels())
                .containsExactly(new Label(
                        Optional.of("public.readings"),
                        List.of("weather"),
                        List.of(Attributes.of("region", "eu"), Attributes.of("since", 1990))));
    }

    @Test
    void accentsMatchHoweverTheyAreEncodedAndAKindInAnyCase() {
        String keys =
                "subscribe = [\"kind = '%s' AND theme = '%2$s'\"]\nlabel = [{ of = '%2$s', themes = ['%2$s'], attributes = { a = '%2$s' } }]";

        assertThat(parse(keys.formatted("Data", "cafe\u0301"))).isEqualTo(parse(keys.formatted("data", "caf\u00e9")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            backbone = "yes"                               | must be true or false
            neighbours = 0                                 | from 1 to 1000
            subscribe = "kind = 'data'"                    | a list of texts
            subscribe = [""]                               | expected a condition
            subscribe = ["theme = weather"]                | expected a condition
            subscribe = ["theme = 'a' AND"]                | expected a condition
            subscribe = ["theme = 'a' OR theme = 'b'"]     | write two rules
            subscribe = ["theme < 'a'"]                    | only be compared with =
            subscribe = ["theme = 1"]                      | is a text
            subscribe = ["price = '1'"]                    | is a number
            subscribe = ["price < 1e999"]                  | too large
            subscribe = ["price < 1 AND price > 1"]        | no number meets
            subscribe = ["kind = 'table'"]                 | the kinds are cycles, data, function
            label = [{ themes = ["a, b"] }]                | no comma
            label = [{ attributes = { price = 1 } }]       | sets 'price' itself
            label = [{ attributes = { "a.b" = 1 } }]       | not an attribute's name
            label = [{ attributes = { size = nan } }]      | must be a number
            """)
    void aMistakeIsNamedWithItsLine(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .hasMessageStartingWith("site.toml:2")
                .hasMessageContaining(message);
    }

    private static PagesConfig parse(String keys) {
        return PagesConfig.in(Section.parse("site.toml", "[yellow_pages]\n" + keys, "yellow_pages"));
    }
}
