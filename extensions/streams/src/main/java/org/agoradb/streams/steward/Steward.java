package org.agoradb.streams.steward;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.agoradb.coordinator.session.Scribe;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.SchemaCodec;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.HostReport;
import org.agoradb.proto.HostingRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one continuous query running, on a thread of its own. */
final class Steward {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration RETRY_FAILED = Duration.ofSeconds(30);

    private static final Duration RELIEF = Duration.ofSeconds(5);

    /** The classes of SQLSTATE that say nothing against the query itself. */
    private static final Pattern PASSING = Pattern.compile("(08|40|53|55|57|58).*");

    final Status status = new Status();
    private final TableId id;
    private final Stewards.Office office;
    private final Set<SiteId> shunned = forAMinute();

    /** The hosts whose Flink has failed once, which is no reason to move the query away from its events. */
    private final Set<SiteId> stumbled = forAMinute();

    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable Scribe scribe;

    Steward(TableId id, Stewards.Office office) {
        this.id = id;
        this.office = office;
    }

    private static Set<SiteId> forAMinute() {
        return Collections.newSetFromMap(Caffeine.newBuilder()
                .expireAfterWrite(Duration.ofMinutes(1))
                .executor(Runnable::run)
                .<SiteId, Boolean>build()
                .asMap());
    }

    void stop() {
        stopped.countDown();
        Optional.ofNullable(scribe).ifPresent(Scribe::close);
    }

    void run() {
        do {
            office.holdings().table(id).ifPresent(this::tend);
        } while (!Uninterruptibles.awaitUninterruptibly(stopped, TICK));
    }

    /** Returns when the definition has changed, or when it is time for another try. */
    private void tend(TableDefinition query) {
        try (Scribe session = new Scribe(office.home(), query)) {
            scribe = session;
            Books books = new Books(
                    session, office.site().catalog(), query, office.folder().resolve(id.toString()));
            if (query.standing().orElseThrow().paused()) {
                status.reached(books.open());
                status.idle(Status.State.PAUSED, "");
                rest(query, ChronoUnit.CENTURIES.getDuration());
            } else {
                engage(query, books, session.requester());
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            if (stands(query)) {
                failed(query, AgoraException.of(e));
            }
        }
    }

    private void failed(TableDefinition query, AgoraException failure) {
        boolean passing = PASSING.matcher(failure.sqlState()).matches();
        String message = (failure.sqlState() + ": " + failure.getMessage()
                + (failure.hint().isEmpty() ? "" : ". " + failure.hint()));
        if (!message.equals(status.message)) {
            LOG.warn(
                    "Continuous query {} has stopped, and will be tried again: {}",
                    query.name(),
                    message,
                    failure.is(Problem.INTERNAL) ? failure : null);
        }
        status.award
                .map(Auction.Award::host)
                .filter(host -> failure.is(Problem.FLINK_FAILED) && !stumbled.add(host))
                .ifPresent(shunned::add);
        status.idle(passing ? Status.State.WAITING : Status.State.FAILED, message);
        rest(query, passing ? RETRY : RETRY_FAILED);
    }

    private void rest(TableDefinition query, Duration most) {
        Stopwatch rested = Stopwatch.createStarted();
        while (stands(query) && rested.elapsed().compareTo(most) < 0) {
            boolean unused = Uninterruptibles.awaitUninterruptibly(stopped, TICK);
        }
    }

    private boolean stands(TableDefinition query) {
        return stopped.getCount() > 0
                && office.holdings()
                        .table(id)
                        .filter(now -> now.version() == query.version())
                        .isPresent();
    }

    private void engage(TableDefinition query, Books books, String requester) {
        Streaming.Standing standing = query.standing().orElseThrow();
        FlowCheckpoint from = books.open();
        status.reached(from);
        HostingRequest request = HostingRequest.newBuilder()
                .setQuery(SchemaCodec.encode(query))
                .setOrigin(office.site().origin(requester))
                .build();
        Auction auction = new Auction(office.site(), request, standing);
        Auction.Award award = auction.hold(shunned);
        Meter.checkCredit(office.till(), award, requester);
        status.state = Status.State.STARTING;
        status.award = Optional.of(award);
        try (Engagement engagement = new Engagement(
                award.host(),
                office.site().peers(),
                request.toBuilder()
                        .setCheckpoint(from)
                        .setHourlyMicros(award.hourly().micros())
                        .build(),
                books,
                status)) {
            Optional<HostReport> first = Optional.empty();
            while (stands(query)
                    && first.filter(report -> report.getSerializedSize() > 0).isEmpty()) {
                first = engagement.next();
            }
            // A host is paid from the time that its job is up.
            try (Meter meter =
                    new Meter(office.till(), award, requester, query.name().toString(), standing.plan())) {
                follow(query, engagement, first, meter, () -> isRelieved(auction, award));
            }
        }
    }

    private void follow(
            TableDefinition query,
            Engagement engagement,
            Optional<HostReport> first,
            Meter meter,
            BooleanSupplier relieved) {
        long askedAt = System.nanoTime() - RELIEF.toNanos();
        for (Optional<HostReport> next = first; stands(query); next = engagement.next()) {
            HostReport report = next.orElse(HostReport.getDefaultInstance());
            meter.note(report);
            if (report.getRunning()) {
                status.message = "";
                status.lagMillis = report.getLagMillis();
                status.state = Status.State.RUNNING;
            }
            if (report.getOverloaded() && System.nanoTime() - askedAt >= RELIEF.toNanos()) {
                askedAt = System.nanoTime();
                if (relieved.getAsBoolean()) {
                    return;
                }
            }
        }
    }

    /** Whether a fresh site would take the query from its overloaded host. */
    private boolean isRelieved(Auction auction, Auction.Award present) {
        shunned.add(present.host());
        try {
            return !shunned.contains(auction.hold(shunned).host());
        } catch (AgoraException noTaker) {
            return false;
        }
    }
}
