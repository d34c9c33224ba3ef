package org.agoradb.core.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's regular expressions in the spelling of RE2, which takes time in proportion to the text. */
public final class Regexps {
    private static final String WORD = "\\pL\\p{Nd}_";
    private static final Pattern MEMBER = Pattern.compile("\\\\.|\\[:\\w+:]");
    private static final Pattern PART = Pattern.compile("\\\\.|\\[\\^?]?(?:" + MEMBER + "|[^]])*+]");

    private Regexps() {}

    /** What goes before a pattern to give it these flags. */
    public static String options(String flags) {
        boolean byLine = flags.contains("n") || flags.contains("m");
        return "(?" + (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "i" : "") + (byLine ? "m" : "s") + ")";
    }

    /** RE2's own classes of letters know only ASCII, and it spells boundaries otherwise. */
    public static String translated(String pattern) {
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
