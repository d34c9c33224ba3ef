package org.agoradb.streams.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.catalog.Catalog;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.core.wire.Failures;
import org.agoradb.core.wire.Peers;
import org.agoradb.proto.AppendRequest;
import org.agoradb.proto.LocateRequest;
import org.agoradb.proto.LoggingGrpc;
import org.agoradb.proto.Origin;
import org.agoradb.proto.StreamHead;
import org.agoradb.proto.StreamPosition;
import org.agoradb.transactions.Transactions;
import org.jspecify.annotations.Nullable;

/** Finds whichever holder leads a stream, and waits out a takeover. */
public final class Leaders {
    static final int LONGEST_ID = 64;

    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration DEADLINE = Duration.ofSeconds(6);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);
    private static final long BYTES_A_SECOND = 1 << 20;
    private static final int REMEMBERED_STREAMS = 10_000;
    private static final long EARLIEST = Micros.of(LocalDate.of(1, 1, 1).atStartOfDay());
    private static final long LATEST = Micros.of(LocalDate.of(10_000, 1, 1).atStartOfDay());

    /** A call to one holder. */
    interface Call<T> {
        T make(SiteId holder, LoggingGrpc.LoggingBlockingV2Stub stub) throws StatusException;
    }

    private final Catalog catalog;
    private final Transactions transactions;
    private final Peers peers;
    private final Cache<TableId, SiteId> lastLeaders = Caffeine.newBuilder()
            .maximumSize(REMEMBERED_STREAMS)
            .executor(Runnable::run)
            .build();

    public Leaders(Catalog catalog, Transactions transactions, Peers peers) {
        this.catalog = catalog;
        this.transactions = transactions;
        this.peers = peers;
    }

    static long timeOf(List<@Nullable Object> event, TableDefinition stream) {
        Object time = event.get(stream.events().orElseThrow().timeColumn() - 1);
        long micros = time == null ? LATEST : Micros.of(Values.timestamp(time));
        if (micros < EARLIEST || micros >= LATEST) {
            throw Problem.DATETIME_OUT_OF_RANGE
                    .with(time == null ? "NULL" : ValueText.format(time))
                    .hint("An event's time must be in the years 1 to 9999.");
        }
        return micros;
    }

    /** Every commit that this site has seen comes before the events, and every one that it begins later comes after them. */
    public void append(TableDefinition stream, List<EncodedRow> events, Origin origin, Runnable check) {
        AppendRequest.Builder built = AppendRequest.newBuilder()
                .setTable(stream.id().toString())
                .setOrigin(origin)
                .setId(UUID.randomUUID().toString())
                .setClock(transactions.after(Timestamp.ORIGIN).micros());
        long bytes = 0;
        for (EncodedRow event : events) {
            built.addEvents(event.bytes()).addTimes(timeOf(event, stream));
            bytes += event.bytes().size();
        }
        AppendRequest request = built.build();
        Duration deadline = DEADLINE.plusSeconds(bytes / BYTES_A_SECOND);
        AtomicBoolean mayStand = new AtomicBoolean();
        try {
            StreamPosition end = ask(stream, check, (holder, stub) -> {
                try {
                    return stub.withDeadlineAfter(deadline).append(request);
                } catch (StatusException e) {
                    AgoraException failure = Failures.fromAwaitedCall(e, holder);
                    if (failure.is(Problem.OUTCOME_UNKNOWN)
                            || (failure.is(Problem.UNREACHABLE)
                                    && !(Throwables.getRootCause(e) instanceof ConnectException)
                                    && !(e.getCause() instanceof ConnectException))) {
                        mayStand.set(true);
                    }
                    throw e;
                }
            });
            transactions.after(new Timestamp(end.getStamp()));
        } catch (AgoraException e) {
            throw mayStand.get() ? Problem.OUTCOME_UNKNOWN.with(e.getMessage()).hint(e.hint()) : e;
        }
    }

    /** The place before the first event from a time on or, with no time, the stream's end. */
    public StreamHead locate(TableDefinition stream, OptionalLong from, Runnable check) {
        LocateRequest.Builder request =
                LocateRequest.newBuilder().setTable(stream.id().toString());
        from.ifPresent(request::setFrom);
        return ask(
                stream,
                check,
                (holder, stub) -> stub.withDeadlineAfter(DEADLINE).locate(request.build()));
    }

    /** Whether a site is known to lead a stream whose other holder lacks some of its events. */
    public boolean leadsAlone(TableDefinition stream, SiteId site) {
        try {
            return !LoggingGrpc.newBlockingV2Stub(peers.channel(site))
                    .withDeadlineAfter(DEADLINE)
                    .locate(LocateRequest.newBuilder()
                            .setTable(stream.id().toString())
                            .build())
                    .getMirrored();
        } catch (StatusException | AgoraException silentOrFollowing) {
            return false;
        }
    }

    <T> T ask(TableDefinition known, Runnable check, Call<T> call) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        TableDefinition stream = known;
        for (Duration pause = FIRST_PAUSE; ; pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE)) {
            List<SiteId> holders = stream.placement().fragments().get(0).holders();
            SiteId likely = lastLeaders.getIfPresent(stream.id());
            List<AgoraException> silences = new ArrayList<>();
            for (SiteId holder : holders.stream()
                    .sorted(Comparator.comparing(site -> !site.equals(likely)))
                    .toList()) {
                check.run();
                try {
                    T answer = call.make(holder, LoggingGrpc.newBlockingV2Stub(peers.channel(holder)));
                    lastLeaders.put(stream.id(), holder);
                    return answer;
                } catch (StatusException | AgoraException e) {
                    AgoraException failure =
                            e instanceof AgoraException own ? own : Failures.fromAwaitedCall(e, holder);
                    if (!passes(failure)) {
                        throw failure;
                    } else if (failure.is(Problem.UNREACHABLE)) {
                        silences.add(failure);
                        lastLeaders.invalidate(stream.id());
                    }
                }
            }
            catalog.refresh(known.id(), List.of());
            stream = catalog.table(known.id())
                    .orElseThrow(() -> silences.isEmpty()
                            ? Problem.NO_SUCH_TABLE.with(known.name().name())
                            : silences.get(0));
            if ((silences.size() == holders.size()
                            && holders.equals(
                                    stream.placement().fragments().get(0).holders()))
                    || System.nanoTime() - deadline > 0) {
                throw leaderless(stream, silences);
            }
            Uninterruptibles.sleepUninterruptibly(pause);
        }
    }

    /** Whether another holder, or the same one a little later, may do better. */
    static boolean passes(AgoraException failure) {
        return failure.is(Problem.NOT_SERVING)
                || failure.is(Problem.UNREACHABLE)
                || failure.is(Problem.OUTCOME_UNKNOWN);
    }

    private static AgoraException leaderless(TableDefinition stream, List<AgoraException> silences) {
        Fragment fragment = stream.placement().fragments().get(0);
        AgoraException failure = silences.isEmpty()
                ? Problem.UNREACHABLE.with(
                        fragment.owner(),
                        "it is not serving stream \"" + stream.name().name() + "\"")
                : silences.get(0);
        return fragment.copies().isEmpty()
                ? failure
                : failure.hint(
                        "A stream waits for its standby. If one of its two sites is gone for good, ALTER STREAM ... DROP COPY or PROMOTE COPY lets the other go on alone.");
    }
}
