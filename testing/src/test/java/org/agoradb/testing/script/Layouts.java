package org.agoradb.testing.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ways to place the tables that a script creates. None of them may change an answer. */
final class Layouts {
    private static final Pattern CREATE = Pattern.compile(
            "(?is)(\\s*CREATE TABLE (?:IF NOT EXISTS )?(\\w+)\\s*\\(\\s*(\\w+) (?:(?!\\bSELECT\\b).)*?\\))(?:\\s+(FRAGMENT BY .*?))??(\\s+AT (?:site\\d|\\(site[^)]*\\)))?\\s*");
    private static final Pattern KEY = Pattern.compile("(?i)\\b(PRIMARY KEY|UNIQUE)\\b");
    private static final Pattern COLUMN = Pattern.compile(
            "(?i)[(,]\\s*(?!CHECK|CONSTRAINT|FOREIGN)([a-z]\\w*) (?:SMALLINT|INT|BIGINT|DECIMAL|TEXT|VARCHAR|CHAR|DATE|TIMESTAMP|BOOLEAN|UUID)");
    private static final Pattern FRAGMENT_COLUMN = Pattern.compile("\\((\\w+)\\)");

    private Layouts() {}

    /** Every table in one piece, at the connected site. */
    static String whole(String sql) {
        Matcher create = CREATE.matcher(sql);
        return create.matches() ? create.group(1) : sql;
    }

    /** Every table cut by chance, and dealt to three sites by chance. */
    static UnaryOperator<String> shuffled(Script script, Random random) {
        return sql -> {
            Matcher create = CREATE.matcher(sql);
            if (!create.matches()) {
                return sql;
            }
            String written = create.group(4);
            List<String> columns = columnsToCutBy(script, create);
            List<String> sites = new ArrayList<>(List.of("site1", "site2", "site3"));
            Collections.shuffle(sites, random);
            int choice = random.nextInt(6);
            if (written != null && (choice < 2 || columns.isEmpty())) {
                return create.group(1) + " " + written + at(sites, written.contains("INTO 1") ? 1 : 2);
            } else if (choice == 2 || columns.isEmpty()) {
                return written == null ? create.group(1) + " AT " + sites.get(0) : sql;
            }
            int fragments = 2 + random.nextInt(4);
            String column = columns.get(random.nextInt(columns.size()));
            return create.group(1) + " FRAGMENT BY HASH (" + column + ") INTO " + fragments
                    + at(sites, Math.min(fragments, 3));
        };
    }

    /** A key must contain the fragment column, which cannot be dropped: so some tables leave little or no choice. */
    private static List<String> columnsToCutBy(Script script, Matcher create) {
        Pattern changed =
                Pattern.compile("(?is)\\s*(ALTER TABLE|CREATE UNIQUE INDEX .* ON) " + create.group(2) + "\\b.*");
        if (script.entries().stream()
                .anyMatch(entry -> changed.matcher(entry.sql()).matches())) {
            return List.of();
        }
        if (KEY.matcher(create.group(1)).find()) {
            return FRAGMENT_COLUMN
                    .matcher(Objects.toString(create.group(4), ""))
                    .results()
                    .limit(1)
                    .map(column -> column.group(1))
                    .toList();
        }
        return COLUMN.matcher(create.group(1))
                .results()
                .map(column -> column.group(1))
                .toList();
    }

    private static String at(List<String> sites, int count) {
        return " AT (" + String.join(", ", sites.subList(0, count)) + ")";
    }
}
