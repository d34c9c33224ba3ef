package org.agoradb.sitemanager.emit;

import java.util.List;
import org.agoradb.core.function.Regexps;
import org.agoradb.core.plan.Expression.Call;

/** Writes regular expressions for RE2, which DuckDB uses and which takes time in proportion to the text. */
final class RegexpSql {
    private RegexpSql() {}

    /** The call's last operand is a constant that holds PostgreSQL's flags. */
    static String of(Call call, List<String> in) {
        String flags = ExpressionSql.text(call.operand(in.size() - 1)).orElse("");
        String options = Regexps.options(flags);
        String pattern = ExpressionSql.text(call.operand(1))
                .map(text -> DuckSql.quoted(options + Regexps.translated(text)))
                .orElse("'" + options + "' || " + in.get(1));
        String both = in.get(0) + ", " + pattern;
        return switch (call.function()) {
            case REGEXP_LIKE -> "regexp_matches(" + both + ")";
            case REGEXP_COUNT -> "len(regexp_extract_all(" + both + "))";
            case REGEXP_SUBSTR -> "regexp_extract_all(" + both + ", " + in.get(2) + ")[1]";
            default ->
                "regexp_replace(" + both + ", replace(" + in.get(2) + ", '\\&', '\\0')"
                        + (flags.contains("g") ? ", 'g')" : ")");
        };
    }
}
