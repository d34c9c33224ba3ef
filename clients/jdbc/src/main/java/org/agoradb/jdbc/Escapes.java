package org.agoradb.jdbc;

import com.google.common.base.Ascii;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out JDBC's escapes in braces, which SQL itself never uses outside quotes and comments. */
final class Escapes {
    private static final Pattern TOKEN = Pattern.compile(
            "(?si)(?<![\\w$])E'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|--[^\\r\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/|\\{\\s*+(\\w++)|(})");
    private static final Map<String, String> OPENINGS = Map.of(
            "d",
            " DATE ",
            "t",
            " TIME ",
            "ts",
            " TIMESTAMP ",
            "escape",
            " ESCAPE ",
            "limit",
            " LIMIT ",
            "fn",
            " ",
            "oj",
            " ");

    private Escapes() {}

    static String expanded(String sql) {
        if (sql.indexOf('{') < 0) {
            return sql;
        }
        int[] open = {0};
        return TOKEN.matcher(sql).replaceAll(token -> {
            String opening = token.group(1) == null ? null : OPENINGS.get(Ascii.toLowerCase(token.group(1)));
            if (opening != null) {
                open[0]++;
                return opening;
            } else if (token.group(2) != null && open[0] > 0) {
                open[0]--;
                return " ";
            }
            return Matcher.quoteReplacement(token.group());
        });
    }
}
