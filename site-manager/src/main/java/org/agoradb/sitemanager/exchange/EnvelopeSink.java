package org.agoradb.sitemanager.exchange;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Envelope;

/** A link's consumer at another site that expects few rows: they wait here for their end, and go in one message. */
final class EnvelopeSink implements Sink {
    static final long MOST_BYTES = 256 << 10;

    private final Consumer<Envelope.Builder> post;
    private final List<Batch> held = new ArrayList<>();
    private long bytes;
    private boolean answered;

    EnvelopeSink(Consumer<Envelope.Builder> post) {
        this.post = post;
    }

    @Override
    public boolean ready() {
        return true;
    }

    @Override
    public synchronized boolean hasRoomFor(Batch batch) {
        return bytes + batch.bytes() <= MOST_BYTES;
    }

    @Override
    public synchronized long accept(Batch batch) {
        if (answered) {
            batch.close();
            return 0;
        }
        held.add(batch);
        bytes += batch.bytes();
        return batch.bytes();
    }

    /** An empty envelope tells the consumer to pull instead. */
    @Override
    public synchronized List<Batch> divert() {
        List<Batch> batches = List.copyOf(held);
        held.clear();
        answer(Envelope.newBuilder());
        return batches;
    }

    @Override
    public synchronized void end(long rows) {
        Envelope.Builder envelope = Envelope.newBuilder();
        held.stream().limit(1).forEach(first -> envelope.addParcels(ParcelSender.schemaOf(first)));
        held.forEach(batch -> envelope.addParcelsBuilder().setLastPart(ParcelSender.serialize(batch)));
        envelope.addParcelsBuilder().setRowCount(rows);
        answer(envelope);
    }

    @Override
    public synchronized void fail(AgoraException failure) {
        answer(Envelope.newBuilder().setFailure(Failures.encode(failure)));
    }

    /** The consumer has gone. */
    synchronized void drop() {
        answered = true;
        held.forEach(Batch::close);
        held.clear();
    }

    private void answer(Envelope.Builder envelope) {
        boolean awaited = !answered;
        drop();
        if (awaited) {
            post.accept(envelope);
        }
    }
}
