package org.agoradb.providers.http;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.config.Section;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.select.Selector;

/** How a document is read. A place in JSON is a JSON Pointer; in markup, a CSS selector and perhaps {@code @attribute}. */
enum Format {
    JSON,
    XML,
    HTML;

    private static final Pattern ATTRIBUTE = Pattern.compile("(?s)(.*?)\\s*(?:@([\\w:.-]+))?");

    /** A document, or a part of one. */
    interface Node {
        /** Empty if there is no such place, which is not the same as one with no rows. */
        Optional<List<Node>> rows(String place);

        Optional<String> text(String place);
    }

    /** Markup is read with no entity or other file fetched. The exception's message says what is wrong with the bytes. */
    Node read(byte[] bytes, Optional<String> charset) throws IOException {
        if (this != JSON) {
            return new Markup(
                    Jsoup.parse(
                            new ByteArrayInputStream(bytes),
                            charset.orElse(null),
                            "",
                            this == XML ? Parser.xmlParser() : Parser.htmlParser()),
                    this);
        }
        try {
            JsonNode document = Json.MAPPER.readTree(bytes);
            if (document.isMissingNode()) {
                throw new IOException("it is empty");
            }
            return new Json(document);
        } catch (JacksonException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
    }

    String usualPlace(String column) {
        return switch (this) {
            case JSON -> "/" + column.replace("~", "~0").replace("/", "~1");
            case XML -> "> " + Selector.escapeCssIdentifier(column);
            case HTML -> Selector.escapeCssIdentifier(column);
        };
    }

    String checked(Section section, String key, String place) {
        if (this == JSON && !place.matches("(?s)|/.*")) {
            throw section.mistake(key, "'" + key + "' must be a JSON Pointer, such as /results");
        }
        try {
            if (this != JSON) {
                Markup empty = new Markup(new Element("empty"), this);
                Optional<?> unused = key.equals("rows") ? empty.rows(place) : empty.text(place);
            }
            return place;
        } catch (Selector.SelectorParseException | IllegalArgumentException e) {
            throw section.mistake(key, "'" + key + "' must be a CSS selector, such as td.price or a@href");
        }
    }

    private record Json(JsonNode node) implements Node {
        static final int MOST_PLACES = 350;

        /** Numbers keep their digits. */
        static final ObjectMapper MAPPER = new ObjectMapper()
                .enable(
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

        @Override
        public Optional<List<Node>> rows(String place) {
            return Optional.of(node.at(place))
                    .filter(found -> !found.isMissingNode())
                    .map(found -> found.isArray() || found.isNull()
                            ? Streams.stream(found).<Node>map(Json::new).toList()
                            : List.of(new Json(found)));
        }

        @Override
        public Optional<String> text(String place) {
            return Optional.of(node.at(place))
                    .filter(found -> !found.isMissingNode() && !found.isNull())
                    .map(Json::spelled);
        }

        /** A number is written out, unless its exponent is past that of any double. */
        private static String spelled(JsonNode value) {
            if (value.isBigDecimal()
                    && Range.closed(-MOST_PLACES, MOST_PLACES)
                            .contains(value.decimalValue().scale())) {
                return value.decimalValue().toPlainString();
            }
            return value.isContainerNode() ? value.toString() : value.asText();
        }
    }

    private record Markup(Element element, Format format) implements Node {
        @Override
        public Optional<List<Node>> rows(String place) {
            return Optional.of(element.select(place).stream()
                    .<Node>map(row -> new Markup(row, format))
                    .toList());
        }

        @Override
        public Optional<String> text(String place) {
            Matcher parts = ATTRIBUTE.matcher(place);
            parts.matches();
            String attribute = parts.group(2);
            return Optional.ofNullable(parts.group(1).isEmpty() ? element : element.selectFirst(parts.group(1)))
                    .filter(found -> attribute == null || found.hasAttr(attribute))
                    .map(found -> attribute == null ? content(found) : found.attr(attribute));
        }

        /** Only in HTML is a run of blanks and line ends the same as one blank. */
        private String content(Element found) {
            return format == XML ? found.wholeText().strip() : found.text();
        }
    }
}
