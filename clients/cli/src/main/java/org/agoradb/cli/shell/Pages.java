package org.agoradb.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** Holds output back until it has ended, and then prints it, or until it outgrows the screen, and then starts a pager. */
final class Pages extends Writer {
    private final Terminal terminal;
    private final String command;
    private final StringBuilder held = new StringBuilder();
    private int lines;
    private int lineStart;
    private @Nullable Process pager;
    private @Nullable Writer pipe;

    /** @param command for {@code sh} */
    Pages(Terminal terminal, String command) {
        this.terminal = terminal;
        this.command = command;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        if (pipe != null) {
            feed(pipe, String.valueOf(text, offset, length));
            return;
        }
        held.append(text, offset, length);
        if (overflows()) {
            terminal.flush();
            pager = new ProcessBuilder("sh", "-c", command)
                    .redirectOutput(Redirect.INHERIT)
                    .redirectError(Redirect.INHERIT)
                    .start();
            pipe = new OutputStreamWriter(pager.getOutputStream(), UTF_8);
            feed(pipe, held.toString());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        if (pager == null || pipe == null) {
            terminal.writer().append(held).flush();
            return;
        }
        try {
            pipe.close();
        } catch (IOException e) {
            // The pager has quit, and wants no more.
        }
        pager.onExit().join();
    }

    private boolean overflows() {
        for (int end = held.indexOf("\n", lineStart); end >= 0; end = held.indexOf("\n", lineStart)) {
            // Room is left for the cost and the prompt.
            if (++lines > terminal.getRows() - 2
                    || TextTable.width(held.substring(lineStart, end)) > terminal.getColumns()) {
                return true;
            }
            lineStart = end + 1;
        }
        return held.length() - lineStart > terminal.getRows() * terminal.getColumns();
    }

    private static void feed(Writer pipe, String text) throws Screen.Dismissed {
        try {
            pipe.write(text);
        } catch (IOException e) {
            throw new Screen.Dismissed();
        }
    }
}
