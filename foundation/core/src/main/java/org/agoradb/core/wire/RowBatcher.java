package org.agoradb.core.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agoradb.proto.Row;
import org.jspecify.annotations.Nullable;

/** Encodes rows and passes them on in batches of about equal size, however wide the rows are. */
public final class RowBatcher {
    private static final int BATCH_BYTES = 64 << 10;
    private static final int FRAMING_BYTES = 2;

    private final Consumer<List<Row>> receiver;
    private List<Row> batch = new ArrayList<>();
    private long bytes;

    public RowBatcher(Consumer<List<Row>> receiver) {
        this.receiver = receiver;
    }

    public void add(List<? extends @Nullable Object> values) {
        Row row = ValueCodec.encodeRow(values);
        batch.add(row);
        bytes += row.getSerializedSize() + FRAMING_BYTES;
        if (bytes >= BATCH_BYTES) {
            flush();
        }
    }

    public void flush() {
        if (!batch.isEmpty()) {
            List<Row> full = batch;
            batch = new ArrayList<>();
            bytes = 0;
            receiver.accept(full);
        }
    }
}
