package org.agoradb.core.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.ValueText;

/** Writes and reads numbers by a picture such as {@code FM9,990.00}. */
final class NumberPicture {
    private static final Pattern PART =
            Pattern.compile("\"[^\"]*\"?|FM|MI|PL|SG|PR|TH|RN|EEEE|.", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private final List<String> parts;
    private final List<String> codes;
    private final boolean compact;
    private final int point;

    private NumberPicture(String picture) {
        parts = PART.matcher(picture).results().map(MatchResult::group).toList();
        codes = parts.stream()
                .map(part -> part.toUpperCase(Locale.ROOT))
                .map(code -> code.equals("D") ? "." : code.equals("G") ? "," : code)
                .toList();
        compact = codes.contains("FM");
        point = codes.contains(".") ? codes.indexOf(".") : codes.size();
        for (String code : List.of("RN", "EEEE", "V")) {
            if (codes.contains(code)) {
                throw Problem.NOT_SUPPORTED.with("the number pattern " + code);
            }
        }
    }

    static String format(Number value, String picture) {
        if (!Double.isFinite(value.doubleValue())) {
            return ValueText.format(value);
        }
        return new NumberPicture(picture).write(new BigDecimal(value.toString()));
    }

    /** Reads as many characters as the picture has places for, and keeps their digits, point and sign. */
    static BigDecimal parse(String text, String picture) {
        NumberPicture parsed = new NumberPicture(picture);
        String digits = text.replaceAll(parsed.codes.contains(".") ? "[^0-9.]" : "\\..*|[^0-9]", "");
        if (!digits.matches("\\d{1,99}\\.?\\d{0,99}|\\.\\d{1,99}")) {
            throw Problem.BAD_TEXT.with("numeric", text);
        }
        BigDecimal number =
                new BigDecimal(digits).setScale(parsed.places(parsed.point, parsed.codes.size()), RoundingMode.DOWN);
        return text.contains("-") || text.contains("<") ? number.negate() : number;
    }

    private static boolean isDigit(String code) {
        return code.equals("9") || code.equals("0");
    }

    private int places(int from, int to) {
        return (int)
                codes.subList(from, to).stream().filter(NumberPicture::isDigit).count();
    }

    /** One character for each digit of the picture; a blank where it stays empty. */
    private String digits(BigDecimal magnitude) {
        int whole = places(0, point);
        String all = magnitude.unscaledValue().toString();
        int size = whole + magnitude.scale();
        if (magnitude.signum() != 0 && all.length() > size) {
            return "#".repeat(size);
        }
        char[] digits = ("0".repeat(size) + all).substring(all.length()).toCharArray();
        List<String> marks = codes.stream().filter(NumberPicture::isDigit).toList();
        int last = size - 1;
        for (;
                compact
                        && last >= whole
                        && digits[last] == '0'
                        && marks.get(last).equals("9");
                last--) {
            digits[last] = ' ';
        }
        for (int i = 0;
                i < whole && i < last && digits[i] == '0' && marks.get(i).equals("9");
                i++) {
            digits[i] = ' ';
        }
        return new String(digits);
    }

    private String write(BigDecimal value) {
        BigDecimal rounded = value.setScale(places(point, codes.size()), RoundingMode.HALF_UP);
        boolean negative = rounded.signum() < 0;
        String digits = digits(rounded.abs());
        String blank = compact ? "" : " ";
        boolean signTrails = codes.indexOf("S") > Math.max(codes.indexOf("9"), codes.indexOf("0"));
        String sign;
        if (signTrails || codes.contains("MI") || codes.contains("SG")) {
            sign = "";
        } else if (negative) {
            sign = codes.contains("PR") ? "<" : "-";
        } else {
            sign = codes.contains("S") ? "+" : blank;
        }
        StringBuilder out = new StringBuilder();
        boolean begun = false;
        int next = 0;
        for (int i = 0; i < codes.size(); i++) {
            String code = codes.get(i);
            char digit = isDigit(code) ? digits.charAt(next++) : ' ';
            if (!begun && (digit != ' ' || code.equals("."))) {
                out.append(sign);
                begun = true;
            }
            out.append(
                    switch (code) {
                        case "9", "0" -> digit == ' ' ? blank : String.valueOf(digit);
                        case "." -> ".";
                        case "," -> begun ? "," : blank;
                        case "FM" -> "";
                        case "L" -> " ";
                        case "S" -> signTrails ? (negative ? "-" : "+") : "";
                        case "SG" -> negative ? "-" : "+";
                        case "MI" -> negative ? "-" : blank;
                        case "PL" -> negative ? blank : "+";
                        case "PR" -> negative ? ">" : blank;
                        case "TH" -> suffix(rounded, parts.get(i));
                        default -> parts.get(i).replace("\"", "");
                    });
        }
        return out.toString();
    }

    private String suffix(BigDecimal value, String code) {
        String suffix = value.signum() < 0 || point < codes.size() ? "" : TimePicture.ordinalSuffix(value.longValue());
        return code.equals("TH") ? suffix : suffix.toLowerCase(Locale.ROOT);
    }
}
