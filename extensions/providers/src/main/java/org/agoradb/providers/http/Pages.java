package org.agoradb.providers.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.ValueText;
import org.agoradb.providers.SourceValues;
import org.jspecify.annotations.Nullable;

/** The pages of one endpoint for one list of arguments, read one after another. */
final class Pages {
    private static final int MOST_PAGES = 10_000;
    private static final int NOT_FOUND = 404;
    private static final int NO_CONTENT = 204;
    private static final Pattern NO_FRACTION = Pattern.compile("\\.0+$");
    private static final Pattern NEXT_LINK =
            Pattern.compile("(?i)<([^<>]*)>[^<]*?;\\s*rel=(?:\"[^\"]*\\bnext\\b|next\\b)");

    private final String source;
    private final Endpoint endpoint;
    private final URI base;
    private final Caller caller;
    private final Map<String, Object> arguments = new HashMap<>();
    private final Set<HashCode> seen = new HashSet<>();
    private @Nullable URI next;
    private int pages;
    private long offset;

    Pages(String source, Endpoint endpoint, URI base, Caller caller, List<Object> values) {
        this.source = source;
        this.endpoint = endpoint;
        this.base = base;
        this.caller = caller;
        Streams.forEachPair(endpoint.parameters().stream(), values.stream(), arguments::put);
        next = address("");
    }

    boolean hasNext() {
        return next != null;
    }

    /** The next page's rows, with these of the endpoint's columns. */
    List<List<@Nullable Object>> next(List<Endpoint.Field> fields) throws InterruptedException {
        Caller.Answer answer = caller.get(requireNonNull(next));
        next = null;
        boolean counted = endpoint.has(Endpoint.PAGE) || endpoint.has(Endpoint.OFFSET);
        if (answer.status() == NO_CONTENT
                || (answer.status() == NOT_FOUND && (pages == 0 ? endpoint.looksUp() : counted))) {
            return List.of();
        } else if (answer.status() / 100 != 2) {
            throw Problem.SOURCE_FAILED.with(source, "it answered with status " + answer.status());
        }
        Format.Node document = document(answer);
        List<Format.Node> rows = document.rows(endpoint.rows())
                .orElseThrow(() -> Problem.SOURCE_FAILED.with(source, "its answer has nothing at " + endpoint.rows()));
        pages++;
        offset += rows.size();
        if (endpoint.next().isPresent()) {
            document.text(endpoint.next().get())
                    .filter(link -> !link.isBlank() && !link.equals("false"))
                    .ifPresent(link -> next = endpoint.has(Endpoint.CURSOR) || counted
                            ? address(link)
                            : caller.resolved(answer.address(), link));
        } else if (counted) {
            next = rows.isEmpty() ? null : address("");
        } else {
            NEXT_LINK
                    .matcher(String.join(",", answer.headers().allValues("Link")))
                    .results()
                    .findFirst()
                    .ifPresent(link -> next = caller.resolved(answer.address(), link.group(1)));
        }
        if (!seen.add(Hashing.sha256().hashBytes(answer.body().toByteArray())) && !rows.isEmpty()) {
            throw Problem.SOURCE_FAILED.with(
                    source, "it gave the same page twice, so its paging is not as site.toml says");
        } else if (next != null && pages == MOST_PAGES) {
            throw Problem.PAST_LIMIT.with("source " + source + " has more than " + MOST_PAGES + " pages for one call");
        }
        return rows.stream().map(row -> values(row, fields)).toList();
    }

    private Format.Node document(Caller.Answer answer) {
        try {
            Optional<String> charset = answer.headers()
                    .firstValue("Content-Type")
                    .flatMap(type -> Pattern.compile("(?i)charset=\"?([\\w-]+)")
                            .matcher(type)
                            .results()
                            .findFirst())
                    .map(found -> found.group(1));
            return endpoint.format().read(answer.body().toByteArray(), charset);
        } catch (IOException | IllegalArgumentException e) {
            throw Problem.SOURCE_FAILED.with(
                    source,
                    "its answer is not " + endpoint.format() + ": "
                            + Ascii.truncate(String.valueOf(e.getMessage()), 200, "…"));
        }
    }

    private List<@Nullable Object> values(Format.Node row, List<Endpoint.Field> fields) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Endpoint.Field field : fields) {
            values.add(
                    field.from().isEmpty()
                            ? arguments.get(field.name())
                            : row.text(field.from().get())
                                    .filter(text -> field.type().isText() || !text.isBlank())
                                    // Many a service writes every number with a fraction.
                                    .map(text -> field.type().isInteger()
                                            ? NO_FRACTION.matcher(text).replaceFirst("")
                                            : text)
                                    .map(text -> SourceValues.read(source, field.name(), text, field.type()))
                                    .orElse(null));
        }
        return values;
    }

    private URI address(String cursor) {
        return endpoint.address(base, place -> switch (place) {
            case Endpoint.PAGE -> String.valueOf(endpoint.firstPage() + pages);
            case Endpoint.OFFSET -> String.valueOf(offset);
            case Endpoint.CURSOR -> cursor;
            default -> ValueText.format(requireNonNull(arguments.get(place)));
        });
    }
}
