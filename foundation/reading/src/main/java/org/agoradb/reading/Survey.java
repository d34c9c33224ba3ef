package org.agoradb.reading;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;
import org.jspecify.annotations.Nullable;

/** What a first reading of a source has shown. It settles what the evidence allows, and asks the user the rest. */
public final class Survey {
    static final Pattern AMOUNT =
            Pattern.compile("[-(]?\\p{Sc} ?-?\\d[\\d.,]*\\)?|-?\\d[\\d.,]*\\h?([\\p{Sc}%]|\\h\\p{L}{1,3})");
    private static final Pattern DAY_NUMBER = Pattern.compile("[1-5]\\d{4}([.,]\\d+)?");
    private static final Pattern ABOUT_DAYS = Pattern.compile("(?i)date|day|born|birth|[_ ](at|on)$");

    private final Source source;
    private final Target table;
    private final ReadOptions options;
    private final Notes notes;
    private final List<Evidence> columns = new ArrayList<>();
    private final List<Optional<SqlType>> known = new ArrayList<>();
    private long rows;

    private Survey(Source source, Target table, ReadOptions options, Notes notes) {
        this.source = source;
        this.table = table;
        this.options = options;
        this.notes = notes;
    }

    /** {@code check} runs for each row, and may throw to stop it. */
    public static Survey of(Source source, Target table, ReadOptions options, Notes notes, Runnable check)
            throws IOException, SQLException {
        Survey survey = new Survey(source, table, options, notes);
        OptionalLong declared = table.exists() ? OptionalLong.empty() : source.declaredRows();
        if (declared.isPresent()) {
            survey.rows = declared.getAsLong();
        } else {
            source.scan(row -> {
                check.run();
                survey.add(row);
            });
        }
        // From here on it does not change, so that threads can share it.
        IntStream.range(0, source.columns().size()).forEach(survey::evidence);
        return survey;
    }

    private void add(Row row) {
        rows++;
        for (int i = 0; i < row.fields().size(); i++) {
            Field field = row.fields().get(i);
            if (field != null) {
                evidence(i).add(field, row.line(), known.get(i).orElse(null));
            }
        }
    }

    public Source source() {
        return source;
    }

    public long rows() {
        return rows;
    }

    /** Whether a column has neither a name nor a value, as when each line ends in a separator. */
    boolean isVoid(int column) {
        return !source.isPositional() && source.columns().get(column).isEmpty() && evidence(column).first == null;
    }

    /** The type for a column of a new table. */
    SqlType type(int column) {
        Optional<SqlType> declared = source.declaredType(column);
        if (declared.isPresent()) {
            return declared.get();
        }
        DecimalMark mark = mark(column);
        SqlType type = evidence(column).type(mark);
        Optional<Evidence.Witness> odd = evidence(column).spoiler(mark);
        Evidence.Witness first = evidence(column).first;
        if (odd.isPresent()) {
            note(column, odd.get(), "makes the column " + type + " (--null, if it stands for no value)");
        } else if (first != null
                && type.isText()
                && AMOUNT.matcher(first.text()).matches()) {
            note(column, first, "is kept as text, since a number cannot hold its unit");
        } else if (first != null
                && type.isExact()
                && DAY_NUMBER.matcher(first.text()).matches()
                && ABOUT_DAYS.matcher(source.columns().get(column)).find()) {
            note(
                    column,
                    first,
                    "is kept as a number; if it is a spreadsheet's day, format the cells as dates and save again");
        }
        return type;
    }

    /** Where the column gets a type that most of its values do not need, or else the file's name. */
    String placeOfType(int column) {
        return evidence(column)
                .spoiler(mark(column))
                .map(odd -> source.place(odd.line()))
                .orElse(source.name());
    }

    Conversion conversion(int column, Target.Column into) {
        Evidence.Witness padded = evidence(column).padded;
        if (padded != null && into.type().isText() && !into.type().is(Kind.CHAR)) {
            notes.add(
                    "padded " + source.name(),
                    source.place(padded.line(), column),
                    "kept the blanks around " + Field.shown(padded.text()) + " (--trim)");
        }
        Evidence.Witness likeNull = evidence(column).likeNull;
        if (likeNull != null && into.type().isText()) {
            note(column, likeNull, "is kept as text (--null, if it stands for no value)");
        }
        return new Conversion(
                into,
                into.type().isNumber() ? mark(column) : DecimalMark.POINT,
                into.type().isPointInTime() ? order(column) : DateOrder.YMD,
                options.round());
    }

