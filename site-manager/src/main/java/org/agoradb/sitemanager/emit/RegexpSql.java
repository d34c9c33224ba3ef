package org.agoradb.sitemanager.emit;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.plan.Expression.Call;

/** Writes regular expressions for RE2, which DuckDB uses and which takes time in proportion to the text. */
final class RegexpSql {
    private static final String WORD = "\\pL\\p{Nd}_";
    private static final Pattern MEMBER = Pattern.compile("\\\\.|\\[:\\w+:]");
    private static final Pattern PART = Pattern.compile("\\\\.|\\[\\^?]?(?:" + MEMBER + "|[^]])*+]");

    private RegexpSql() {}

    /** The call's last operand is a constant that holds PostgreSQL's flags. */
    static String of(Call call, List<String> in) {
        String flags = ExpressionSql.text(call.operand(in.size() - 1)).orElse("");
        boolean byLine = flags.contains("n") || flags.contains("m");
        String options = (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "i" : "") + (byLine ? "m" : "s");
        String pattern = ExpressionSql.text(call.operand(1))
                .map(text -> DuckSql.quoted("(?" + options + ")" + translated(text)))
                .orElse("'(?" + options + ")' || " + in.get(1));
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

    /** RE2's own classes of letters know only ASCII, and it spells boundaries otherwise. */
    private static String translated(String pattern) {
        return PART.matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "\\y", "\\m", "\\M" -> "\\b";
                            case "\\Y" -> "\\B";
                            case "\\Z" -> "\\z";
                            case "\\w" -> "[" + WORD + "]";
                            case "\\W" -> "[^" + WORD + "]";
                            default -> part.group().startsWith("[") ? bracketed(part.group()) : part.group();
                        }));
    }

    private static String bracketed(String members) {
        return MEMBER.matcher(members)
                .replaceAll(member -> Matcher.quoteReplacement(
                        switch (member.group()) {
                            case "\\w", "[:word:]" -> WORD;
                            case "[:alpha:]" -> "\\pL";
                            case "[:alnum:]" -> "\\pL\\p{Nd}";
                            case "[:upper:]" -> "\\p{Lu}";
                            case "[:lower:]" -> "\\p{Ll}";
                            default -> member.group();
                        }));
    }
}
