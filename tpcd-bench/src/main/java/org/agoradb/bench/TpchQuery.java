package org.agoradb.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the 22 queries, as the TPC-H generator's library spells it. */
public record TpchQuery(int number) {
    private static final Pattern VIEW = Pattern.compile("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);");

    public static List<TpchQuery> all() {
        return IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::new).toList();
    }

    String name() {
        return "q" + number;
    }

    /** The query as one statement in standard SQL. */
    public String sql() {
        String text = String.join("\n", lines("sql"));
        return VIEW.matcher(text)
                .replaceFirst("WITH $1 AS ($2)")
                .replaceAll("decimal '([\\d.]+)'", "$1")
                .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
                .replace(";", "")
                .strip();
    }

    /** The library's answer at scale 0.01, in which averages are rounded. */
    public List<List<String>> publishedAnswer() {
        return lines("result").stream()
                .filter(line -> !line.isBlank())
                .map(line -> Splitter.on('|').omitEmptyStrings().splitToList(line))
                .toList();
    }

    private List<String> lines(String extension) {
        URL resource = Resources.getResource("io/trino/tpch/queries/" + name() + "." + extension);
        try {
            return Resources.readLines(resource, UTF_8).stream()
                    .filter(line -> !line.startsWith("--"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
