package org.agoradb.streams.log;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.MirrorAnswer;
import org.agoradb.proto.MirrorRequest;
import org.agoradb.proto.Tenure;
import org.agoradb.storage.Records;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One holder's part in one stream: it writes the log, and leads or follows. */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final Duration TICK = Duration.ofMillis(100);

    /** A bound leader serves for this long after its partner last answered, which is less than that waits. */
    private static final Duration LEASE = Duration.ofSeconds(4);

    private static final Duration TAKEOVER = Duration.ofSeconds(5);
    private static final Duration SWEEP = Duration.ofSeconds(1);
    private static final int SEGMENTS_IN_RETENTION = 4;

    final Log log;
    private final TableId id;
    private final Logs.Premises site;
    private Tenure tenure;
    private @Nullable Mirror mirror;

    /** It may have acknowledged this much before it last stopped. */
    private long inherited;

    /** As a follower, its last entry that ends an append. */
    private long whole;

    private volatile boolean inStep;
    private volatile long heardAt;
    private volatile String role = "standby";
    private long leadersClock;
    private long sweptAt = System.nanoTime();
    private volatile boolean stopped;

    Keeper(TableId id, Logs.Premises site) throws IOException {
        this.id = id;
        this.site = site;
        this.log = new Log(site.folder().resolve(id.toString()), () -> site.clock(0));
        this.tenure =
                Records.parse(Tenure.parser(), site.tenures().get(id.toString()).orElse(ByteString.EMPTY));
        this.inherited = log.synced();
        this.whole = inherited;
        this.heardAt = System.nanoTime() - LEASE.toNanos();
    }

    /** Whether the follower has every event that has been acknowledged, as far as this holder knows. */
    boolean isMirrored() {
        return inStep && System.nanoTime() - heardAt < LEASE.toNanos();
    }

    String role() {
        return role;
    }

    boolean hasStopped() {
        return stopped;
    }

    void stop() {
        stopped = true;
        log.nudge();
    }

    /** Works until it is stopped, or the disk fails. */
    void run() {
        try {
            while (!stopped) {
                log.awaitWork(site.held(id).map(this::step).orElseGet(() -> {
                    log.serveWhile(() -> false);
                    return TICK;
                }));
            }
        } catch (RuntimeException e) {
            LOG.error("The log of stream {} has failed, and will be opened again", id, e);
        } finally {
            close();
        }
    }

    private synchronized void close() {
        stopped = true;
        try {
            dropMirror();
            log.close();
        } catch (IOException e) {
            LOG.warn("The log of stream {} did not close", id, e);
        }
    }

    /** Gives how long it can wait before the next. */
    private synchronized Duration step(TableDefinition stream) {
        try {
            takeStock(stream);
            Streaming.Events events = stream.events().orElseThrow();
            if (System.nanoTime() - sweptAt > SWEEP.toNanos()) {
                sweptAt = System.nanoTime();
                log.segments.forget(site.clock(0) - TimeUnit.MICROSECONDS.convert(events.retention()));
            }
            role = leads() ? "leader" : "standby";
            if (!leads()) {
                return TICK;
            }
            Duration rest = events.timeout().map(log::timeOutAfter).orElse(TICK);
            log.sync(span(stream));
            lead(stream);
            return Comparators.min(rest, TICK);
        } catch (IOException e) {
            throw Durably.failure(e);
        }
    }

    private boolean leads() {
        return tenure.getLeader().equals(site.self().name());
    }

    /** Begins a term if the stream has no leader among its holders, if that is silent, or if this one has another partner. */
    private void takeStock(TableDefinition stream) throws IOException {
        Fragment fragment = stream.placement().fragments().get(0);
        String partner = fragment.holders().stream()
                .filter(holder -> !holder.equals(site.self()))
                .findFirst()
                .map(SiteId::name)
                .orElse("");
        if (leads()) {
            if (!partner.equals(tenure.getPartner())) {
                beginTerm(partner, false);
            }
        } else if (tenure.getTerm() == 0 || !partner.equals(tenure.getLeader())) {
            if (fragment.owner().equals(site.self())) {
                takeOver(partner, tenure.getTerm() == 0 && !partner.isEmpty());
            }
        } else if (inStep && System.nanoTime() - heardAt > TAKEOVER.toNanos()) {
            LOG.warn("Taking over stream {} from {}, which is silent", stream.name(), partner);
            // The old leader may have promised its readers that nothing would be stamped before the end of its lease.
            long unused = site.clock(leadersClock + TimeUnit.MICROSECONDS.convert(LEASE));
            takeOver(partner, false);
        }
    }

    private void takeOver(String partner, boolean bound) throws IOException {
        log.cut(Long.MAX_VALUE);
        inherited = log.synced();
        beginTerm(partner, bound);
    }

    private void beginTerm(String partner, boolean bound) {
        dropMirror();
        store(Tenure.newBuilder()
                .setTerm(site.clock(tenure.getTerm()))
                .setLeader(site.self().name())
                .setPreviousTerm(tenure.getTerm())
                .setInherited(log.synced())
                .setPartner(partner)
                .setBound(bound)
                .build());
    }

    private void dropMirror() {
        if (mirror != null) {
            mirror.close();
        }
        mirror = null;
        inStep = false;
    }

    private void store(Tenure next) {
        site.tenures().put(id.toString(), next.toByteString());
        tenure = next;
    }

    private void lead(TableDefinition stream) throws IOException {
        if (!tenure.getPartner().isEmpty()) {
            Mirror line = requireNonNullElseGet(
                    mirror,
                    () -> new Mirror(
                            new SiteId(tenure.getPartner()),
                            site.peers(),
                            log,
                            stream.name().name()));
            mirror = line;
            Optional<Mirror.Heard> heard = line.hear();
            if (heard.isPresent() && heard.get().answer().getTenure().getTerm() > tenure.getTerm()) {
                follow(heard.get().answer().getTenure());
                return;
            }
            heard.ifPresent(news -> note(news, line));
            line.send(() -> MirrorRequest.newBuilder()
                    .setTable(id.toString())
                    .setTenure(tenure)
                    .setAcknowledged(Math.max(inherited, log.acknowledged()))
                    .setClock(site.clock(0)));
        }
        boolean bound = tenure.getBound();
        if (!bound) {
            log.acknowledge(log.synced());
        }
        log.serveWhile(() -> !bound || System.nanoTime() - heardAt < LEASE.toNanos());
    }

    private void note(Mirror.Heard heard, Mirror line) {
        if (!tenure.getBound() && heard.answer().getWhole() >= heard.leaderHad()) {
            store(tenure.toBuilder().setBound(true).build());
            line.hurry();
        }
        log.acknowledge(heard.answer().getWhole());
        inStep = heard.answer().getInStep();
        heardAt = heard.askedAt();
    }

    /** Gives up whatever it has that the new leader may not have had. */
    private void follow(Tenure newer) throws IOException {
        dropMirror();
        log.cut(newer.getPreviousTerm() == tenure.getTerm() ? newer.getInherited() : 0);
        store(newer);
        whole = log.synced();
    }

    /** The follower's side. */
    synchronized MirrorAnswer mirror(MirrorRequest request, TableDefinition stream) {
        Tenure theirs = request.getTenure();
        if (stopped || !stream.placement().fragments().get(0).holders().contains(new SiteId(theirs.getLeader()))) {
            throw Problem.NOT_SERVING.with("not following " + theirs.getLeader());
        } else if (theirs.getTerm() < tenure.getTerm()) {
            return MirrorAnswer.newBuilder().setTenure(tenure).build();
        }
        try {
            if (theirs.getTerm() > tenure.getTerm()) {
                follow(theirs);
            }
            copy(request, stream);
        } catch (IOException e) {
            stop();
            throw Durably.failure(e);
        }
        leadersClock = request.getClock();
        long unused = site.clock(leadersClock);
        inStep = theirs.getBound() && whole >= request.getAcknowledged();
        heardAt = System.nanoTime();
        return MirrorAnswer.newBuilder()
                .setTenure(tenure)
                .setLast(log.synced())
                .setWhole(whole)
                .setInStep(inStep)
                .build();
    }

    private void copy(MirrorRequest request, TableDefinition stream) throws IOException {
        long from = request.getEntriesCount() == 0 ? 0 : request.getEntries(0).getIndex();
        boolean behindRetention = from == request.getFirst() && from > log.synced() + 1;
        if (behindRetention) {
            log.cut(0);
        }
        if (behindRetention || from == log.synced() + 1) {
            log.copy(request.getEntriesList(), span(stream));
            request.getEntriesList().stream()
                    .filter(entry -> !entry.getMore())
                    .forEach(entry -> whole = entry.getIndex());
        }
    }

    private static long span(TableDefinition stream) {
        return TimeUnit.MICROSECONDS.convert(stream.events().orElseThrow().retention()) / SEGMENTS_IN_RETENTION;
    }
}
