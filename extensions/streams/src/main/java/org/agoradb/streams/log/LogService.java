package org.agoradb.streams.log;

import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.coordinator.write.StreamDesk;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.wire.Caller;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.Unary;
import org.agoradb.proto.AppendRequest;
import org.agoradb.proto.LocateRequest;
import org.agoradb.proto.LoggingGrpc;
import org.agoradb.proto.MirrorAnswer;
import org.agoradb.proto.MirrorRequest;
import org.agoradb.proto.Origin;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamHead;
import org.agoradb.proto.StreamPosition;
import org.agoradb.proto.Stretch;
import org.agoradb.proto.TailRequest;
import org.agoradb.security.Denials;
import org.agoradb.security.Inspector;
import org.jspecify.annotations.Nullable;

/** Serves a site's logs to producers, readers and leaders. */
final class LogService extends LoggingGrpc.LoggingImplBase {
    private static final Duration ACKNOWLEDGE_WITHIN = Duration.ofSeconds(4);
    private static final Duration PULSE = Duration.ofSeconds(1);
    private static final Duration MERGING_PULSE = Duration.ofMillis(50);

    private final Logs logs;
    private final Logs.Premises site;
    private final Inspector inspector;
    private final Denials denials;
    private final Executor readers;

    LogService(Logs logs, Logs.Premises site, Inspector inspector, Denials denials, Executor readers) {
        this.logs = logs;
        this.site = site;
        this.inspector = inspector;
        this.denials = denials;
        this.readers = readers;
    }

    @Override
    public void append(AppendRequest request, StreamObserver<StreamPosition> answer) {
        Unary.reply(answer, () -> {
            TableDefinition stream = stream(request.getTable());
            guard(request.getOrigin(), () -> inspector.checkAppend(stream, request.getOrigin()));
            if (!request.getOrigin().getHome().equals(site.self().name())) {
                requireWellFormed(request, stream);
            }
            if (!site.storage().hasRoom()) {
                throw Problem.DISK_FULL.with();
            }
            long unused = site.clock(request.getClock());
            return CompletableFuture.completedFuture(logs.keeper(stream.id())
                    .log
                    .append(
                            request,
                            TimeUnit.MICROSECONDS.convert(
                                    stream.events().orElseThrow().slack()),
                            ACKNOWLEDGE_WITHIN));
        });
    }

    /** Once logged, a bad event would fail every reader. */
    private static void requireWellFormed(AppendRequest request, TableDefinition stream) {
        if (request.getEventsCount() == 0
                || request.getEventsCount() != request.getTimesCount()
                || request.getId().length() > Leaders.LONGEST_ID) {
            throw Problem.MALFORMED_MESSAGE.with("an append has no events, or not a time for each");
        }
        for (int i = 0; i < request.getEventsCount(); i++) {
            List<@Nullable Object> event =
                    new ArrayList<>(new EncodedRow(request.getEvents(i).toByteArray()));
            stream.requireWellFormed(event);
            if (Leaders.timeOf(event, stream) != request.getTimes(i)
                    || request.getEvents(i).size() > StreamDesk.LARGEST_EVENT) {
                throw Problem.MALFORMED_MESSAGE.with("an event is too large, or not of the time that is given for it");
            }
        }
    }

    @Override
    public void locate(LocateRequest request, StreamObserver<StreamHead> answer) {
        Unary.reply(answer, () -> {
            TableDefinition stream = stream(request.getTable());
            Keeper keeper = logs.keeper(stream.id());
            try (Cursor cursor = cursor(stream, keeper.log)) {
                StreamHead.Builder head =
                        cursor.locate(request.hasFrom() ? OptionalLong.of(request.getFrom()) : OptionalLong.empty());
                head.getPositionBuilder().setTable(request.getTable());
                return CompletableFuture.completedFuture(head.setMirrored(keeper.isMirrored())
                        .setClock(site.clock(0))
                        .build());
            }
        });
    }

    @Override
    public void tail(TailRequest request, StreamObserver<Stretch> answer) {
        Outlet<Stretch> reader = new Outlet<>(answer);
        AtomicBoolean abandoned = new AtomicBoolean();
        reader.whenAbandoned(() -> abandoned.set(true));
        SiteId caller =
                Caller.site().orElseGet(() -> new SiteId(request.getOrigin().getHome()));
        readers.execute(() -> {
            try {
                tail(request, caller, reader, abandoned);
            } catch (RuntimeException e) {
                reader.fail(e);
            }
        });
    }

    /** A reader that is slow is left behind, and finds its entries on disk. */
    private void tail(TailRequest request, SiteId caller, Outlet<Stretch> reader, AtomicBoolean abandoned) {
        TableDefinition stream = stream(request.getAfter().getTable());
        Log log = logs.keeper(stream.id()).log;
        try (Cursor cursor = cursor(stream, log)) {
            cursor.verify(request.getAfter());
            long sent = request.getAfter().getIndex();
            long checkedAt = System.nanoTime() - PULSE.toNanos();
            for (Duration patience = Duration.ZERO;
                    !abandoned.get();
                    patience = request.getMerging() ? MERGING_PULSE : PULSE) {
                long readable = log.awaitPast(sent, request.getEager(), patience);
                if (System.nanoTime() - checkedAt >= PULSE.toNanos()) {
                    checkedAt = System.nanoTime();
                    guard(
                            request.getOrigin(),
                            () -> inspector.checkReading(
                                    stream(request.getAfter().getTable()),
                                    request.getOrigin(),
                                    request.getColumnsList(),
                                    caller));
                    requireServing(log);
                }
                List<StreamEntry> entries = cursor.read(sent, readable);
                sent += entries.size();
                reader.send(Stretch.newBuilder()
                        .addAllEntries(entries)
                        .setThrough(request.getMerging() ? log.quietThrough(sent) : 0)
                        .build());
                reader.awaitRoom();
            }
        }
    }

    @Override
    public void mirror(MirrorRequest request, StreamObserver<MirrorAnswer> answer) {
        Unary.reply(answer, () -> {
            TableDefinition stream = stream(request.getTable());
            return CompletableFuture.completedFuture(logs.keeper(stream.id()).mirror(request, stream));
        });
    }

    private TableDefinition stream(String id) {
        return site.held(TableId.parse(id)).orElseThrow(() -> Problem.NOT_SERVING.with("not keeping the stream"));
    }

    private static Cursor cursor(TableDefinition stream, Log log) {
        Cursor cursor = new Cursor(log, stream.name().name());
        requireServing(log);
        return cursor;
    }

    private static void requireServing(Log log) {
        if (!log.isServing()) {
            throw Problem.NOT_SERVING.with("not leading the stream");
        }
    }

    private void guard(Origin origin, Runnable check) {
        try {
            check.run();
        } catch (AgoraException e) {
            throw denials.noted("\"" + origin.getRequester() + "\"", origin.getHome(), e);
        }
    }
}
