package org.agoradb.cli.shell;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** A terminal, which shows a statement's progress until its first output, pages that output, and hears Ctrl-C. */
final class TerminalScreen implements Screen, AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration LONG_ENOUGH_TO_SHOW = Duration.ofMillis(700);

    private final Terminal terminal;
    private final String pager;
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("shell-progress")
                    .setDaemon(true)
                    .build());
    private volatile boolean interrupted;

    /** @param pager a command, or empty for none */
    TerminalScreen(Terminal terminal, String pager) {
        this.terminal = terminal;
        this.pager = pager;
        terminal.handle(Terminal.Signal.INT, signal -> interrupted = true);
    }

    /** A Ctrl-C from here on is meant for new input. */
    void resume() {
        interrupted = false;
    }

    @Override
    public Turn begin(Statement statement, boolean paged) {
        return new WatchedTurn(statement, paged && !pager.isBlank() && hasSize() ? new Pages(terminal, pager) : null);
    }

    @Override
    public void say(String message) {
        terminal.writer().println(Screen.harmless(message));
        terminal.flush();
    }

    @Override
    public boolean isWatched() {
        return true;
    }

    @Override
    public boolean isInterrupted() {
        return interrupted;
    }

    @Override
    public void close() {
        ticker.shutdownNow();
    }

    private boolean hasSize() {
        return !terminal.getType().startsWith(Terminal.TYPE_DUMB) && terminal.getRows() > 0;
    }

    private final class WatchedTurn extends Writer implements Turn {
        private final Statement statement;
        private final @Nullable Pages pages;
        private final Writer buffer = new BufferedWriter(this);
        private final Stopwatch clock = Stopwatch.createStarted();
        private final ScheduledFuture<?> ticks;
        private volatile @Nullable ResultSet rows;
        private boolean quiet;
        private int drawn;

        WatchedTurn(Statement statement, @Nullable Pages pages) {
            this.statement = statement;
            this.pages = pages;
            ticks = ticker.scheduleWithFixedDelay(this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        public Writer show(ResultSet shown) {
            rows = shown;
            return buffer;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            endProgress();
            if (interrupted) {
                throw new Dismissed();
            }
            (pages == null ? terminal.writer() : pages).write(Screen.harmless(String.valueOf(text, offset, length)));
        }

        @Override
        public void flush() {
            terminal.flush();
        }

        @Override
        public void close() throws IOException {
            try (pages) {
                endProgress();
                buffer.flush();
            } finally {
                ticks.cancel(false);
                if (interrupted) {
                    // After the echoed ^C, or half a row.
                    terminal.writer().println();
                }
            }
        }

        /** Cancelling at every tick also stops a statement that had not yet started at the first. */
        private void tick() {
            try {
                if (interrupted) {
                    statement.cancel();
                }
                ResultSet arriving = rows;
                if (clock.elapsed().compareTo(LONG_ENOUGH_TO_SHOW) > 0 && hasSize()) {
                    int count = arriving == null ? 0 : arriving.getRow();
                    draw(String.format(
                            Locale.ROOT,
                            "%.1f s, %s%s",
                            clock.elapsed().toMillis() / 1e3,
                            count == 0 ? "no rows yet" : TextTable.rows(count),
                            interrupted ? ", cancelling" : " (Ctrl-C cancels)"));
                }
            } catch (SQLException e) {
                // The statement has just ended.
            }
        }

        private synchronized void draw(String progress) {
            if (!quiet) {
                drawn = Math.max(drawn, progress.length());
                terminal.writer().print("\r" + Strings.padEnd(progress, drawn, ' '));
                terminal.flush();
            }
        }

        private synchronized void endProgress() {
            if (!quiet && drawn > 0) {
                // The terminal may have echoed ^C after it.
                terminal.writer().print("\r" + " ".repeat(drawn + 2) + "\r");
                terminal.flush();
            }
            quiet = true;
        }
    }
}
