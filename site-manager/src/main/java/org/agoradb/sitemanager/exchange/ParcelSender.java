package org.agoradb.sitemanager.exchange;

import com.google.protobuf.ByteString;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.wire.Failures;
import org.agoradb.proto.Parcel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** A link's consumer at another site: writes each batch in Arrow's IPC format, cut into parcels. */
final class ParcelSender implements Sink {
    /** Keeps messages small whatever the width of a row. */
    private static final int PARCEL_BYTES = 1 << 20;

    private static final int HEADER_ALLOWANCE = 4096;

    private final ServerCallStreamObserver<Parcel> call;
    private boolean schemaSent;
    private boolean finished;

    ParcelSender(ServerCallStreamObserver<Parcel> call) {
        this.call = call;
    }

    @Override
    public boolean ready() {
        return call.isReady();
    }

    @Override
    public synchronized void compress() {
        call.setMessageCompression(true);
    }

    @Override
    public synchronized long accept(Batch batch) {
        try (batch) {
            if (finished) {
                return 0;
            }
            ByteString rest = serialize(batch);
            if (!schemaSent) {
                schemaSent = true;
                send(schemaOf(batch));
            }
            long size = rest.size();
            for (; rest.size() > PARCEL_BYTES; rest = rest.substring(PARCEL_BYTES)) {
                send(Parcel.newBuilder()
                        .setPart(rest.substring(0, PARCEL_BYTES))
                        .build());
            }
            send(Parcel.newBuilder().setLastPart(rest).build());
            return size;
        }
    }

    private void send(Parcel parcel) {
        try {
            call.onNext(parcel);
        } catch (OutOfMemoryError e) {
            // gRPC has closed the call, and would refuse to close it again.
            finished = true;
            throw e;
        }
    }

    static Parcel schemaOf(Batch batch) {
        return Parcel.newBuilder()
                .setSchema(ByteString.copyFrom(batch.schema().serializeAsMessage()))
                .build();
    }

    static ByteString serialize(Batch batch) {
        ByteString.Output bytes = ByteString.newOutput(Math.toIntExact(batch.bytes() + HEADER_ALLOWANCE));
        try {
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), batch.columns());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteString();
    }

    @Override
    public synchronized void end(long rows) {
        if (!finished) {
            finished = true;
            send(Parcel.newBuilder().setRowCount(rows).build());
            call.onCompleted();
        }
    }

    @Override
    public synchronized void fail(AgoraException failure) {
        if (!finished) {
            finished = true;
            call.onError(Failures.toStatus(failure));
        }
    }
}
