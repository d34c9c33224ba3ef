package org.agoradb.cli;

import java.util.function.LongConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.agoradb.bench.TpchData;

/** A progress bar that is told the size of each batch of rows. */
final class Loading implements LongConsumer, AutoCloseable {
    private final ProgressBar bar;

    Loading(String engine, TpchData data) {
        this("Loading TPC-H into " + engine, data.approximateRows());
    }

    Loading(String task, long rows) {
        bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setStyle(ProgressBarStyle.ASCII)
                .setInitialMax(rows)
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
    }

    @Override
    public void close() {
        bar.maxHint(bar.getCurrent());
        bar.close();
    }
}
