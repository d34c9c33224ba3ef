package org.agoradb.reading;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises the rows that people put above and below a table's data. */
final class Margins {
    private static final Pattern TOTAL =
            Pattern.compile("(?iu)((grand )?totals?|sum|summe|gesamt|totale|totaal|total général) ?:?");
    private static final Pattern UNIT = Pattern.compile(
            "(?![SML]$)(?iu)(?:[-%\\p{Sc}]|\\[\\D.{0,15}]|\\(\\D.{0,15}\\)|°[cf]|usd|eur|gbp|jpy|cny|chf|pcs|min"
                    + "|[kmcµ]?([gmslvwjh]|wh|hz|pa)[23²³]?(/[sh])?|[kmgt]b)");

    private static final Pattern DATE_FORM = Pattern.compile("(?i)[ymdh]{2,4}([-/.: ][ymdhs]{2,4})+");

    private Margins() {}

    /** It has nothing but units, and they stand over numbers. */
    static boolean isUnits(Row row, Row below) {
        List<Integer> filled = IntStream.range(0, row.fields().size())
                .filter(column -> !row.text(column).isEmpty()
                        && !DATE_FORM.matcher(row.text(column)).matches())
                .boxed()
                .toList();
        return row.fields().size() > 1
                && filled.stream().anyMatch(column -> isNumber(below.text(column)))
                && filled.stream()
                        .allMatch(column -> UNIT.matcher(row.text(column)).matches()
                                && (below.text(column).isEmpty() || isNumber(below.text(column))));
    }

    static boolean isTotals(Row row) {
        List<String> values =
                row.texts().stream().filter(text -> !text.isEmpty()).toList();
        return values.size() > 1
                && TOTAL.matcher(values.get(0)).matches()
                && values.stream()
                        .skip(1)
                        .allMatch(value -> Survey.AMOUNT.matcher(value).matches() || isNumber(value));
    }

    private static boolean isNumber(String text) {
        return !text.isEmpty() && Arrays.stream(DecimalMark.values()).anyMatch(mark -> mark.read(text) != null);
    }
}
