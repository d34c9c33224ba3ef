package org.agoradb.cli;

import java.util.function.LongConsumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.agoradb.bench.TpchData;

/** A progress bar that is told the size of each batch of rows. */
final class Loading implements LongConsumer, AutoCloseable {
    private static final int WIDTH = 79;

    private final ProgressBar bar;

    Loading(String engine, TpchData data) {
        this("Loading TPC-H into " + engine, data.approximateRows());
    }

    Loading(String task, long rows) {
        bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setStyle(ProgressBarStyle.ASCII)
                .setInitialMax(rows)
                // The library's own consumer opens a terminal, after which Ctrl-C would skip the shutdown hooks.
                .setConsumer(new DelegatingProgressBarConsumer(line -> System.err.print("\r" + line), WIDTH))
                .setUpdateIntervalMillis(500)
                .build();
    }

    @Override
    public void accept(long rows) {
        bar.stepBy(rows);
    }

    /** Leaves the bar where it stands. */
    void abandon() {
        bar.close();
        System.err.println();
    }

    @Override
    public void close() {
        bar.maxHint(bar.getCurrent());
        abandon();
    }
}
