package org.agoradb.cli.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;

/** Passes on each line as soon as it ends, for a result whose next row may be long in coming. */
final class LiveWriter extends Writer {
    private static final Pattern ENDLESS =
            Pattern.compile("(?is)\\bselect(?:\\s+|--[^\\n]*|/\\*.*?\\*/)++stream\\b(?!\\s*(?:[,.)]|from\\b|as\\b))");

    private final Writer out;
    private final Runnable afterLine;

    LiveWriter(Writer out, Runnable afterLine) {
        this.out = out;
        this.afterLine = afterLine;
    }

    static boolean suits(String sql) {
        return ENDLESS.matcher(sql).find();
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        out.write(text, offset, length);
        if (length > 0 && text[offset + length - 1] == '\n') {
            out.flush();
            afterLine.run();
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