    private DecimalMark mark(int column) {
        Evidence evidence = evidence(column);
        if (options.decimal() != null || !holdsNumbers(column)) {
            return Objects.requireNonNullElse(options.decimal(), DecimalMark.POINT);
        }
        Evidence.Witness notPoint = misfit(column, DecimalMark.POINT);
        Evidence.Witness notComma = misfit(column, DecimalMark.COMMA);
        boolean commaIsUsual = source.usualMarks().contains(DecimalMark.COMMA);
        if (notPoint != null && notComma == null) {
            // In a column of no known type, 1,2 may as well be a list.
            if (!commaIsUsual && known.get(column).isEmpty()) {
                throw askForMark(column, notPoint, "may have a decimal comma");
            }
            notes.add(
                    "comma " + source.name(),
                    source.place(notPoint.line(), column),
                    "read " + Field.shown(notPoint.text()) + " with a decimal comma (--decimal)");
            return DecimalMark.COMMA;
        } else if (notComma != null || evidence.twoWayNumber == null) {
            return DecimalMark.POINT;
        }
        boolean points = anyColumn(other -> holdsNumbers(other) && misfit(other, DecimalMark.COMMA) != null);
        boolean commas = anyColumn(other -> holdsNumbers(other) && misfit(other, DecimalMark.POINT) != null);
        if (!commas
                && (points || (!commaIsUsual && !evidence.twoWayNumber.text().contains(",")))) {
            return DecimalMark.POINT;
        } else if (commas && !points && commaIsUsual) {
            return DecimalMark.COMMA;
        }
        throw askForMark(column, evidence.twoWayNumber, "has either a fraction or thousands");
    }

    private DateOrder order(int column) {
        Evidence evidence = evidence(column);
        if (options.dateOrder() != null) {
            return options.dateOrder();
        } else if (evidence.shortYear != null) {
            throw ambiguous(column, evidence.shortYear, "does not show which figures are the year")
                    .hint("Set --date-order dmy, mdy or ymd. Such years are read as 1970 to 2069.");
        }
        Evidence.Witness monthFirst = evidence.misdated.get(DateOrder.DMY);
        Evidence.Witness dayFirst = evidence.misdated.get(DateOrder.MDY);
        if (monthFirst != null || dayFirst != null || evidence.twoWayDate == null) {
            // If it has both orders, the first stands, and the other fails on its line.
            return dayFirst == null || (monthFirst != null && monthFirst.line() < dayFirst.line())
                    ? DateOrder.MDY
                    : DateOrder.DMY;
        }
        boolean months =
                anyColumn(other -> holdsDates(other) && evidence(other).misdated.containsKey(DateOrder.DMY));
        boolean days =
                anyColumn(other -> holdsDates(other) && evidence(other).misdated.containsKey(DateOrder.MDY));
        if (months == days) {
            throw ambiguous(column, evidence.twoWayDate, "may have its day or its month first")
                    .hint("Set --date-order dmy or --date-order mdy.");
        }
        return days ? DateOrder.DMY : DateOrder.MDY;
    }

    private boolean holdsNumbers(int column) {
        return evidence(column).mayBeNumbers()
                || known.get(column).filter(SqlType::isNumber).isPresent();
    }

    private boolean holdsDates(int column) {
        return evidence(column).mayBeDates()
                || known.get(column).filter(SqlType::isPointInTime).isPresent();
    }

    private boolean anyColumn(IntPredicate test) {
        return IntStream.range(0, source.columns().size()).anyMatch(test);
    }

    private Evidence.@Nullable Witness misfit(int column, DecimalMark mark) {
        return requireNonNull(evidence(column).numbers.get(mark)).misfit;
    }

    /** JSON names its columns as it goes, so they are added when first met. */
    private Evidence evidence(int column) {
        for (int i = columns.size(); i <= column; i++) {
            columns.add(new Evidence());
            known.add(
                    table.exists()
                            ? Optional.of(table.columnFor(source, i)
                                    .map(Target.Column::type)
                                    .orElse(SqlType.TEXT))
                            : source.declaredType(i));
        }
        return columns.get(column);
    }

    private void note(int column, Evidence.Witness value, String decision) {
        notes.add(source.place(value.line(), column), Field.shown(value.text()) + " " + decision);
    }

    private AgoraException askForMark(int column, Evidence.Witness number, String doubt) {
        return ambiguous(column, number, doubt).hint("Set --decimal comma or --decimal point.");
    }

    private AgoraException ambiguous(int column, Evidence.Witness value, String doubt) {
        return Problem.BAD_FILE.with(
                source.place(value.line(), column) + ": " + Field.shown(value.text()) + " " + doubt);
    }
}
