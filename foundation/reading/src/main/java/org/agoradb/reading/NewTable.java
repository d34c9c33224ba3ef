package org.agoradb.reading;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;

/** Designs a table that holds every file's columns, in the order in which they first appear. */
public final class NewTable {
    private NewTable() {}

    public static Target design(Target missing, List<Survey> surveys) {
        Map<String, SqlType> types = new LinkedHashMap<>();
        for (Survey survey : surveys) {
            positions(survey).forEach((name, i) -> types.merge(name, survey.type(i), NewTable::holdingBoth));
        }
        if (types.isEmpty()) {
            throw Problem.BAD_FILE.with(
                    surveys.get(0).source().name() + " has no columns from which to create the table");
        }
        List<Target.Column> columns = new ArrayList<>();
        types.forEach((name, type) ->
                columns.add(new Target.Column(name, type.is(Kind.UNKNOWN) ? SqlType.TEXT : type, true, true)));
        return new Target(missing.schema(), missing.name(), columns);
    }

    /** Why a table that was designed for these files would now lose or misread something of them. Added columns do no harm. */
    public static Optional<String> misfit(Target table, List<Survey> surveys) {
        Set<Target.Column> missing = new LinkedHashSet<>(table.columns());
        for (Survey survey : surveys) {
            Map<String, Integer> positions = positions(survey);
            if (survey.source().isPositional()
                    && positions.size() > table.columns().size()) {
                return Optional.of(survey.source().name() + " has no header, and more columns than it had");
            }
            for (Target.Column column : table.columns()) {
                Integer position = positions.get(column.name());
                if (position == null) {
                    continue;
                }
                missing.remove(column);
                if (!holds(column.type(), survey.type(position))) {
                    return Optional.of(survey.placeOfType(position) + ": column " + Field.shown(column.name()) + " was "
                            + column.type() + " and is " + survey.type(position));
                }
            }
        }
        // JSON names its columns only in its rows.
        return surveys.stream()
                .filter(survey -> survey.rows() > 0)
                .findFirst()
                .flatMap(survey -> missing.stream()
                        .findFirst()
                        .map(column -> survey.source().name() + ": column " + Field.shown(column.name()) + " is gone"));
    }

    /** A file's columns, by the names that a new table gives them. */
    static Map<String, Integer> positions(Survey survey) {
        Source source = survey.source();
        List<String> names = IntStream.range(0, source.columns().size())
                .mapToObj(i -> Target.folded(Target.heading(source, i)))
                .toList();
        Multiset<String> uses = HashMultiset.create(names);
        Map<String, Integer> positions = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            String name = uses.count(names.get(i)) > 1 ? Target.heading(source, i) : names.get(i);
            if (!survey.isVoid(i) && positions.put(name, i) != null) {
                throw Problem.BAD_FILE.with(source.name() + " has two columns named " + Field.shown(name));
            }
        }
        return positions;
    }

    /** A number that is too large for its column fails when it is read. */
    private static boolean holds(SqlType column, SqlType values) {
        return (column.isExact() && values.isExact())
                ? values.scale() <= column.scale()
                : holdingBoth(column, values).equals(column);
    }

    private static SqlType holdingBoth(SqlType one, SqlType other) {
        SqlType wider = one.kind().compareTo(other.kind()) > 0 ? one : other;
        if (one.equals(other)
                || one.is(Kind.UNKNOWN)
                || other.is(Kind.UNKNOWN)
                || (one.isInteger() && other.isInteger())
                || (one.isPointInTime() && other.isPointInTime())) {
            return wider;
        } else if (one.isExact() && other.isExact()) {
            int scale = Math.max(one.scale(), other.scale());
            int whole = Math.max(one.precision() - one.scale(), other.precision() - other.scale());
            return SqlType.decimal(whole + scale, scale);
        }
        return one.isNumber() && other.isNumber() && Math.max(one.precision(), other.precision()) < SqlType.MAX_DIGITS
                ? SqlType.DOUBLE
                : SqlType.TEXT;
    }
}
