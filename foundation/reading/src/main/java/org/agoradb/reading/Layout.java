package org.agoradb.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Where the table is in a file of delimited text, as its first records show.
 *
 * @param header absent if the columns go by position
 * @param width the fields of a row
 */
record Layout(Records.Dialect dialect, @Nullable Row header, int width) {
    static final int MOST_COLUMNS = 1600;

    private static final int SAMPLED_RECORDS = 100;

    /** In the order in which they win a tie. The comma is last, since values hold it most often. */
    private static final String SEPARATORS = "\t;|,";

    private static final Pattern LIKE_DATA = Pattern.compile("[-+]?\\d[-\\d.,/: ]*");

    static Layout of(Connection duck, Staging.Copy file, ReadOptions options, Target table)
            throws IOException, SQLException {
        boolean tbl = file.format() == ReadOptions.FileFormat.TBL;
        String separators = options.separator() != null
                ? options.separator().toString()
                : tbl ? "|" : file.format() == ReadOptions.FileFormat.TSV ? "\t" : SEPARATORS;
        List<Sample> samples = new ArrayList<>();
        for (char separator : Lists.charactersOf(separators)) {
            samples.add(Sample.of(duck, file, new Records.Dialect(separator, !tbl && !options.noQuotes()), options));
        }
        Sample sample = samples.stream()
                .filter(candidate -> candidate.evidence() > 0)
                .max(Comparator.comparingLong((Sample candidate) ->
                                options.noHeader() ? candidate.fits(table) : candidate.namesOf(table))
                        .thenComparingLong(Sample::evidence))
                .orElse(samples.get(samples.size() - 1));
        if (sample.rows.isEmpty()) {
            throw sample.failure != null
                    ? sample.failure
                    : Problem.BAD_FILE.with(file.name() + " has no text"
                            + (options.headerLine() == null ? "" : " from line " + options.headerLine()));
        }
        Row first = sample.rows.get(0);
        if (options.noHeader() || (tbl && options.headerLine() == null)) {
            checkUnrivalled(file, sample, samples, table);
            Row kept = sample.rows.get(
                    Math.min(Objects.requireNonNullElse(options.skipFirst(), 0), sample.rows.size() - 1));
            int fields = kept.fields().size();
            return new Layout(sample.dialect, null, tbl && kept.field(fields - 1) == null ? fields - 1 : fields);
        }
        Row header = options.headerLine() != null ? first : sample.header(table);
        if (options.headerLine() == null && !table.exists()) {
            header.texts().stream()
                    .filter(LIKE_DATA.asMatchPredicate())
                    .findFirst()
                    .ifPresent(value -> {
                        throw Problem.BAD_FILE
                                .with(file.name() + ", line " + header.line() + ": " + Field.shown(value)
                                        + " looks like a value, not a column's name")
                                .hint("Set --no-header, or name the header's line, as in --header-line " + header.line()
                                        + ".");
                    });
            checkNotOneColumn(file, sample, header, options);
        }
        return new Layout(sample.dialect, header, header.fields().size());
    }

    /** Under {@code name}, the line {@code Smith, John} may be a header below a title, or the first value. */
    private static void checkNotOneColumn(Staging.Copy file, Sample sample, Row header, ReadOptions options) {
        Row first = sample.rows.get(0);
        boolean onlyWords =
                sample.rows.stream().flatMap(row -> row.texts().stream()).noneMatch(LIKE_DATA.asMatchPredicate());
        if (options.separator() == null && first.fields().size() == 1 && header.isSpaced() && onlyWords) {
            throw Problem.BAD_FILE
                    .with(file.name() + ": " + Field.shown(first.text(0))
                            + " may be a title, or the name of the only column")
                    .hint("Set --header-line " + header.line() + " for a title, or --separator '\\t' for one column.");
        }
    }

    /** With no header to tell, {@code 1,a;b} may be cut at either. Values hardly hold tabs. */
    private static void checkUnrivalled(Staging.Copy file, Sample chosen, List<Sample> samples, Target table) {
        char separator = chosen.dialect.separator();
        for (Sample rival : samples) {
            if (!rival.equals(chosen)
                    && separator != '\t'
                    && rival.evidence() > 0
                    && rival.evidence() == chosen.evidence()
                    && rival.fits(table) == chosen.fits(table)) {
                throw Problem.BAD_FILE
                        .with(file.name() + " may be separated by " + Field.shown(String.valueOf(separator)) + " or by "
                                + Field.shown(String.valueOf(rival.dialect.separator())))
                        .hint("Set --separator.");
            }
        }
    }

