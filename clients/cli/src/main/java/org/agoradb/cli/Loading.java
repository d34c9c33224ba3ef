package org.agoradb.cli;

import java.util.function.LongConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.agoradb.bench.TpchData;

/** A progress bar that is told the size of each batch of TPC-H rows. */
final class Loading implements LongConsumer, AutoCloseable {
    private final ProgressBar bar;

    Loading(String engine, TpchData data) {
        bar = new ProgressBarBuilder()
                .setTaskName("Loading TPC-H into " + engine)
                .setStyle(ProgressBarStyle.ASCII)
                .setInitialMax(data.approximateRows())
                .setUpdateIntervalMillis(500)
                .build();
    }

    @Override
    public void accept(long rows) {
        bar.stepBy(rows);
    }

    @Override
    public void close() {
        bar.maxHint(bar.getCurrent());
        bar.close();
    }
}
