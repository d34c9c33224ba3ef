package org.agoradb.sitemanager.exchange;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows in Arrow's columnar form. Whoever holds a batch must close it or hand it on. */
public record Batch(Schema schema, ArrowRecordBatch columns) implements AutoCloseable {
    private static final int MOST_BYTES = 8 << 20;

    /** A query has a few batches under way at a site, and some dozens of queries are to fit side by side. */
    private static final int BATCHES_IN_MEMORY = 96;

    private static final int MOST_ROWS = 32_768;
    private static final int LEAST_ROWS = 256;

    /** Text and bytes of no declared length could be of any, so they are allowed this much. */
    private static final int UNBOUNDED_BYTES = 4096;

    /** How many rows of these columns make a batch. DuckDB builds each whole, outside its own limit. */
    public static int rowsOf(List<Column> columns, BufferAllocator memory) {
        long width = 1;
        for (Column column : columns) {
            SqlType type = column.type();
            boolean varies = type.isText() || type.is(SqlType.Kind.BYTEA);
            width += !varies ? type.typicalBytes() : type.precision() == 0 ? UNBOUNDED_BYTES : type.precision();
        }
        return (int) Math.max(LEAST_ROWS, Math.min(MOST_ROWS, usualBytes(memory) / width));
    }

    static long usualBytes(BufferAllocator memory) {
        return Math.min(MOST_BYTES, memory.getLimit() / BATCHES_IN_MEMORY);
    }

    /** Whether batches are to be passed on one at a time rather than gathered, so that many tasks fit side by side. */
    public static boolean areCrowded(BufferAllocator memory) {
        return memory.getAllocatedMemory() > memory.getLimit() / 4;
    }

    /** What a failure in work on batches means. Arrow has an exception of its own for running out of memory. */
    public static AgoraException explain(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(OutOfMemoryException.class::isInstance)
                ? AgoraException.outOfMemory("the site has no room left for rows on their way between tasks")
                : AgoraException.of(failure);
    }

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

    /** Takes itself over, and gives its rows from one position up to another. */
    public Batch slice(int from, int to, BufferAllocator memory) {
        if (from == 0 && to == rows()) {
            return this;
        }
        try (Batch whole = this;
                VectorSchemaRoot vectors = whole.open(memory)) {
            return Selection.of(vectors, IntStream.range(from, to).toArray(), memory);
        }
    }

    List<Types.MinorType> layout() {
        return schema.getFields().stream()
                .map(field -> Types.getMinorTypeForArrowType(field.getType()))
                .toList();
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
