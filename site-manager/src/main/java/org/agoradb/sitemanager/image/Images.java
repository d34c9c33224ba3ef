package org.agoradb.sitemanager.image;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.agoradb.catalog.Arrival;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.SqlType;
import org.agoradb.sitemanager.engine.Engine;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Stamp;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transactions;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a site's images, in one engine. */
public final class Images implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Images.class);

    private record Generation(Engine engine, Map<String, Image> images) {}

    private final Storage storage;
    private final Holdings holdings;
    private final Transactions transactions;
    private final TextIndexes texts;
    private volatile Generation current;
    private volatile OptionalLong closingAt = OptionalLong.empty();

    /** Opens the images on disk, and drops those that do not agree with storage. */
    public Images(
            Storage storage, Holdings holdings, Transactions transactions, Memory limits, BufferAllocator memory) {
        this.storage = storage;
        this.holdings = holdings;
        this.transactions = transactions;
        this.texts = new TextIndexes(this, storage.path().resolve("text"));
        Engine engine = Engine.open(storage.path().resolve("images"), limits, memory);
        Generation found;
        try {
            found = load(engine);
        } catch (AgoraException e) {
            LOG.warn("The images cannot be read, and will be rebuilt: {}", e.getMessage());
            found = load(engine.startOver());
        }
        this.current = found;
    }

    private Generation load(Engine engine) {
        Map<String, Layout> layouts = Maps.uniqueIndex(layouts(), Layout::name);
        Map<String, Image> images = new ConcurrentHashMap<>();
        try (Workspace workspace = engine.workspace()) {
            workspace.execute(Image.PROGRESS);
            for (List<@Nullable Object> row : workspace.rows("FROM progress", List.of(SqlType.TEXT, SqlType.BIGINT))) {
                String name = (String) requireNonNull(row.get(0));
                Image image = new Image(name, new Timestamp((Long) requireNonNull(row.get(1))), engine, storage);
                if (Optional.ofNullable(layouts.get(name))
                        .flatMap(this::state)
                        .filter(image::agreesWith)
                        .isPresent()) {
                    images.put(name, image);
                } else {
                    image.drop();
                }
            }
        }
        return new Generation(engine, images);
    }

    public Workspace workspace() {
        return current.engine().workspace();
    }

    /** The scans of one task's plan. {@code check} may stop any wait by throwing. */
    public Scans scans(Operator plan, Workspace workspace, Snapshot snapshot, Runnable check) {
        return new Scans(this, plan, workspace, snapshot, check);
    }

    TextIndexes texts() {
        return texts;
    }

    Storage storage() {
        return storage;
    }

    Holdings holdings() {
        return holdings;
    }

    Transactions transactions() {
        return transactions;
    }

    /** The layouts of the fragments that the site holds now. */
    List<Layout> layouts() {
        return holdings.fragments().stream()
                .flatMap(fragment -> holdings.table(fragment.table()).map(table -> layout(fragment, table)).stream())
                .toList();
    }

    Layout layout(FragmentId fragment, TableDefinition table) {
        return new Layout(fragment, storage.fragments().incarnation(fragment), table);
    }

    Optional<FragmentState> state(Layout layout) {
        return storage.fragments().state(layout.fragment());
    }

    /** Waits for the commits that a snapshot may have to see, and gives the stamp of its own writes here. */
    Optional<Stamp> awaitReadable(Scan scan, Snapshot snapshot, Runnable check) {
        holdings.catchUp(scan.fragmentIds(), snapshot, check);
        return transactions.awaitReadable(holdings.readings(scan), snapshot, check);
    }

    /** Once a read has begun, makes sure that nothing that it needs was collected or emptied before. */
    void requireKept(Scan scan, Timestamp at) {
        if (!holdings.isCompleteTo(scan.fragmentIds(), at)) {
            throw Problem.STALE.with(scan.name());
        }
        if (scan.fragmentIds().stream()
                .flatMap(fragment -> storage.fragments().state(fragment).stream())
                .anyMatch(state -> !state.keeps(at))) {
            throw Problem.SNAPSHOT_TOO_OLD.with();
        }
    }

    boolean reaches(Layout layout, Timestamp time) {
        Image image = current.images().get(layout.name());
        return image != null
                && state(layout).filter(state -> image.reaches(time, state)).isPresent();
    }

    /** Makes an image hold every commit up to a time, or up to its fragment's watermark if that is earlier. */
    Image reaching(Layout layout, Timestamp time) {
        Generation generation = current;
        Image image = generation
                .images()
                .computeIfAbsent(layout.name(), name -> new Image(name, null, generation.engine(), storage));
        if (state(layout).filter(state -> image.reaches(time, state)).isEmpty()) {
            image.catchUp(layout, transactions.watermark(layout.fragment()), this::checkOpen);
        }
        return image;
    }

    /** Builds or catches up the image of a fragment that is arriving, so that its first scan here need not wait. */
    public void prepare(Arrival arrival) {
        Layout layout = layout(arrival.id(), arrival.table());
        if (state(layout).filter(state -> state.changes() > Scans.FEW_VERSIONS).isPresent()) {
            reaching(layout, Timestamp.END);
        }
    }

    /** Drops the images of dropped tables and of former sets of columns. */
    void sweep() {
        texts.sweep();
        Map<String, Image> images = current.images();
        // Listed before the layouts, so that an image is never newer than what it is judged by.
        Set<String> unwanted = new HashSet<>(images.keySet());
        holdings.arrivals()
                .all()
                .forEach(arrival ->
                        unwanted.remove(layout(arrival.id(), arrival.table()).name()));
        layouts().forEach(layout -> unwanted.remove(layout.name()));
        for (String name : unwanted) {
            try {
                requireNonNull(images.get(name)).drop();
            } finally {
                // Only now, or the drop could hit a successor of the same name.
                images.remove(name);
            }
        }
    }

    /** Starts all images afresh if a failure shows damage. Work that was under way in the old ones is to be run again. */
    synchronized AgoraException explain(Workspace witness, AgoraException failure) {
        if (failure.is(Problem.IMAGE_DAMAGED) && witness.belongsTo(current.engine())) {
            LOG.warn("The images will be rebuilt: {}", failure.getMessage());
            current = load(current.engine().startOver());
        }
        return witness.belongsTo(current.engine()) ? failure : Problem.IMAGE_REBUILT.with();
    }

    /** Ends any long catching up after a while, so that the site can stop. */
    void refuseWorkIn(Duration grace) {
        closingAt = OptionalLong.of(System.nanoTime() + grace.toNanos());
    }

    void checkOpen() {
        OptionalLong deadline = closingAt;
        if (deadline.isPresent() && System.nanoTime() - deadline.getAsLong() >= 0) {
            throw Problem.SHUTTING_DOWN.with();
        }
    }

    @Override
    public void close() {
        texts.close();
        current.engine().close();
    }
}
