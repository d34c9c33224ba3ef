package org.agoradb.sitemanager.exchange;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Copies some rows of a batch into a new one, a column at a time. */
public final class Selection {
    private Selection() {}

    public static Batch of(VectorSchemaRoot source, int[] rows, BufferAllocator memory) {
        try (VectorSchemaRoot target = VectorSchemaRoot.create(source.getSchema(), memory)) {
            for (int column = 0; column < source.getFieldVectors().size(); column++) {
                copy(source.getVector(column), rows, target.getVector(column));
            }
            target.setRowCount(rows.length);
            return Batch.of(target);
        }
    }

    private static void copy(FieldVector from, int[] rows, FieldVector to) {
        if (from instanceof BaseVariableWidthVector variable) {
            copyVariable(variable, rows, (BaseVariableWidthVector) to);
            copyValidity(from, rows, to);
        } else if (from instanceof BaseFixedWidthVector fixed && fixed.getTypeWidth() >= Integer.BYTES) {
            ((BaseFixedWidthVector) to).allocateNew(rows.length);
            copyFixed(from.getDataBuffer(), rows, fixed.getTypeWidth(), to.getDataBuffer());
            copyValidity(from, rows, to);
        } else {
            for (int i = 0; i < rows.length; i++) {
                to.copyFromSafe(rows[i], i, from);
            }
        }
    }

    private static void copyFixed(ArrowBuf from, int[] rows, long width, ArrowBuf to) {
        if (width == Integer.BYTES) {
            for (int i = 0; i < rows.length; i++) {
                to.setInt(i * width, from.getInt(rows[i] * width));
            }
            return;
        }
        for (long word = 0; word < width; word += Long.BYTES) {
            for (int i = 0; i < rows.length; i++) {
                to.setLong(i * width + word, from.getLong(rows[i] * width + word));
            }
        }
    }

    private static void copyVariable(BaseVariableWidthVector from, int[] rows, BaseVariableWidthVector to) {
        long bytes = 0;
        for (int row : rows) {
            bytes += from.getEndOffset(row) - from.getStartOffset(row);
        }
        to.allocateNew(bytes, rows.length);
        int end = 0;
        for (int i = 0; i < rows.length; i++) {
            int start = from.getStartOffset(rows[i]);
            int length = from.getEndOffset(rows[i]) - start;
            to.getDataBuffer().setBytes(end, from.getDataBuffer(), start, length);
            end += length;
            to.getOffsetBuffer().setInt((i + 1L) * BaseVariableWidthVector.OFFSET_WIDTH, end);
        }
        to.setLastSet(rows.length - 1);
    }

    private static void copyValidity(FieldVector from, int[] rows, FieldVector to) {
        ArrowBuf validity = to.getValidityBuffer();
        validity.setOne(0, (rows.length + 7L) / Byte.SIZE);
        if (from.getNullCount() > 0) {
            for (int i = 0; i < rows.length; i++) {
                if (from.isNull(rows[i])) {
                    BitVectorHelper.unsetBit(validity, i);
                }
            }
        }
    }
}
