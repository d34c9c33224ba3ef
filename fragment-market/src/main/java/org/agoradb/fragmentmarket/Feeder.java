package org.agoradb.fragmentmarket;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Values;
import org.agoradb.core.wire.Outlet;
import org.agoradb.core.wire.Unary;
import org.agoradb.core.wire.ValueCodec;
import org.agoradb.proto.FeedBatch;
import org.agoradb.proto.FeedRequest;
import org.agoradb.proto.FeedingGrpc;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.Value;
import org.agoradb.storage.ChangeConsumer;
import org.agoradb.storage.FragmentState;
import org.agoradb.storage.Fragments;
import org.agoradb.storage.RowReader;
import org.agoradb.transactions.Reading;
import org.agoradb.transactions.Snapshot;
import org.jspecify.annotations.Nullable;

/** An owner's side: it sends its fragments' changes to whoever follows them. */
final class Feeder extends FeedingGrpc.FeedingImplBase {
    private static final int BATCH_CHANGES = 4000;
    private static final long BATCH_BYTES = 2 << 20;
    private static final int SAMPLED_KEYS = 1001;

    private final Depot depot;
    private final Throttle throttle;
    private final Executor threads;

    Feeder(Depot depot, Throttle throttle, Executor threads) {
        this.depot = depot;
        this.throttle = throttle;
        this.threads = threads;
    }

    @Override
    public void follow(FeedRequest request, StreamObserver<FeedBatch> answer) {
        Sending sending = new Sending(request, new Outlet<>(answer));
        threads.execute(sending::run);
    }

    @Override
    public void median(FragmentRef ref, StreamObserver<Value> answer) {
        Unary.reply(answer, () -> completedFuture(ValueCodec.encode(median(sample(id(ref))))));
    }

    private List<Object> sample(FragmentId fragment) {
        TableDefinition table = table(fragment);
        int position = table.position(table.placement().keyColumn());
        List<Object> sample = new ArrayList<>();
        AtomicLong seen = new AtomicLong();
        Timestamp now = depot.transactions().watermark(fragment);
        depot.storage().reader().scan(fragment, table, now, Optional.empty(), (rowId, values) -> {
            Object key = values.get(position);
            if (key != null) {
                long place = ThreadLocalRandom.current().nextLong(seen.incrementAndGet());
                if (sample.size() < SAMPLED_KEYS) {
                    sample.add(key);
                } else if (place < SAMPLED_KEYS) {
                    sample.set((int) place, key);
                }
            }
        });
        return sample;
    }

    private static @Nullable Object median(List<Object> keys) {
        keys.sort(Values::compare);
        return keys.subList(keys.size() / 2, keys.size()).stream()
                .filter(key -> Values.compare(key, keys.get(0)) > 0)
                .findFirst()
                .orElse(null);
    }

    private TableDefinition table(FragmentId fragment) {
        depot.holdings().requireCurrent(fragment);
        return depot.holdings().table(fragment.table()).orElseThrow(() -> Problem.STALE.with("a dropped table"));
    }

    private static FragmentId id(FragmentRef ref) {
        return new FragmentId(TableId.parse(ref.getTable()), ref.getNumber());
    }

    /** One stretch of one feed. */
    private final class Sending implements ChangeConsumer {
        private final FeedRequest request;
        private final FragmentId fragment;
        private final Outlet<FeedBatch> follower;
        private final RowReader reader = depot.storage().reader();
        private final Stopwatch work = Stopwatch.createStarted();
        private final FeedBatch.Builder batch = FeedBatch.newBuilder();
        private long bytes;
        private volatile boolean abandoned;

        Sending(FeedRequest request, Outlet<FeedBatch> follower) {
            this.request = request;
            this.fragment = id(request.getFragment());
            this.follower = follower;
            follower.whenAbandoned(() -> abandoned = true);
        }

        void run() {
            try {
                send(new Timestamp(request.getAfter()), new Timestamp(request.getUpTo()));
                follower.complete();
            } catch (RuntimeException e) {
                follower.fail(e);
            }
        }

        private void send(Timestamp after, Timestamp upTo) {
            depot.transactions().awaitReadable(List.of(Reading.whole(fragment)), Snapshot.of(upTo), this::checkWanted);
            TableDefinition table = table(fragment);
            if (table.version() != request.getTableVersion()
                    || depot.holdings().served(fragment).epoch() != request.getEpoch()) {
                throw Problem.STALE.with(table.name());
            }
            hold(after);
            reader.changes(fragment, table, after, upTo, this);
            hold(after);
            Fragments stored = depot.storage().fragments();
            FragmentState state = stored.state(fragment).orElseThrow(() -> Problem.STALE.with(table.name()));
            batch.getEndBuilder()
                    .setLastCommit(Comparators.min(upTo, state.lastCommit()).micros())
                    .setForgotten(state.forgotten().micros())
                    .setNextRow(stored.nextRow(fragment, table))
                    .setIdentitiesTaken(depot.holdings().numbering().identitiesTaken(table.id()));
            follower.send(batch.build());
        }

        private void hold(Timestamp after) {
            depot.storage()
                    .collector()
                    .hold(fragment, request.getFollower(), after, Duration.ofNanos(request.getHoldNanos()));
        }

        @Override
        public void inserted(long rowId, Timestamp at, List<@Nullable Object> values) {
            add(FeedBatch.Change.newBuilder()
                    .setRowId(rowId)
                    .setTime(at.micros())
                    .setValues(ValueCodec.encodeRow(values))
                    .build());
        }

        @Override
        public void deleted(long rowId, Timestamp at) {
            add(FeedBatch.Change.newBuilder()
                    .setRowId(rowId)
                    .setTime(at.micros())
                    .build());
        }

        private void add(FeedBatch.Change change) {
            batch.addChanges(change);
            bytes += change.getSerializedSize();
            if (batch.getChangesCount() < BATCH_CHANGES && bytes < BATCH_BYTES) {
                return;
            }
            if (request.getBackground()) {
                throttle.restAfter(work);
            }
            follower.awaitRoom();
            checkWanted();
            follower.send(batch.build());
            batch.clear();
            bytes = 0;
            work.reset().start();
        }

        private void checkWanted() {
            if (abandoned) {
                throw Problem.CANCELLED.with("the follower's going away");
            } else if (reader.isInTheWay(fragment)) {
                throw Problem.WRITE_CONFLICT.with("another transaction is changing the table's definition");
            }
        }
    }
}
