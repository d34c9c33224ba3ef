package org.agoradb.cli.shell;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.Statement;

/** Where the interpreter prints. */
public interface Screen {
    /** One statement's turn at the screen. */
    interface Turn extends AutoCloseable {
        /** Where to print the rows. */
        Writer show(ResultSet rows);

        @Override
        void close() throws IOException;
    }

    /** Thrown by a turn's writer when the user wants no more rows. */
    final class Dismissed extends IOException {
        private static final long serialVersionUID = 1;
    }

    /** Called before the statement runs. */
    Turn begin(Statement statement, boolean paged);

    /** Prints anything but rows. */
    void say(String message);

    /** Whether someone is there to read what each query cost. */
    boolean isWatched();

    /** Whether the user has asked that nothing more be run. */
    boolean isInterrupted();

    /** A message may quote what another user stored, which must not drive the terminal. */
    static String harmless(String message) {
        return CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t")).replaceFrom(message, '\uFFFD');
    }

    static Screen plain(Writer out, PrintWriter messages) {
        return new Screen() {
            @Override
            public Turn begin(Statement statement, boolean paged) {
                return new Turn() {
                    @Override
                    public Writer show(ResultSet rows) {
                        return out;
                    }

                    @Override
                    public void close() throws IOException {
                        out.flush();
                    }
                };
            }

            @Override
            public void say(String message) {
                messages.println(harmless(message));
                messages.flush();
            }

            @Override
            public boolean isWatched() {
                return false;
            }

            @Override
            public boolean isInterrupted() {
                return false;
            }
        };
    }
}
