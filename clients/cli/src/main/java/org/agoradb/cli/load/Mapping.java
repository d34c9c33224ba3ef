package org.agoradb.cli.load;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.Words;
import org.jspecify.annotations.Nullable;

/** Which of a source's columns go into which of the table's, and how. */
final class Mapping {
    private final Source source;
    private final Target table;
    private final List<Integer> positions = new ArrayList<>();
    private final List<Conversion> conversions = new ArrayList<>();

    Mapping(Survey survey, Target table, LoadOptions options, Notes notes) {
        this.source = survey.source();
        this.table = table;
        List<String> extra = new ArrayList<>();
        Set<Target.Column> absent = new LinkedHashSet<>(table.columns());
        for (int i = 0; i < source.columns().size(); i++) {
            Optional<Target.Column> column = table.columnFor(source, i);
            if (survey.isVoid(i)) {
                continue;
            }
            if (column.isEmpty()) {
                extra.add(Target.heading(source, i));
            } else if (!absent.remove(column.get())) {
                throw Problem.BAD_FILE.with(source.name() + " has two columns named "
                        + Field.shown(column.get().name()));
            } else {
                positions.add(i);
                conversions.add(survey.conversion(i, column.get()));
            }
        }
        checkExtra(extra, absent, options);
        if (survey.rows() > 0) {
            checkAbsent(absent, notes);
        }
    }

    Source source() {
        return source;
    }

    List<String> columns() {
        return conversions.stream()
                .map(conversion -> conversion.column().name())
                .toList();
    }

    String insert() {
        return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)"
                .formatted(
                        table.quotedName(),
                        columns().stream().map(Words::quoted).collect(joining(", ")),
                        String.join(", ", Collections.nCopies(conversions.size(), "?")));
    }

    List<@Nullable Object> values(Row row) {
        List<@Nullable Object> values = new ArrayList<>(conversions.size());
        for (int i = 0; i < conversions.size(); i++) {
            int position = positions.get(i);
            try {
                values.add(conversions.get(i).value(row.field(position)));
            } catch (AgoraException e) {
                String text = row.text(position);
                String advice = conversions.get(i).advice(text);
                boolean quotesIt =
                        e.is(Problem.BAD_TEXT) || e.is(Problem.BAD_DATETIME) || e.is(Problem.DATETIME_OUT_OF_RANGE);
                String reason = quotesIt
                        ? "it is not of type " + conversions.get(i).column().type()
                        : e.getMessage();
                String message = source.place(row.line(), position) + ": "
                        + (text.isEmpty() ? "" : "cannot load " + Field.shown(text) + ": ") + reason;
                throw new AgoraException(e.sqlState(), message, advice.isEmpty() ? e.hint() : advice, 0, 0);
            }
        }
        return values;
    }

    private void checkExtra(List<String> extra, Set<Target.Column> absent, LoadOptions options) {
        if (extra.isEmpty()) {
            return;
        } else if (conversions.isEmpty()) {
            throw Problem.BAD_FILE
                    .with(source.name() + " names no column of " + table.quotedName() + ": its first is "
                            + Field.shown(extra.get(0)))
                    .hint("If it has no header, set --no-header.");
        } else if (!options.ignoreExtraColumns) {
            String suggestion = Spelling.suggestion(
                    extra.get(0), absent.stream().map(Target.Column::name).toList());
            throw Problem.BAD_FILE
                    .with(source.name() + " has a column " + Field.shown(extra.get(0)) + ", which " + table.quotedName()
                            + " lacks")
                    .hint((suggestion + " Set --ignore-extra-columns to leave it out.").strip());
        }
    }

    private void checkAbsent(Set<Target.Column> absent, Notes notes) {
        for (Target.Column column : absent) {
            if (!column.optional() || conversions.isEmpty()) {
                throw Problem.BAD_FILE.with(source.name() + " lacks the column " + Field.shown(column.name())
                        + ", which " + table.quotedName() + " needs");
            }
        }
        if (!absent.isEmpty()) {
            notes.add(
                    source.name(),
                    "it lacks "
                            + absent.stream()
                                    .map(column -> Field.shown(column.name()))
                                    .collect(joining(", ")) + ", so NULL or the default goes there");
        }
    }
}
