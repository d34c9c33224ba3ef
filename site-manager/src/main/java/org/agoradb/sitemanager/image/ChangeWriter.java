package org.agoradb.sitemanager.image;

import java.util.List;
import java.util.Optional;
import org.agoradb.core.time.Timestamp;
import org.agoradb.sitemanager.engine.RowAppender;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.storage.ChangeConsumer;
import org.jspecify.annotations.Nullable;

/** Writes changes into DuckDB: new versions into a given table, and deletions into a temporary one. */
final class ChangeWriter implements ChangeConsumer, AutoCloseable {
    private final Workspace workspace;
    private final RowAppender versions;
    private final Runnable check;
    private @Nullable String deaths;
    private @Nullable RowAppender deathAppender;

    /** {@code check} runs for each change, and may stop the work by throwing. */
    ChangeWriter(Workspace workspace, String table, Layout layout, Runnable check) {
        this.workspace = workspace;
        this.versions = workspace.appender(table, layout.types());
        this.check = check;
    }

    static List<String> declarations(Layout layout) {
        return layout.declarations("row_id", "born", "died");
    }

    @Override
    public void inserted(long rowId, Timestamp at, List<@Nullable Object> values) {
        check.run();
        versions.append(values, rowId, at.micros(), Layout.NEVER);
    }

    @Override
    public void deleted(long rowId, Timestamp at) {
        check.run();
        if (deathAppender == null) {
            deaths = workspace.temporary(List.of("row_id BIGINT", "died BIGINT"));
            deathAppender = workspace.appender(deaths, List.of());
        }
        deathAppender.append(List.of(), rowId, at.micros());
    }

    /** Ends the writing, and gives the table of deletions if there were any. */
    Optional<String> finish() {
        versions.flush();
        if (deathAppender != null) {
            deathAppender.flush();
        }
        return Optional.ofNullable(deaths);
    }

    @Override
    public void close() {
        try (versions) {
            if (deathAppender != null) {
                deathAppender.close();
            }
        }
    }
}
