package org.agoradb.reading;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.error.Spelling;
import org.agoradb.core.id.Words;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Which of a source's columns go into which of the table's, and how. */
public final class Mapping {
    private static final int NOWHERE = Integer.MAX_VALUE;

    private final Source source;
    private final Target table;
    private final List<Integer> positions = new ArrayList<>();
    private final List<Conversion> conversions = new ArrayList<>();

    private Mapping(Source source, Target table) {
        this.source = source;
        this.table = table;
    }

    /** For all the file's columns, each into the one that it names. */
    public Mapping(Survey survey, Target table, boolean ignoresExtra, Notes notes) {
        this(survey.source(), table);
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
        checkExtra(extra, absent, ignoresExtra);
        if (survey.rows() > 0) {
            checkAbsent(absent, notes);
        }
    }

    /** For just these columns, in order, of a table that was designed for the file. One that the file lacks is NULL. */
    public static Mapping of(Survey survey, Target part) {
        Mapping mapping = new Mapping(survey.source(), part);
        Map<String, Integer> known = NewTable.positions(survey);
        for (Target.Column column : part.columns()) {
            Integer position = known.get(column.name());
            mapping.positions.add(position == null ? NOWHERE : position);
            mapping.conversions.add(
                    position == null
                            ? new Conversion(column, DecimalMark.POINT, DateOrder.YMD, false)
                            : survey.conversion(position, column));
        }
        return mapping;
    }

    /** The source's columns that it uses, and their types in the table. */
    public Map<Integer, SqlType> wanted() {
        return IntStream.range(0, positions.size())
                .filter(i -> positions.get(i) != NOWHERE)
                .boxed()
                .collect(toMap(positions::get, i -> conversions.get(i).column().type(), (one, same) -> one));
    }

    public Source source() {
        return source;
    }

    public List<String> columns() {
        return conversions.stream()
                .map(conversion -> conversion.column().name())
                .toList();
    }

    public String insert() {
        return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)"
                .formatted(
                        table.quotedName(),
                        columns().stream().map(Words::quoted).collect(joining(", ")),
                        String.join(", ", Collections.nCopies(conversions.size(), "?")));
    }

    public List<@Nullable Object> values(Row row) {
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

    private void checkExtra(List<String> extra, Set<Target.Column> absent, boolean ignoresExtra) {
        if (extra.isEmpty()) {
            return;
        } else if (conversions.isEmpty()) {
            throw Problem.BAD_FILE
                    .with(source.name() + " names no column of " + table.quotedName() + ": its first is "
                            + Field.shown(extra.get(0)))
                    .hint("If it has no header, set --no-header.");
        } else if (!ignoresExtra) {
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
