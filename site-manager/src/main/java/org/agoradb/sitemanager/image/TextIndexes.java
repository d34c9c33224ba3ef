package org.agoradb.sitemanager.image;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.FragmentState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a site's text indexes. Like images they are caches: one that fails is thrown away, and its search reads every row. */
final class TextIndexes {
    private static final Logger LOG = LoggerFactory.getLogger(TextIndexes.class);

    private interface Use {
        void of(TextIndex index) throws IOException;
    }

    private final Images images;
    private final Path folder;
    private final Map<String, TextIndex> open = new HashMap<>();
    private boolean swept;

    TextIndexes(Images images, Path folder) {
        this.images = images;
        this.folder = folder;
    }

    /** Gives the ids of some versions, among them all that a snapshot sees and the search is for. False if it could not. */
    boolean find(Layout layout, Search search, Timestamp at, Runnable check, LongConsumer rows) {
        return using(layout, search.index(), index -> {
            index.catchUp(images, layout, at, check);
            index.find(search.query(), rows);
        });
    }

    /** Keeps a fragment's indexes near enough to its rows that no search has long to wait. */
    void follow(Layout layout, FragmentState state) {
        for (IndexDefinition definition : indexes(layout)) {
            boolean unused = using(layout, definition, index -> {
                index.catchUp(images, layout, Timestamp.END, images::checkOpen);
                index.save(state);
            });
        }
    }

    /** Throws away those of fragments and indexes that are gone. */
    synchronized void sweep() {
        Set<String> unwanted = new HashSet<>(open.keySet());
        if (!swept) {
            unwanted.addAll(List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0])));
            swept = true;
        }
        if (!unwanted.isEmpty()) {
            images.layouts().forEach(layout -> indexes(layout).forEach(index -> unwanted.remove(name(layout, index))));
            unwanted.forEach(this::discard);
        }
    }

    synchronized void close() {
        List.copyOf(open.keySet()).forEach(this::shut);
    }

    private boolean using(Layout layout, IndexDefinition definition, Use use) {
        String name = name(layout, definition);
        try {
            use.of(index(name, definition));
            return true;
        } catch (IOException | IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException e) {
            LOG.warn("Text index {} will be rebuilt: {}", definition.name(), e.toString());
            discard(name);
            return false;
        }
    }

    private synchronized TextIndex index(String name, IndexDefinition definition) throws IOException {
        TextIndex index = open.get(name);
        if (index == null) {
            index = new TextIndex(folder.resolve(name), definition);
            open.put(name, index);
        }
        return index;
    }

    private synchronized void discard(String name) {
        shut(name);
        try {
            MoreFiles.deleteRecursively(folder.resolve(name), RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            LOG.debug("{} is left behind", name, e);
        }
    }

    private synchronized void shut(String name) {
        try (TextIndex unused = open.remove(name)) {
            // What it had not saved is read from the feed again.
        } catch (IOException e) {
            LOG.debug("{} did not close", name, e);
        }
    }

    private static List<IndexDefinition> indexes(Layout layout) {
        return layout.table().indexes().stream()
                .filter(index -> index.language().isPresent())
                .toList();
    }

    private static String name(Layout layout, IndexDefinition index) {
        return layout.fragment().table() + "_" + layout.fragment().number() + "_" + layout.incarnation() + "_"
                + index.id();
    }
}
