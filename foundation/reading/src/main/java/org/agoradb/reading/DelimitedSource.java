package org.agoradb.reading;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.jspecify.annotations.Nullable;

/** CSV, TSV or {@code .tbl}: the rows between the header and any footer, without what spreadsheets leave among them. */
final class DelimitedSource implements Source {
    private final Connection duck;
    private final Staging.Copy file;
    private final ReadOptions options;
    private final Notes notes;
    private final Layout layout;
    private final List<String> columns;
    private final boolean takesNullRows;
    private final boolean trims;

    DelimitedSource(Connection duck, Staging.Copy file, ReadOptions options, Target table, Notes notes)
            throws IOException, SQLException {
        this.duck = duck;
        this.file = file;
        this.options = options;
        this.notes = notes;
        layout = Layout.of(duck, file, options, table);
        Row header = layout.header();
        columns = header == null
                ? Collections.nCopies(layout.width(), "")
                : header.texts().stream().map(this::unescaped).toList();
        takesNullRows =
                columns.stream().flatMap(name -> table.find(name).stream()).allMatch(Target.Column::nullable);
        trims = options.trim() || (header != null && header.isSpaced());
        if (header != null && header.line() > 1 && options.headerLine() == null) {
            notes.add(place(header.line()), "took this for the header, and left out what is above it (--header-line)");
        }
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return columns;
    }

    @Override
    public boolean isPositional() {
        return layout.header() == null;
    }

    @Override
    public Set<DecimalMark> usualMarks() {
        // Spreadsheets save with semicolons just where the comma is taken.
        return layout.dialect().separator() == ';' ? Set.of(DecimalMark.values()) : Source.super.usualMarks();
    }

    @Override
    public void scan(Sink sink) throws IOException, SQLException {
        Row header = layout.header();
        int footer = Objects.requireNonNullElse(options.skipLast(), 0);
        Deque<Row> held = new ArrayDeque<>();
        Row last = null;
        long given = 0;
        int unwanted = Objects.requireNonNullElse(options.skipFirst(), 0);
        // A title, or another row that is left out, may be wider than the table.
        int most = unwanted == 0 && (header == null || header.line() == 1)
                ? layout.width()
                : Math.min(Layout.MOST_COLUMNS, layout.width() + 64);
        try (Records records = new Records(duck, file, layout.dialect(), most)) {
            Gap gap = new Gap(records, sink);
            for (Row row = records.next(); row != null; row = records.next()) {
                if (header != null && row.line() <= header.line()) {
                    continue;
                } else if (unwanted > 0) {
                    unwanted -= isEmpty(row) && row.fields().size() < layout.width() ? 0 : 1;
                    continue;
                } else if (isEmpty(row)) {
                    gap.add(row);
                    continue;
                }
                gap.close(false);
                if (header != null
                        && layout.width() > 1
                        && row.text(0).equals(header.text(0))
                        && row.texts().equals(header.texts())) {
                    notes.add(
                            "repeat " + name(), place(row.line()), "took this for a row, though it repeats the header");
                }
                held.add(row);
                if (held.size() > footer) {
                    Row next = held.remove();
                    if (++given == 2) {
                        checkNotUnits(requireNonNull(last), next);
                    }
                    last = next;
                    sink.accept(cleaned(last));
                }
            }
            gap.close(true);
        }
        if (last != null && options.skipLast() == null && Margins.isTotals(last)) {
            throw Problem.BAD_FILE
                    .with(place(last.line()) + ": the last row looks like a row of totals")
                    .hint("Set --skip-last 1 to leave it out, or --skip-last 0 to load it.");
        }
    }

    private void checkNotUnits(Row first, Row second) {
        if (options.skipFirst() == null && Margins.isUnits(first, second)) {
            throw Problem.BAD_FILE
                    .with(place(first.line()) + ": the first row looks like a row of units")
                    .hint("Set --skip-first 1 to leave it out, or --skip-first 0 to load it.");
        }
    }

    /** A run of rows that have every separator and no value. That is a row of NULLs to a database, and nothing to a spreadsheet. */
    private final class Gap {
        private final Records records;
        private final Sink sink;
        private long start;
        private long rows;

        Gap(Records records, Sink sink) {
            this.records = records;
            this.sink = sink;
        }

        void add(Row row) {
            if (row.fields().size() >= layout.width() && rows++ == 0) {
                start = row.line();
            }
        }

        void close(boolean atEnd) throws SQLException {
            if (rows == 0) {
                return;
            }
            boolean exported = takesNullRows
                    && layout.dialect().separator() == ','
                    && !records.hasCarriageReturns()
                    && !(atEnd && rows > 1 && layout.width() > 1);
            boolean keep = options.emptyRows() == null ? exported : options.emptyRows() == ReadOptions.EmptyRows.KEEP;
            if (options.emptyRows() == null) {
                notes.add(
                        name() + keep,
                        place(start),
                        keep
                                ? "read an empty row as NULLs (--empty-rows skip)"
                                : "left out an empty row (--empty-rows keep)");
            }
            for (long i = 0; keep && i < rows; i++) {
                sink.accept(new Row(start + i, List.of()));
            }
            rows = 0;
        }
    }

    private Row cleaned(Row row) {
        int count = row.fields().size();
        while (count > layout.width() && row.text(count - 1).isEmpty()) {
            count--;
        }
        if (count > layout.width()
                || (count < layout.width()
                        && (isPositional()
                                || columns.subList(count, columns.size()).stream()
                                        .anyMatch(name -> !name.isEmpty())))) {
            throw Problem.BAD_FILE
                    .with(place(row.line()) + ": the row that starts with " + Field.shown(row.text(0)) + " has " + count
                            + (count == 1 ? " field" : " fields") + ", not " + layout.width())
                    .hint(
                            "If the file ends in a footer, set --skip-last. If it was cut at the wrong places, set --separator or --header-line.");
        }
        List<@Nullable Field> fields = row.fields().subList(0, count);
        fields.replaceAll(this::cleaned);
        return new Row(row.line(), fields);
    }

    private @Nullable Field cleaned(@Nullable Field field) {
        if (field == null) {
            return null;
        } else if (field.form() == Field.Form.QUOTED) {
            return new Field(unescaped(field.text()), field.form());
        }
        String text = trims ? field.stripped() : field.text();
        if (trims && layout.dialect().quoted() && text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")) {
            // DuckDB sees a quote only after one blank at most.
            return new Field(text.substring(1, text.length() - 1).replace("\"\"", "\""), Field.Form.QUOTED);
        }
        Field.Form form = layout.dialect().quoted() ? Field.Form.BARE : Field.Form.QUOTED;
        return text.isEmpty() || options.nulls().contains(text) ? null : new Field(unescaped(text), form);
    }

    private String unescaped(String text) {
        return options.escapeFormulas() ? Formulas.unescape(text) : text;
    }

    private boolean isEmpty(Row row) {
        for (Field field : row.fields()) {
            if (field != null
                    && (field.form() == Field.Form.QUOTED || !field.text().isBlank())) {
                return false;
            }
        }
        return true;
    }
}
