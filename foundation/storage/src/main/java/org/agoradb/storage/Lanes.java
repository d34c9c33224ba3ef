package org.agoradb.storage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.thread.Chores;

/** Threads on which one large write's fragments are written side by side. */
final class Lanes implements AutoCloseable {
    /** Each lane is a trip to the disk of its own, which fewer rows do not repay. */
    private static final int LEAST_ROWS = 500;

    private final int most = Math.max(2, Runtime.getRuntime().availableProcessors());
    private final ExecutorService threads = Executors.newFixedThreadPool(most, Chores.named("lane"));

    /** Deals edits out in lanes of about equal work. A fragment's edits share a lane, and keep their order. */
    List<List<Edit>> divide(List<Edit> edits) {
        Map<FragmentId, List<Edit>> byFragment = new LinkedHashMap<>();
        edits.forEach(edit -> byFragment
                .computeIfAbsent(edit.fragment(), unused -> new ArrayList<>())
                .add(edit));
        int count = Math.min(Math.min(most, byFragment.size()), rows(edits) / LEAST_ROWS);
        if (count < 2) {
            return List.of(edits);
        }
        List<List<Edit>> lanes =
                Stream.<List<Edit>>generate(ArrayList::new).limit(count).toList();
        for (List<Edit> own : byFragment.values()) {
            Collections.min(lanes, Comparator.comparingInt(Lanes::rows)).addAll(own);
        }
        return lanes;
    }

    private static int rows(List<Edit> edits) {
        return edits.stream()
                .mapToInt(edit -> edit.insertions().size() + edit.deletions().size())
                .sum();
    }

    /** Returns, or throws a lane's failure, only when all have ended: the caller then undoes whatever they wrote. */
    void run(List<List<Edit>> lanes, Consumer<List<Edit>> work) {
        try {
            CompletableFuture.allOf(lanes.stream()
                            .map(lane -> CompletableFuture.runAsync(() -> work.accept(lane), threads))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } catch (CompletionException e) {
            throw AgoraException.of(e);
        }
    }

    /** An interrupt would close Derby's files under it. */
    @Override
    public void close() {
        threads.shutdown();
    }
}
