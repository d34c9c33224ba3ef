package org.agoradb.streams.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agoradb.proto.StreamEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentsTest {
    private static final long FOREVER = Long.MAX_VALUE;

    /** Appends of two entries each, stamped with their index. */
    private static List<StreamEntry> entries(int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(index -> StreamEntry.newBuilder()
                        .setIndex(index)
                        .setStamp(index)
                        .setMore(index % 2 == 1)
                        .addEvents(ByteString.copyFromUtf8("event"))
                        .build())
                .toList();
    }

    private static Segments opened(Path folder, long keep) throws IOException {
        Segments segments = new Segments(folder);
        segments.recover(keep, append -> {});
        return segments;
    }

    private static List<StreamEntry> read(Segments segments) throws IOException {
        List<StreamEntry> entries = new ArrayList<>();
        try (Segments.Reader reader = segments.new Reader()) {
            for (long index = segments.first(); index <= segments.last().getIndex(); index++) {
                entries.add(reader.read(index).orElseThrow());
            }
        }
        return entries;
    }

    @Property(tries = 30, seed = "1")
    void aCrashInMidWriteLeavesTheWholeAppendsBeforeIt(@ForAll @IntRange(min = 1, max = 100) int lost)
            throws IOException {
        Path folder = Files.createTempDirectory("log");
        try (Segments segments = opened(folder, FOREVER)) {
            segments.write(entries(1, 10), FOREVER);
        }
        Path file = MoreFiles.listFiles(folder).get(0);
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - lost));

        try (Segments segments = opened(folder, FOREVER)) {
            int kept = 2 * ((whole.length - lost) / (whole.length / 5));
            assertThat(segments.last().getIndex()).isEqualTo(kept);
            segments.write(entries(kept + 1, 12), FOREVER);
            assertThat(read(segments)).isEqualTo(entries(1, 12));
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Test
    void damageBeforeTheEndIsAnErrorAndCutsNothing(@TempDir Path folder) throws IOException {
        try (Segments segments = opened(folder, FOREVER)) {
            segments.write(entries(1, 10), FOREVER);
        }
        Path file = MoreFiles.listFiles(folder).get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 5 - 1] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> opened(folder, FOREVER).close()).hasMessageContaining("is damaged");
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    void oldFilesAreForgottenAndUndoneEntriesCutAcrossFiles(@TempDir Path folder) throws IOException {
        try (Segments segments = opened(folder, FOREVER)) {
            segments.write(entries(1, 16), 3);
            segments.forget(7);
            assertThat(read(segments)).isEqualTo(entries(5, 16));
        }
        try (Segments segments = opened(folder, 11)) {
            assertThat(read(segments)).isEqualTo(entries(5, 10));
        }
    }
}
