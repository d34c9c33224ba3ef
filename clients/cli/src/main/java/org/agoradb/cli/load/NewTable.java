package org.agoradb.cli.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.SqlType.Kind;

/** Designs a table that holds every file's columns, in the order in which they first appear. */
final class NewTable {
    private NewTable() {}

    static Target design(Target missing, List<Survey> surveys) {
        Map<String, SqlType> types = new LinkedHashMap<>();
        for (Survey survey : surveys) {
            List<String> headings = IntStream.range(0, survey.source().columns().size())
                    .mapToObj(i -> Target.heading(survey.source(), i))
                    .toList();
            List<String> names = headings.stream().map(Target::folded).toList();
            for (int i = 0; i < names.size(); i++) {
                if (!survey.isVoid(i)) {
                    boolean clashes = Collections.frequency(names, names.get(i)) > 1;
                    types.merge(clashes ? headings.get(i) : names.get(i), survey.type(i), NewTable::holdingBoth);
                }
            }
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