    /** The first records that are not empty, as one separator cuts them, up to any that it cannot cut. */
    private record Sample(
            Records.Dialect dialect,
            List<Row> rows,
            @Nullable AgoraException failure) {
        static Sample of(Connection duck, Staging.Copy file, Records.Dialect dialect, ReadOptions options)
                throws IOException, SQLException {
            List<Row> rows = new ArrayList<>();
            long from = Objects.requireNonNullElse(options.headerLine(), 1);
            try (Records records = new Records(duck, file, dialect, mostFields(file, dialect))) {
                for (Row row = records.next(); row != null && rows.size() < SAMPLED_RECORDS; row = records.next()) {
                    if (row.line() >= from && filled(row) > 0) {
                        rows.add(row);
                    }
                }
            } catch (AgoraException e) {
                return new Sample(dialect, rows, e);
            }
            return new Sample(dialect, rows, null);
        }

        /** A bound on the fields of the first records, since DuckDB sets memory aside for each. */
        private static int mostFields(Staging.Copy file, Records.Dialect dialect) throws IOException {
            try (InputStream bytes = Files.newInputStream(file.path())) {
                String head = new String(bytes.readNBytes(1 << 20), UTF_8);
                int most = 0;
                int separators = 0;
                boolean inQuotes = false;
                for (int i = 0; i < head.length(); i++) {
                    char c = head.charAt(i);
                    inQuotes ^= dialect.quoted() && c == '"';
                    separators = c == dialect.separator() ? separators + 1 : (c == '\n' && !inQuotes) ? 0 : separators;
                    most = Math.max(most, separators);
                }
                // Twice that, since a stray quote may make a record seem to end early.
                return Math.min(MOST_COLUMNS, 1 + 2 * most);
            }
        }

        /** The commonest number of fields, and of two the greater. */
        int width() {
            Map<Integer, Long> counts = rows.stream()
                    .collect(Collectors.groupingBy(row -> row.fields().size(), Collectors.counting()));
            return counts.keySet().stream()
                    .max(Comparator.<Integer, Long>comparing(counts::get).thenComparing(Comparator.naturalOrder()))
                    .orElse(0);
        }

        /** How many records this separator cuts alike. Under a title of many lines, those may be few. */
        long evidence() {
            int width = width() > 1 || rows.isEmpty()
                    ? width()
                    : rows.get(0).fields().size();
            return width < 2
                    ? 0
                    : rows.stream().filter(row -> row.fields().size() == width).count();
        }

        /** 1 if it gives as many fields as the table has columns. */
        long fits(Target table) {
            return width() == table.columns().size() ? 1 : 0;
        }

        long namesOf(Target table) {
            return rows.stream().mapToLong(row -> names(row, table)).max().orElse(0);
        }

        /** The first record that names the most of the table's columns or, failing that, is no title. */
        Row header(Target table) {
            long most = namesOf(table);
            if (most > 0) {
                return rows.stream()
                        .filter(row -> names(row, table) == most)
                        .findFirst()
                        .orElseThrow();
            }
            long used = IntStream.range(0, width())
                    .filter(column ->
                            rows.stream().anyMatch(row -> !row.text(column).isEmpty()))
                    .count();
            for (int i = 0; i < rows.size(); i++) {
                if (!isTitle(i, used)) {
                    return rows.get(i);
                }
            }
            return rows.get(0);
        }

        /** It is mostly empty, or it is in a block of short records that an empty line sets apart. */
        private boolean isTitle(int index, long used) {
            Row row = rows.get(index);
            // A header whose first name alone is missing stands over row labels, as pandas writes them.
            if (2 * (filled(row) + (row.text(0).isEmpty() && filled(row) == used - 1 ? 1 : 0)) <= used) {
                return true;
            }
            for (int i = index; i + 1 < rows.size() && filled(rows.get(i)) < used; i++) {
                if (rows.get(i + 1).line() > rows.get(i).line() + 1 && filled(rows.get(i + 1)) >= used) {
                    return !row.text(0).isEmpty();
                }
            }
            return false;
        }

        private static long names(Row row, Target table) {
            return row.texts().stream()
                    .distinct()
                    .filter(name -> table.find(name).isPresent())
                    .count();
        }

        private static long filled(Row row) {
            return row.texts().stream().filter(text -> !text.isEmpty()).count();
        }
    }
}
