package org.agoradb.sitemanager.engine;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.agoradb.sitemanager.exchange.Batch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Shows batches of one schema as the stream that DuckDB reads. */
final class BatchReader extends ArrowReader {
    private final Schema schema;
    private final Iterator<Batch> rest;

    BatchReader(List<Batch> batches, BufferAllocator memory) {
        super(memory);
        this.schema = batches.get(0).schema();
        this.rest = batches.iterator();
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (!rest.hasNext()) {
            return false;
        }
        new VectorLoader(getVectorSchemaRoot()).load(rest.next().columns());
        return true;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
        return schema;
    }
}
