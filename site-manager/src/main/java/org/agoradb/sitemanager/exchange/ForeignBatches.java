package org.agoradb.sitemanager.exchange;

import com.google.common.base.Utf8;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.sql.Date;
import java.sql.Time;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.type.Interval;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BufferLayout;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads the batches that another site sends. Arrow and DuckDB follow a batch's lengths and offsets without looking, so one
 * that is wrong would crash the process, or show it memory that is not the batch's.
 */
final class ForeignBatches {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ForeignBatches() {}

    static Schema schema(ByteString bytes) {
        try {
            Schema schema = Schema.deserializeMessage(ByteBuffer.wrap(bytes.toByteArray()));
            for (Field field : schema.getFields()) {
                require(field.getChildren().isEmpty() && field.getDictionary() == null && isPlain(field.getType()));
                Types.getMinorTypeForArrowType(field.getType());
            }
            return schema;
        } catch (RuntimeException e) {
            throw malformed();
        }
    }

    static Batch batch(Schema schema, ByteString bytes, BufferAllocator memory) {
        Batch batch = new Batch(schema, read(bytes, memory));
        try {
            Iterator<ArrowBuf> buffers = batch.columns().getBuffers().iterator();
            require(batch.rows() >= 0
                    && batch.columns().getNodes().size() == schema.getFields().size());
            for (int i = 0; i < schema.getFields().size(); i++) {
                checkColumn(
                        schema.getFields().get(i).getType(),
                        batch.columns().getNodes().get(i),
                        batch.rows(),
                        buffers);
            }
            require(!buffers.hasNext());
            return batch;
        } catch (RuntimeException e) {
            batch.close();
            throw malformed();
        }
    }

    private static boolean isPlain(ArrowType type) {
        return switch (type.getTypeID()) {
            case Null, Bool, Int, FloatingPoint, Decimal, Date, Time, Timestamp, Interval, Utf8, Binary -> true;
            default -> false;
        };
    }

    private static ArrowRecordBatch read(ByteString bytes, BufferAllocator memory) {
        try (ReadChannel channel = new ReadChannel(Channels.newChannel(bytes.newInput()))) {
            MessageMetadataResult message = MessageSerializer.readMessage(channel);
            RecordBatch header = (RecordBatch) message.getMessage().header(new RecordBatch());
            long length = message.getMessageBodyLength();
            require(message.headerType() == MessageHeader.RecordBatch && header.compression() == null);
            require(length == bytes.size() - channel.bytesRead() && header.length() == (int) header.length());
            for (int i = 0; i < header.buffersLength(); i++) {
                Objects.checkFromIndexSize(
                        header.buffers(i).offset(), header.buffers(i).length(), length);
            }
            for (int i = 0; i < header.nodesLength(); i++) {
                require(header.nodes(i).length() == header.length());
                Objects.checkIndex(header.nodes(i).nullCount(), header.length() + 1);
            }
            return MessageSerializer.deserializeRecordBatch(
                    message, MessageSerializer.readMessageBody(channel, length, memory));
        } catch (OutOfMemoryException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw malformed();
        }
    }

    private static void checkColumn(ArrowType type, ArrowFieldNode node, long rows, Iterator<ArrowBuf> buffers) {
        List<BufferLayout> layouts = TypeLayout.getTypeLayout(type).getBufferLayouts();
        if (layouts.isEmpty()) {
            return;
        }
        ArrowBuf validity = buffers.next();
        require(8 * validity.capacity() >= rows || (validity.capacity() == 0 && node.getNullCount() == 0));
        ArrowBuf values = buffers.next();
        if (layouts.size() == 2) {
            require(8 * values.capacity() >= rows * layouts.get(1).getTypeBitWidth());
        } else {
            checkOffsets(values, buffers.next(), rows, type instanceof ArrowType.Utf8);
        }
    }

    private static void checkOffsets(ArrowBuf offsets, ArrowBuf data, long rows, boolean text) {
        if (rows == 0) {
            require(offsets.capacity() < Integer.BYTES || offsets.getInt(0) == 0);
            return;
        }
        require(offsets.capacity() >= Integer.BYTES * (rows + 1));
        int end = offsets.getInt(Integer.BYTES * rows);
        require(end >= 0 && end <= data.capacity());
        boolean wide = text && !isAscii(data, end);
        int previous = 0;
        for (long row = 0; row <= rows; row++) {
            int offset = offsets.getInt(Integer.BYTES * row);
            require(offset >= previous && offset <= end);
            require(!wide
                    || UnsafeByteOperations.unsafeWrap(data.nioBuffer(previous, offset - previous))
                            .isValidUtf8());
            previous = offset;
        }
    }

    private static boolean isAscii(ArrowBuf data, int end) {
        long bits = 0;
        int at = 0;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            bits |= data.getLong(at);
        }
        for (; at < end; at++) {
            bits |= data.getByte(at);
        }
        return (bits & HIGH_BITS) == 0;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw malformed();
        }
    }

    static AgoraException malformed() {
        return Problem.MALFORMED_MESSAGE.with("a batch of rows cannot be read");
    }
}
