package org.agoradb.providers.http;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Preconditions;
import com.google.common.collect.Sets;
import com.google.common.net.PercentEscaper;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.config.Section;
import org.agoradb.core.type.SqlType;

/**
 * One table of a web service.
 *
 * @param path what follows the source's address, with places such as {@code {city}}
 * @param rows where a document has its rows
 * @param next where it has the address of the next page, or the {@code {cursor}}
 */
public record Endpoint(
        String path, Format format, String rows, Optional<String> next, int firstPage, List<Field> fields) {
    static final String PAGE = "page";
    static final String OFFSET = "offset";
    static final String CURSOR = "cursor";

    private static final Set<String> PAGING = Set.of(PAGE, OFFSET, CURSOR);
    private static final Pattern PLACE = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern DECIMAL =
            Pattern.compile("(?:decimal|numeric) ?\\( ?(\\d\\d?) ?(?:, ?(\\d\\d?) ?)?\\)");
    private static final PercentEscaper ESCAPER = new PercentEscaper("-_.~", false);
    private static final Map<String, SqlType> TYPES = Stream.of(
                    SqlType.BOOLEAN,
                    SqlType.SMALLINT,
                    SqlType.INTEGER,
                    SqlType.BIGINT,
                    SqlType.NUMERIC,
                    SqlType.REAL,
                    SqlType.DOUBLE,
                    SqlType.TEXT,
                    SqlType.UUID,
                    SqlType.DATE,
                    SqlType.TIME,
                    SqlType.TIMESTAMP,
                    SqlType.TIMESTAMPTZ)
            .collect(toMap(SqlType::toString, type -> type));
    private static final Map<String, String> ALIASES = Map.of(
            "int",
            "integer",
            "decimal",
            "numeric",
            "double",
            "double precision",
            "varchar",
            "text",
            "timestamptz",
            "timestamp with time zone");

    /** A column, and where a row has it. That of a parameter is nowhere: it has the value that was asked for. */
    record Field(String name, SqlType type, Optional<String> from) {}

    static Endpoint parse(Section tables, String name) {
        Section table = tables.section(name, "path", "format", "rows", "next", "first_page", "columns")
                .orElseThrow();
        String path = table.text("path").orElse("");
        Set<String> places =
                PLACE.matcher(path).results().map(place -> place.group(1)).collect(toSet());
        Format format = Enums.getIfPresent(
                        Format.class, Ascii.toUpperCase(table.text("format").orElse("json")))
                .toJavaUtil()
                .orElseThrow(() -> table.mistake("format", "'format' must be json, xml or html"));
        List<Field> fields = table.sections("columns", "name", "type", "from").stream()
                .map(column -> field(column, format, places))
                .toList();
        Set<String> names = fields.stream().map(Field::name).collect(toSet());
        Optional<String> next = table.text("next").map(where -> format.checked(table, "next", where));
        if (fields.isEmpty() || names.size() < fields.size()) {
            throw table.mistake("columns", "'columns' must list one or more columns, each with a name of its own");
        } else if (!Sets.union(names, PAGING).containsAll(places)
                || !Collections.disjoint(names, Sets.intersection(places, PAGING))) {
            throw table.mistake(
                    "path",
                    "each place in 'path' must be a column's name, or else one of {page}, {offset} and {cursor}");
        } else if (places.contains(CURSOR) && next.isEmpty()) {
            throw table.mistake("path", "{cursor} needs 'next', to say where a page has it");
        }
        Endpoint endpoint = new Endpoint(
                path,
                format,
                format.checked(
                        table,
                        "rows",
                        format == Format.JSON ? table.text("rows").orElse("") : table.requiredText("rows")),
                next,
                table.whole("first_page", 0, 1).orElse(1),
                fields);
        try {
            Preconditions.checkArgument(path.matches("|[/?].*"));
            URI unused = endpoint.address(URI.create("http://host"), place -> "x");
        } catch (IllegalArgumentException e) {
            throw table.mistake(
                    "path", "'path' must begin with / or ?, and be written as in an address, with %20 for a blank");
        }
        return endpoint;
    }

    private static Field field(Section column, Format format, Set<String> places) {
        String name = column.requiredText("name");
        if (name.isEmpty() || (places.contains(name) && column.text("from").isPresent())) {
            throw column.mistake("name", "a column needs a name, and one that is in 'path' takes no 'from'");
        }
        return new Field(
                name,
                type(column),
                places.contains(name)
                        ? Optional.empty()
                        : Optional.of(format.checked(
                                column, "from", column.text("from").orElseGet(() -> format.usualPlace(name)))));
    }

    private static SqlType type(Section column) {
        String text = Ascii.toLowerCase(column.text("type").orElse("text").strip());
        Matcher decimal = DECIMAL.matcher(text);
        if (decimal.matches()) {
            int digits = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(Objects.requireNonNullElse(decimal.group(2), "0"));
            if (digits >= Math.max(1, scale) && digits <= SqlType.MAX_DIGITS) {
                return SqlType.decimal(digits, scale);
            }
        }
        return Optional.ofNullable(TYPES.get(ALIASES.getOrDefault(text, text)))
                .orElseThrow(() -> column.mistake(
                        "type",
                        "'type' must be decimal(p,s) or one of " + String.join(", ", new TreeSet<>(TYPES.keySet()))));
    }

    List<String> parameters() {
        return fields.stream()
                .filter(field -> field.from().isEmpty())
                .map(Field::name)
                .toList();
    }

    boolean has(String place) {
        return path.contains("{" + place + "}");
    }

    /** Whether a parameter names a resource, which may well not exist. */
    boolean looksUp() {
        return parameters().stream()
                .anyMatch(name -> path.replaceFirst("\\?.*", "").contains("{" + name + "}"));
    }

    URI address(URI base, UnaryOperator<String> values) {
        return URI.create(base + PLACE.matcher(path).replaceAll(place -> ESCAPER.escape(values.apply(place.group(1)))));
    }
}
