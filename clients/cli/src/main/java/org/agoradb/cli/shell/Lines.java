package org.agoradb.cli.shell;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.command.Script;
import org.agoradb.core.error.AgoraException;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor whether Enter ends the input, and which word the cursor is in. */
final class Lines implements Parser {
    /** Words that people try first, which need no semicolon. */
    private static final Map<String, String> HABITS = Map.of("quit", "\\q", "exit", "\\q", "help", "\\?");

    /** Perhaps qualified, and perhaps with its last quote still open. */
    private static final Pattern WORD = Pattern.compile("(?:[\\p{L}\\p{N}_$.\\\\]++|\"[^\"\\n]*+\"?)++");

    private record Word(String line, int cursor, String word, int wordCursor) implements CompletingParsedLine {
        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return wordCursor;
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }

    static String meaning(String input) {
        return HABITS.getOrDefault(Ascii.toLowerCase(input.strip()).replaceFirst(";$", ""), input);
    }

    static List<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).toList();
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isComplete(meaning(line))) {
            throw new EOFError(-1, -1, "no semicolon yet");
        }
        for (Matcher word = WORD.matcher(line); word.find() && word.start() < cursor; ) {
            if (word.end() >= cursor) {
                return new Word(line, cursor, line.substring(word.start(), cursor), cursor - word.start());
            }
        }
        return new Word(line, cursor, "", 0);
    }

    @Override
    public boolean isEscapeChar(char c) {
        return false;
    }

    /** It is, if a command on the next line would stand by itself. */
    private static boolean isComplete(String input) {
        Script script = new Script(new StringReader(input + "\n\\"));
        String last = "";
        try {
            for (Optional<Script.Entry> entry = script.next(); entry.isPresent(); entry = script.next()) {
                last = entry.get().sql();
            }
        } catch (AgoraException commentIsOpen) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return last.equals("\\");
    }
}
