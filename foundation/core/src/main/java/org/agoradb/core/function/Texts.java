package org.agoradb.core.function;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.Words;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.jspecify.annotations.Nullable;

/** Functions of text and bytes. Positions count code points, from 1. */
final class Texts {
    /** The most characters that a function makes out of fewer. */
    private static final long LONGEST = 64L << 20;

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern PLACEHOLDER = Pattern.compile("%(?:(\\d{1,6})\\$)?(-?)(\\d{0,6})(.?)");

    private Texts() {}

    static @Nullable Object compute(ScalarFunction function, Arguments in) {
        return switch (function) {
            case APPEND ->
                in.get(0) instanceof ByteString bytes ? bytes.concat((ByteString) in.get(1)) : in.text(0) + in.text(1);
            case CONCAT_WS ->
                in.isNull(0) ? null : in.present(1).map(String.class::cast).collect(joining(in.text(0)));
            case LENGTH -> (long) length(in.get(0));
            case OCTET_LENGTH ->
                (long) (in.get(0) instanceof ByteString bytes ? bytes : ByteString.copyFromUtf8(in.text(0))).size();
            case INITCAP -> WORD.matcher(in.text(0)).replaceAll(word -> capitalised(word.group()));
            case SUBSTRING -> substring(in);
            case LPAD, RPAD ->
                padded(function == ScalarFunction.LPAD, in.text(0), Math.max(0, in.integer(1)), in.text(2));
            case REPEAT -> repeated(in.text(0), Math.max(0, in.integer(1)));
            case REVERSE -> new StringBuilder(in.text(0)).reverse().toString();
            case SPLIT_PART -> part(in.text(0), in.text(1), in.integer(2));
            case ASCII -> (long) in.text(0).codePoints().findFirst().orElse(0);
            case CHR -> character(in.integer(0));
            case TO_HEX -> Long.toHexString(in.whole(0));
            case ENCODE -> encoded((ByteString) in.get(0), in.text(1));
            case DECODE -> decoded(in.text(0), in.text(1));
            case FORMAT -> in.isNull(0) ? null : formatted(in);
            case SIMILAR_TO_REGEXP -> regularExpression(in.text(0), in.text(1));
            default -> throw new IllegalArgumentException(function + " is not evaluated in Java");
        };
    }

    private static int length(Object value) {
        return value instanceof String text ? text.codePointCount(0, text.length()) : ((ByteString) value).size();
    }

    private static String slice(String text, int from, int to) {
        return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
    }

    private static String capitalised(String word) {
        int second = word.offsetByCodePoints(0, 1);
        return Character.toString(Character.toUpperCase(word.codePointAt(0)))
                + word.substring(second).toLowerCase(Locale.ROOT);
    }

    private static Object substring(Arguments in) {
        if (in.size() > 2 && in.whole(2) < 0) {
            throw Problem.BAD_SUBSTRING.with();
        }
        int length = length(in.get(0));
        int from = (int) Math.min(Math.max(in.whole(1) - 1, 0), length);
        int to = in.size() > 2 ? (int) Math.min(Math.max(in.whole(1) - 1 + in.whole(2), from), length) : length;
        return in.get(0) instanceof ByteString bytes ? bytes.substring(from, to) : slice(in.text(0), from, to);
    }

    private static String padded(boolean onLeft, String text, int length, String fill) {
        int missing = length - length(text);
        if (missing <= 0 || fill.isEmpty()) {
            return missing < 0 ? slice(text, 0, length) : text;
        }
        String padding = slice(repeated(fill, (missing - 1) / length(fill) + 1), 0, missing);
        return onLeft ? padding + text : text + padding;
    }

    private static String repeated(String text, int times) {
        if ((long) text.length() * times > LONGEST) {
            throw Problem.PAST_LIMIT.with("the text would be longer than " + LONGEST + " characters");
        }
        return text.repeat(times);
    }

    private static String part(String text, String delimiter, int position) {
        if (position == 0) {
            throw Problem.BAD_ARGUMENT.with("field position must not be zero");
        }
        String[] parts = delimiter.isEmpty() ? new String[] {text} : text.split(Pattern.quote(delimiter), -1);
        int index = position > 0 ? position - 1 : parts.length + position;
        return index >= 0 && index < parts.length ? parts[index] : "";
    }

