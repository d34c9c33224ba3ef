package org.agoradb.reading;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.agoradb.core.id.Words;
import org.agoradb.core.type.SqlType;

/**
 * The table that a file is read for.
 *
 * @param columns none if it does not exist
 */
public record Target(String schema, String name, List<Column> columns) {
    private static final Pattern NOT_IN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

    /** It is {@code optional} if a row may leave it out. */
    public record Column(String name, SqlType type, boolean nullable, boolean optional) {}

    /** A heading as a name that is easy to type: {@code Unit Price} is {@code unit_price}. */
    static String folded(String heading) {
        String composed = Normalizer.normalize(heading, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        String words = NOT_IN_NAMES.matcher(composed).replaceAll(" ").strip().replace(' ', '_');
        return words.isEmpty() ? heading : words;
    }

    public boolean exists() {
        return !columns.isEmpty();
    }

    public String quotedName() {
        return Words.quoted(schema) + "." + Words.quoted(name);
    }

    /** The column of exactly this name or of this name folded, or else the only one that differs in case, blanks and punctuation. */
    Optional<Column> find(String heading) {
        Optional<Column> exact = named(heading).or(() -> exists() ? named(folded(heading)) : Optional.empty());
        if (exact.isPresent() || !exists()) {
            return exact;
        }
        String key = key(heading);
        List<Column> near = columns.stream()
                .filter(column -> key(column.name()).equals(key))
                .toList();
        return near.size() == 1 ? Optional.of(near.get(0)) : Optional.empty();
    }

    Optional<Column> columnFor(Source source, int position) {
        if (source.isPositional()) {
            return columns.stream().skip(position).findFirst();
        }
        return find(heading(source, position));
    }

    /** What a source calls a column, or else what it is called by its place. */
    static String heading(Source source, int position) {
        String heading = source.columns().get(position);
        return heading.isEmpty() ? "column" + (position + 1) : heading;
    }

    public String definition() {
        return columns.stream()
                .map(column -> Words.quoted(column.name()) + " " + column.type())
                .collect(joining(", ", "CREATE TABLE " + quotedName() + " (", ")"));
    }

    private Optional<Column> named(String wanted) {
        return columns.stream().filter(column -> column.name().equals(wanted)).findFirst();
    }

    private static String key(String name) {
        return folded(name).replace("_", "");
    }
}
