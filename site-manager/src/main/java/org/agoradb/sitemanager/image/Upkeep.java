package org.agoradb.sitemanager.image;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.BindableService;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.MeasuringGrpc;
import org.agoradb.proto.Notice;
import org.agoradb.proto.TableRef;
import org.agoradb.sitemanager.engine.Workspace;
import org.agoradb.sitemanager.source.Sources;
import org.agoradb.storage.FragmentState;
import org.agoradb.transactions.Transactions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The background work on a site's fragments: following the feed, measuring, and collecting old versions. */
public final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    private static final int TICKS_PER_COLLECTION = 30;

    /** A fragment is quiet when it has not changed for this many ticks. */
    private static final int QUIET_TICKS = 3;

    /** A fragment under steady writes is caught up after this many changes; any other as soon as it is quiet. */
    private static final long LAG_ROWS = 25_000;

    /** As the site stops, fragments that lag by this many changes are caught up, for so long in all. */
    private static final long LAST_LAG_ROWS = 10_000;

    private static final Duration LAST_WORK = Duration.ofSeconds(10);

    /** Statistics are measured again when this share of the rows has changed. */
    private static final double CHANGED_SHARE = 0.2;

    /** A fragment's count of changes at the last tick, when it was last caught up, and when it was last measured. */
    private static final class Marks {
        long ticks;
        long stillTicks;
        long seen = -1;
        volatile long caughtUp;
        volatile long measured;
    }

    private final Images images;
    private final Duration retention;
    private final Sources sources;
    private final Holdings holdings;
    private final Transactions transactions;
    private final Map<FragmentId, Marks> marks = new ConcurrentHashMap<>();

    /** {@code retention} is how long deleted versions are kept, and so how long a snapshot can be read. */
    public Upkeep(Images images, Duration retention, Sources sources) {
        this.retention = retention;
        this.sources = sources;
        this.images = images;
        this.holdings = images.holdings();
        this.transactions = images.transactions();
        // What was measured before a restart stands, if it measured anything.
        for (Layout layout : images.layouts()) {
            if (isMeasured(layout)) {
                images.state(layout).ifPresent(state -> marksOf(layout).measured = state.changes());
            }
        }
    }

    public void tick() {

        images.sweep();
        marks.keySet().retainAll(Set.copyOf(holdings.fragments()));
        for (Layout layout : images.layouts()) {
            images.state(layout).filter(state -> state.changes() > 0).ifPresent(state -> {
                try {
                    tend(layout, state);
                } catch (AgoraException e) {
                    if (!e.is(Problem.STALE) && !e.is(Problem.SHUTTING_DOWN)) {
                        LOG.warn(
                                "Upkeep of {} failed; trying again",
                                layout.table().name(),
                                e);
                    }
                }
            });
        }
    }

    /** The last work before the site stops: the first scan after its next start would otherwise wait for a whole load. */
    public void finish() {
        images.refuseWorkIn(LAST_WORK);
        try {
            for (Layout layout : images.layouts()) {
                if (images.state(layout)
                        .filter(state -> state.changes() - marksOf(layout).caughtUp >= LAST_LAG_ROWS)
                        .isPresent()) {
                    images.reaching(layout, Timestamp.END);
                }
            }
        } catch (AgoraException e) {
            LOG.info("Some images are left to catch up after the next start: {}", e.getMessage());
        } finally {
            images.refuseWorkIn(Duration.ZERO);
        }
    }

    private void tend(Layout layout, FragmentState state) {
        Marks own = marksOf(layout);
        own.stillTicks = own.seen == state.changes() ? own.stillTicks + 1 : 0;
        own.seen = state.changes();
        boolean quiet = own.stillTicks >= QUIET_TICKS;
        boolean collecting = ++own.ticks % Math.min(TICKS_PER_COLLECTION, retention.toSeconds()) == 0;
        if (collecting || state.changes() - own.caughtUp >= (quiet ? 1 : LAG_ROWS)) {
            guarded(layout, () -> {
                Image image = images.reaching(layout, Timestamp.END);
                own.caughtUp = state.changes();
                images.texts().follow(layout, state);
                if (collecting) {
                    long now = transactions.watermark(layout.fragment()).micros();
                    Timestamp upTo = new Timestamp(now - TimeUnit.MICROSECONDS.convert(retention));
                    while (image.collect(layout.fragment(), upTo)) {
                        images.checkOpen();
                    }
                }
            });
        }
        boolean outdated = (double) (state.changes() - own.measured) > CHANGED_SHARE * (double) state.rows()
                || (state.rows() > 0 && !isMeasured(layout));
        if (outdated && (quiet || collecting)) {
            measure(layout);
        }
    }

    private boolean isMeasured(Layout layout) {
        Set<Integer> measured = holdings.of(layout.fragment()).columns().keySet();
        return layout.table().columns().stream().allMatch(column -> measured.contains(column.id()));
    }

    private void measure(Layout layout) {
        if (layout.table().isFetched()) {
            holdings.measured(layout.fragment(), sources.of(layout.table()).measure(layout.table()));
            return;
        }
        images.state(layout)
                .ifPresent(state -> guarded(layout, () -> {
                    images.reaching(layout, Timestamp.END);
                    try (Workspace workspace = images.workspace()) {
                        holdings.measured(layout.fragment(), new Measurer(workspace, layout).measure(state.rows()));
                    }
                    marksOf(layout).measured = state.changes();
                }));
    }

    /** Does some work on an image, telling damage and a change of definition from other failures. */
    private void guarded(Layout layout, Runnable work) {
        try (Workspace witness = images.workspace()) {
            try {
                work.run();
            } catch (AgoraException e) {
                AgoraException cause = images.explain(witness, e);
                throw holdings.table(layout.table().id()).equals(Optional.of(layout.table()))
                        ? cause
                        : Problem.STALE.with(layout.table().name());
            }
        }
    }

    private Marks marksOf(Layout layout) {
        return marks.computeIfAbsent(layout.fragment(), unused -> new Marks());
    }

    /** Serves {@code ANALYZE}. */
    public BindableService service() {
        return new MeasuringGrpc.MeasuringImplBase() {
            @Override
            public void measure(TableRef table, StreamObserver<Notice> answer) {
                Unary.reply(answer, () -> {
                    images.layouts().stream()
                            .filter(layout -> layout.table().id().equals(TableId.parse(table.getId())))
                            .forEach(Upkeep.this::measure);
                    return completedFuture(Notice.getDefaultInstance());
                });
            }
        };
    }
}
