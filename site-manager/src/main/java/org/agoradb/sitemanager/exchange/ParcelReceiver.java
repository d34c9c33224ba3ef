package org.agoradb.sitemanager.exchange;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Envelope;
import org.agoradb.proto.ExchangeGrpc;
import org.agoradb.proto.Link;
import org.agoradb.proto.Parcel;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A link's producer at another site: asks for parcels while the inlet has room, and puts their batches together. */
final class ParcelReceiver implements ClientResponseObserver<Link, Parcel>, Inlet.Producer {
    /** A smaller batch is over too soon to be timed. */
    private static final int TIMED_BYTES = 64 << 10;

    /** Hears how long the first batch took to follow its schema, which was sent just ahead of it. */
    interface Gauge {
        void measured(long bytes, Duration time);
    }

    private final SiteId site;
    private final Link link;
    private final ExchangeGrpc.ExchangeStub producer;
    private final Gauge gauge;
    private final BufferAllocator memory;
    private final Context.CancellableContext context = Context.ROOT.withCancellation();
    private final AtomicBoolean paused = new AtomicBoolean();
    private final Sink sink;
    private @Nullable ClientCallStreamObserver<Link> call;
    private @Nullable Schema schema;
    private ByteString parts = ByteString.EMPTY;
    private final Stopwatch firstBatch = Stopwatch.createUnstarted();
    private boolean ended;

    ParcelReceiver(
            Exchanges.Source source,
            ExchangeGrpc.ExchangeStub producer,
            BufferAllocator memory,
            Gauge gauge,
            Function<Inlet.Producer, Sink> connect) {
        this.gauge = gauge;
        this.site = source.site();
        this.link = source.link();
        this.producer = producer;
        this.memory = memory;
        this.sink = connect.apply(this);
    }

    Link link() {
        return link;
    }

    void pull() {
        context.run(() -> producer.pull(link, this));
    }

    /** Takes the answer to a claim. */
    void open(Envelope envelope) {
        if (envelope.hasFailure()) {
            sink.fail(Failures.decode(envelope.getFailure()));
        } else if (envelope.getParcelsCount() == 0) {
            pull();
        } else {
            envelope.getParcelsList().forEach(this::take);
            onCompleted();
        }
    }

    void whenReleased(Runnable action) {
        context.addListener(released -> action.run(), MoreExecutors.directExecutor());
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<Link> call) {
        this.call = call;
        call.disableAutoRequestWithInitial(1);
    }

    @Override
    public void onNext(Parcel parcel) {
        take(parcel);
        if (!sink.ready()) {
            // The wait for room says nothing of the link.
            firstBatch.reset();
        }
        paused.set(true);
        resume();
    }

    private void take(Parcel parcel) {
        try {
            unpack(parcel);
        } catch (AgoraException | OutOfMemoryException | OutOfMemoryError e) {
            sink.fail(Batch.explain(e));
        }
    }

    private void unpack(Parcel parcel) {
        switch (parcel.getContentCase()) {
            case SCHEMA -> {
                schema = ForeignBatches.schema(parcel.getSchema());
                firstBatch.reset().start();
            }
            case PART -> {
                parts = parts.concat(parcel.getPart());
                if (parts.size() > Math.min(memory.getLimit(), Integer.MAX_VALUE / 2)) {
                    throw new OutOfMemoryException();
                }
            }
            case LAST_PART -> {
                ByteString batch = parts.concat(parcel.getLastPart());
                if (call != null && firstBatch.isRunning() && batch.size() >= TIMED_BYTES) {
                    gauge.measured(batch.size(), firstBatch.elapsed());
                }
                firstBatch.reset();
                sink.accept(deserialize(batch));
                parts = ByteString.EMPTY;
            }
            case ROW_COUNT -> {
                ended = true;
                sink.end(parcel.getRowCount());
            }
            case CONTENT_NOT_SET -> {}
        }
    }

    private Batch deserialize(ByteString bytes) {
        if (schema == null) {
            throw ForeignBatches.malformed();
        }
        return ForeignBatches.batch(schema, bytes, memory);
    }

    @Override
    public void resume() {
        if (sink.ready() && paused.compareAndSet(true, false)) {
            requireNonNull(call).request(1);
        }
    }

    @Override
    public void release() {
        context.cancel(null);
    }

    @Override
    public void onError(Throwable failure) {
        if (!ended) {
            sink.fail(Failures.fromAwaitedCall(failure, site));
        }
    }

    @Override
    public void onCompleted() {
        if (!ended) {
            onError(Status.UNAVAILABLE
                    .withDescription("its rows ended without a count")
                    .asException());
        }
    }
}
