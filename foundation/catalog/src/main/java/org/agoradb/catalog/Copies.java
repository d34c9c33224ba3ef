package org.agoradb.catalog;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Fragments;

/** How far the fragments that follow other sites' feeds have come, and whether those with copies may be served. */
public final class Copies {
    /** Brings a lagging copy up to a snapshot. {@code check} may end the wait by throwing. */
    public interface Feed {
        void catchUp(TableDefinition table, Fragment fragment, Timestamp snapshot, Runnable check);
    }

    /** {@code freshAt} is the {@link System#nanoTime} at which it was last known to lack no acknowledged commit. */
    private record Progress(Timestamp completeTo, OptionalLong freshAt) {}

    /** A fragment under one arrangement. */
    record Tenure(FragmentId fragment, long epoch) {}

    private final Fragments fragments;
    private final Map<FragmentId, Progress> progress = new ConcurrentHashMap<>();

    /** What other sites say has been taken from this one; empty until they have been asked. */
    private volatile Optional<Set<Tenure>> lost = Optional.empty();

    private volatile Feed feed = (table, fragment, snapshot, check) -> {
        throw Problem.NOT_SERVING.with("starting");
    };

    Copies(Fragments fragments) {
        this.fragments = fragments;
    }

    public void fedBy(Feed source) {
        feed = source;
    }

    public Timestamp completeTo(FragmentId fragment) {
        return progressOf(fragment).completeTo();
    }

    public void advance(FragmentId fragment, Timestamp completeTo, OptionalLong freshAt) {
        Progress before = progressOf(fragment);
        progress.put(
                fragment,
                new Progress(completeTo.max(before.completeTo()), freshAt.isPresent() ? freshAt : before.freshAt()));
    }

    /** The standing of a lagging copy. */
    public Standing standing(FragmentId fragment) {
        Progress known = progressOf(fragment);
        Duration age = known.freshAt().isPresent()
                ? Duration.ofNanos(System.nanoTime() - known.freshAt().getAsLong())
                : Standing.UNKNOWN_AGE;
        return new Standing(age, known.completeTo());
    }

    void catchUp(TableDefinition table, Fragment fragment, Timestamp snapshot, Runnable check) {
        if (snapshot.isAfter(completeTo(new FragmentId(table.id(), fragment.number())))) {
            feed.catchUp(table, fragment, snapshot, check);
        }
    }

    void forget(FragmentId fragment) {
        progress.remove(fragment);
    }

    boolean knowsItsStanding() {
        return lost.isPresent();
    }

    void learned(Set<Tenure> taken) {
        lost = Optional.of(taken);
    }

    /** Only a fragment with copies can have changed hands while this site was away. */
    boolean mayServe(FragmentId id, Fragment fragment) {
        return fragment.copies().isEmpty()
                || !lost.orElseThrow(
                                () -> Problem.NOT_SERVING.with("still asking whether its fragments have changed hands"))
                        .contains(new Tenure(id, fragment.epoch()));
    }

    /** Storage shows only whole stretches of a feed, so it is complete at least to its last commit. */
    private Progress progressOf(FragmentId fragment) {
        Progress known = progress.getOrDefault(fragment, new Progress(Timestamp.ORIGIN, OptionalLong.empty()));
        Timestamp stored =
                fragments.state(fragment).map(FragmentState::lastCommit).orElse(Timestamp.ORIGIN);
        return new Progress(known.completeTo().max(stored), known.freshAt());
    }
}
