package org.agoradb.sitemanager.exchange;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows in Arrow's columnar form. Whoever holds a batch must close it or hand it on. */
public record Batch(Schema schema, ArrowRecordBatch columns) implements AutoCloseable {
    /** Shares the buffers that {@code root} holds now. */
    public static Batch of(VectorSchemaRoot root) {
        return new Batch(root.getSchema(), new VectorUnloader(root).getRecordBatch());
    }

    /** Its vectors, which share its buffers and must be closed too. */
    public VectorSchemaRoot open(BufferAllocator memory) {
        VectorSchemaRoot vectors = VectorSchemaRoot.create(schema, memory);
        new VectorLoader(vectors).load(columns);
        return vectors;
    }

    public int rows() {
        return columns.getLength();
    }

    public long bytes() {
        return columns.computeBodyLength();
    }

    @Override
    public void close() {
        columns.close();
    }
}
