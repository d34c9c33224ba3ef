package org.agoradb.sitemanager.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.agoradb.core.error.AgoraException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

class ForeignBatchesTest {
    private static final List<String> WORDS = Arrays.asList("plain", null, "", "caf\u00e9", "\u65e5\u672c");

    private final BufferAllocator memory = new RootAllocator(1 << 20);

    @Test
    void aSoundBatchArrivesWhole() {
        try (memory;
                Batch sent = sample();
                Batch received = ForeignBatches.batch(
                        ForeignBatches.schema(ParcelSender.schemaOf(sent).getSchema()),
                        ParcelSender.serialize(sent),
                        memory);
                VectorSchemaRoot vectors = received.open(memory)) {
            assertThat(IntStream.range(0, 5)
                            .mapToObj(
                                    row -> Objects.toString(vectors.getVector(1).getObject(row), null)))
                    .containsExactlyElementsOf(WORDS);
        }
    }

    /** Closing the allocator fails if a refusal has leaked a buffer. */
    @Test
    void aBatchWithAnyByteChangedIsRefusedOrSound() {
        int refused = 0;
        try (memory;
                Batch sent = sample()) {
            byte[] schema = ParcelSender.schemaOf(sent).getSchema().toByteArray();
            byte[] rows = ParcelSender.serialize(sent).toByteArray();
            for (byte[] part : List.of(schema, rows)) {
                // The first eight hold a length, and a wrong one only asks for a large array.
                for (int at = 8; at < part.length; at++) {
                    for (int flip : List.of(0x01, 0x10, 0xff)) {
                        part[at] ^= (byte) flip;
                        refused += isRefused(schema, rows) ? 1 : 0;
                        part[at] ^= (byte) flip;
                    }
                }
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    private boolean isRefused(byte[] schema, byte[] rows) {
        try (Batch batch = ForeignBatches.batch(
                        ForeignBatches.schema(ByteString.copyFrom(schema)), ByteString.copyFrom(rows), memory);
                VectorSchemaRoot vectors = batch.open(memory)) {
            vectors.getFieldVectors().forEach(vector -> {
                ValueVectorUtility.validate(vector);
                if (vector instanceof VarCharVector text) {
                    text.validateFull();
                }
            });
            return false;
        } catch (AgoraException e) {
            assertThat(e.sqlState()).isEqualTo("08P01");
            return true;
        }
    }

    private Batch sample() {
        BigIntVector numbers = new BigIntVector("n", memory);
        VarCharVector words = new VarCharVector("w", memory);
        try (VectorSchemaRoot vectors = VectorSchemaRoot.of(numbers, words)) {
            for (int row = 0; row < WORDS.size(); row++) {
                numbers.setSafe(row, row);
                if (WORDS.get(row) != null) {
                    words.setSafe(row, WORDS.get(row).getBytes(StandardCharsets.UTF_8));
                }
            }
            vectors.setRowCount(WORDS.size());
            return Batch.of(vectors);
        }
    }
}
