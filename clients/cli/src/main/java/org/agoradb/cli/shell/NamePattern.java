package org.agoradb.cli.shell;

import com.google.common.base.Ascii;

/**
 * A name as psql's listings take it, in terms of {@code LIKE}. Outside double quotes, letters fold to lower case, {@code *}
 * stands for any text and {@code ?} for any character.
 *
 * @param schema empty if none was named
 */
record NamePattern(String schema, String name) {
    static NamePattern of(String typed) {
        String schema = "";
        StringBuilder like = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < typed.length(); i++) {
            char c = typed.charAt(i);
            if (c == '"') {
                quoted = !quoted;
                like.append(quoted && i > 0 && typed.charAt(i - 1) == '"' ? "\"" : "");
            } else if (!quoted && c == '.') {
                schema = like.toString();
                like.setLength(0);
            } else if (!quoted && (c == '*' || c == '?')) {
                like.append(c == '*' ? '%' : '_');
            } else {
                like.append("%_\\".indexOf(c) >= 0 ? "\\" : "").append(quoted ? c : Ascii.toLowerCase(c));
            }
        }
        return new NamePattern(schema, like.isEmpty() ? "%" : like.toString());
    }
}
