package org.agoradb.sitemanager.image;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.engine.Engine;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Storage;
import org.jspecify.annotations.Nullable;

/** One fragment's image. Its monitor lets one thread at a time change it; scans need no lock. */
final class Image {
    static final String PROGRESS = "CREATE TABLE IF NOT EXISTS progress (image VARCHAR, applied BIGINT)";

    private final String name;
    private final Engine engine;
    private final Storage storage;
    private volatile @Nullable Timestamp applied;
    private boolean dropped;

    /** One that was found on disk has its rows counted at its first use, so that a start takes no longer for its size. */
    private volatile boolean trusted;

    /** {@code applied} is null for an image that has yet to be built. */
    Image(String name, @Nullable Timestamp applied, Engine engine, Storage storage) {
        this.name = name;
        this.applied = applied;
        this.trusted = applied == null;
        this.engine = engine;
        this.storage = storage;
    }

    /** Whether it holds every commit up to a time. */
    boolean reaches(Timestamp time, FragmentState state) {
        Timestamp reached = applied;
        return trusted
                && reached != null
                && !(time.isAfter(reached) && state.lastCommit().isAfter(reached));
    }

    /** Whether what was found on disk at a start can be an image of the fragment as it is. */
    boolean agreesWith(FragmentState state) {
        return !requireNonNull(applied).isAfter(state.lastCommit());
    }

    private boolean hasRowsOf(FragmentState state) {
        try (Workspace workspace = engine.workspace()) {
            return workspace
                    .rows("SELECT count(*) FROM " + name + " WHERE died = " + Layout.NEVER, List.of(SqlType.BIGINT))
                    .equals(List.of(List.of(state.rows())));
        }
    }

    /** Applies the commits up to the fragment's watermark. */
    synchronized void catchUp(Layout layout, Timestamp watermark, Runnable check) {
        FragmentState state = storage.fragments()
                .state(layout.fragment())
                .filter(unused -> !dropped)
                .orElseThrow(() -> Problem.STALE.with(layout.table().name()));
        if (!trusted && state.lastCommit().equals(applied) && !hasRowsOf(state)) {
            applied = null;
        }
        trusted = true;
        if (reaches(watermark, state)) {
            return;
        }
        Timestamp target = watermark.isAfter(state.lastCommit()) ? state.lastCommit() : watermark;
        Timestamp from = applied;
        try (Workspace workspace = engine.workspace()) {
            workspace.execute("BEGIN");
            if (from == null || !state.keeps(from)) {
                from = Timestamp.ORIGIN;
                workspace.execute(
                        "CREATE OR REPLACE TABLE " + name + " (" + String.join(", ", ChangeWriter.declarations(layout))
                                + "); " + forget() + "; INSERT INTO progress VALUES ('" + name + "', 0)");
            }
            try (ChangeWriter writer = new ChangeWriter(workspace, name, layout, check)) {
                storage.reader().changes(layout.fragment(), layout.table(), from, target, writer);
                writer.finish()
                        .ifPresent(deaths -> workspace.execute("UPDATE " + name + " SET died = d.died FROM " + deaths
                                + " d WHERE " + name + ".row_id = d.row_id"));
            }
            workspace.execute(
                    "UPDATE progress SET applied = " + target.micros() + " WHERE image = '" + name + "'; COMMIT");
        }
        applied = target;
    }

    /** Forgets some old history, here and in storage, but none that this image has yet to apply. False if it did not. */
    synchronized boolean collect(FragmentId fragment, Timestamp upTo) {
        Timestamp reached = applied;
        if (dropped
                || reached == null
                || !storage.collector().collect(fragment, upTo.isAfter(reached) ? reached : upTo)) {
            return false;
        }
        try (Workspace workspace = engine.workspace()) {
            storage.fragments()
                    .state(fragment)
                    .ifPresent(state -> workspace.execute("DELETE FROM " + name + " WHERE died <= "
                            + state.forgotten().micros()));
        }
        return true;
    }

    synchronized void drop() {
        dropped = true;
        applied = null;
        try (Workspace workspace = engine.workspace()) {
            workspace.execute("BEGIN; DROP TABLE IF EXISTS " + name + "; " + forget() + "; COMMIT");
        }
    }

    private String forget() {
        return "DELETE FROM progress WHERE image = '" + name + "'";
    }
}
