package org.agoradb.streams.host;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.FeedBatch;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.FeedingGrpc;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.Round;
import org.agoradb.proto.Row;

/** Follows a table's change feed for one scan, so that each event meets the table as it was when the event was logged. */
final class TableFeed {
    private static final long MOST_ROWS = 500_000;
    private static final long MOST_BYTES = 64 << 20;
    private static final int MOST_TRIES = 10;
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration HOLD = Duration.ofMinutes(1);
    private static final Duration DEADLINE = Duration.ofMinutes(1);

    private record Timed(long time, Round.Change change) {}

    private final Venue site;
    private final Scan scan;
    private final int number;
    private final String name;
    private final Queue<Timed> pending = new ArrayDeque<>();
    private List<Fragment> followed = List.of();
    private long through;

    /** It shows the table as of no earlier time than this. */
    private long since;

    private long rows;
    private long bytes;

    TableFeed(Venue site, Scan scan, int number, long since) {
        this.site = site;
        this.scan = scan;
        this.number = number;
        this.since = since;
        this.name = site.self() + "/" + UUID.randomUUID();
    }

    /** Adds the changes up to a stamp that it has not given yet. */
    void addUpTo(long stamp, List<Round.Change> changes, Runnable check) {
        for (int tries = 1; stamp > through; tries++) {
            check.run();
            try {
                fetch(site.transactions()
                        .after(new Timestamp(Math.max(stamp, since)))
                        .micros());
            } catch (AgoraException e) {
                if (tries == MOST_TRIES
                        || !(e.is(Problem.STALE) || e.is(Problem.WRITE_CONFLICT) || e.is(Problem.SNAPSHOT_TOO_OLD))) {
                    throw e;
                }
                followed = e.is(Problem.SNAPSHOT_TOO_OLD) ? List.of() : followed;
                Uninterruptibles.sleepUninterruptibly(PAUSE.multipliedBy(tries - 1L));
                site.catalog().refresh(scan.table(), List.of());
            }
        }
        while (!pending.isEmpty() && pending.element().time <= Math.max(stamp, since)) {
            changes.add(pending.remove().change);
        }
    }

    /** Rows have other addresses after their fragments have changed, so the copy then starts over. */
    private void fetch(long upTo) {
        TableDefinition table = site.table(scan);
        boolean anew = !table.placement().fragments().equals(followed);
        List<Timed> fetched = new ArrayList<>();
        bytes = 0;
        for (Fragment fragment : table.placement().fragments()) {
            FeedRequest request = FeedRequest.newBuilder()
                    .setFragment(FragmentRef.newBuilder()
                            .setTable(table.id().toString())
                            .setNumber(fragment.number()))
                    .setTableVersion(table.version())
                    .setEpoch(fragment.epoch())
                    .setAfter(anew ? 0 : through)
                    .setUpTo(upTo)
                    .setFollower(name)
                    .setHoldNanos(HOLD.toNanos())
                    .build();
            long forgotten = receive(
                    site.catalog().currentHolder(fragment),
                    request,
                    change -> fetched.add(new Timed(change.getTime(), change(change, table, fragment))));
            since = anew ? Math.max(since, forgotten) : since;
        }
        if (anew) {
            pending.clear();
            pending.add(new Timed(
                    0, Round.Change.newBuilder().setScan(number).setReset(true).build()));
        }
        fetched.sort(Comparator.comparingLong(Timed::time));
        pending.addAll(fetched);
        rows = (anew ? 0 : rows)
                + fetched.stream()
                        .mapToLong(timed -> timed.change.hasValues() ? 1 : -1)
                        .sum();
        if (rows > MOST_ROWS) {
            throw tooLarge();
        }
        followed = table.placement().fragments();
        through = upTo;
    }

    /** Gives the time up to which the holder has forgotten the fragment's past. */
    private long receive(SiteId holder, FeedRequest request, Consumer<FeedBatch.Change> changes) {
        BlockingClientCall<?, FeedBatch> feed = FeedingGrpc.newBlockingV2Stub(
                        site.peers().channel(holder))
                .withDeadlineAfter(DEADLINE)
                .follow(request);
        try {
            for (FeedBatch batch = feed.read(); batch != null; batch = feed.read()) {
                batch.getChangesList().forEach(changes);
                if (batch.hasEnd()) {
                    return batch.getEnd().getForgotten();
                }
            }
            throw Problem.MALFORMED_MESSAGE.with("a change feed without its end");
        } catch (StatusException e) {
            throw Failures.fromAwaitedCall(e, holder);
        } catch (InterruptedException e) {
            throw AgoraException.interrupted();
        } finally {
            feed.cancel("it has been read", null);
        }
    }

    private Round.Change change(FeedBatch.Change change, TableDefinition table, Fragment fragment) {
        Round.Change.Builder own = Round.Change.newBuilder()
                .setScan(number)
                .setFragment(fragment.number())
                .setRowId(change.getRowId());
        if (change.hasValues()) {
            Row.Builder values = Row.newBuilder();
            scan.columnIds().forEach(id -> values.addValues(change.getValues().getValues(table.position(id))));
            own.setValues(values.build().toByteString());
        }
        Round.Change built = own.build();
        bytes += built.getSerializedSize();
        if (bytes > MOST_BYTES) {
            throw tooLarge();
        }
        return built;
    }

    private AgoraException tooLarge() {
        return Problem.PAST_LIMIT
                .with("a stream can join at most " + MOST_ROWS + " rows, or " + (MOST_BYTES >> 20) + " MiB, of table "
                        + scan.name())
                .hint("Join a materialized view of the part that it needs.");
    }
}