    private static String character(int code) {
        if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
            throw Problem.BAD_ARGUMENT.with(code + " is not the code of a character");
        }
        return Character.toString(code);
    }

    private static String encoded(ByteString bytes, String encoding) {
        return switch (encoding.toLowerCase(Locale.ROOT)) {
            case "hex" -> HexFormat.of().formatHex(bytes.toByteArray());
            case "base64" -> Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes.toByteArray());
            case "utf8", "utf-8" -> {
                if (!bytes.isValidUtf8()) {
                    throw Problem.BAD_CHARACTER.with("bytes that are not UTF-8");
                }
                yield bytes.toStringUtf8();
            }
            default -> throw unknownEncoding(encoding);
        };
    }

    private static Object decoded(String text, String encoding) {
        try {
            return switch (encoding.toLowerCase(Locale.ROOT)) {
                case "hex" -> ByteString.copyFrom(HexFormat.of().parseHex(text.replaceAll("\\s", "")));
                case "base64" -> ByteString.copyFrom(Base64.getDecoder().decode(text.replaceAll("\\s", "")));
                case "utf8", "utf-8" -> ByteString.copyFromUtf8(text);
                case "escape" -> ValueText.parse(text, SqlType.BYTEA);
                default -> throw unknownEncoding(encoding);
            };
        } catch (IllegalArgumentException e) {
            throw Problem.BAD_ARGUMENT.with("the text is not valid " + encoding);
        }
    }

    private static AgoraException unknownEncoding(String encoding) {
        return Problem.BAD_ARGUMENT.with("unrecognized encoding: \"" + encoding + "\"");
    }

    private static String formatted(Arguments in) {
        StringBuilder out = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(in.text(0));
        int position = 0;
        while (placeholder.find()) {
            String text = "%";
            if (!placeholder.group(4).equals("%")) {
                position = placeholder.group(1) == null ? position + 1 : Integer.parseInt(placeholder.group(1));
                if (position < 1 || position >= in.size()) {
                    throw Problem.BAD_ARGUMENT.with("too few arguments for format()");
                }
                text = converted(placeholder.group(4), in.isNull(position) ? null : in.text(position));
                int width = placeholder.group(3).isEmpty() ? 0 : Integer.parseInt(placeholder.group(3));
                text = padded(placeholder.group(2).isEmpty(), text, Math.max(width, length(text)), " ");
            }
            placeholder.appendReplacement(out, Matcher.quoteReplacement(text));
        }
        return placeholder.appendTail(out).toString();
    }

    private static String converted(String conversion, @Nullable String text) {
        return switch (conversion) {
            case "s" -> text == null ? "" : text;
            case "L" ->
                text == null
                        ? "NULL"
                        : (text.contains("\\") ? "E'" : "'")
                                + text.replace("'", "''").replace("\\", "\\\\") + "'";
            case "I" -> {
                if (text == null) {
                    throw Problem.BAD_ARGUMENT.with("null values cannot be formatted as an SQL identifier");
                }
                yield Words.quoted(text);
            }
            default -> throw Problem.BAD_ARGUMENT.with("unrecognized format() type specifier \"" + conversion + "\"");
        };
    }

    private static String regularExpression(String similar, String escape) {
        StringBuilder out = new StringBuilder("^(?:");
        boolean escaped = false;
        boolean inBrackets = false;
        for (int i = 0; i < similar.length(); i++) {
            char c = similar.charAt(i);
            if (escaped) {
                out.append(c < 128 ? "\\" : "").append(c);
                escaped = false;
            } else if (escape.indexOf(c) == 0) {
                escaped = true;
            } else if (inBrackets || c == '[') {
                out.append(c == '\\' ? "\\" : "").append(c);
                inBrackets = c != ']';
            } else {
                out.append(
                        switch (c) {
                            case '%' -> ".*";
                            case '_' -> ".";
                            case '.', '^', '$', '\\' -> "\\" + c;
                            default -> String.valueOf(c);
                        });
            }
        }
        return out.append(")$").toString();
    }
}
