package org.agoradb.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.type.SqlType;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
    @TempDir
    Path folder;

    @Test
    void aDiskThatIsNearlyFullTakesNoNewRowsButStillDeletes() {
        AtomicBoolean room = new AtomicBoolean(true);
        try (StoredTable t = new StoredTable(folder, new Disk("directory", room::get), SqlType.BIGINT)) {
            t.insert(1L);
            t.insert(2L);

            room.set(false);
            assertThatThrownBy(() -> t.insert(3L))
                    .matches(e -> AgoraException.of(e).sqlState().equals("53100"));
            t.commit(List.of(t.idOf(1L)), List.of());
            assertThat(t.rows()).containsExactly(List.of(2L));

            room.set(true);
            t.insert(3L);
            assertThat(t.rows()).containsExactly(List.of(2L), List.of(3L));
        }
    }

    @Test
    void aDiskThatFillsUnderAWriteKeepsWhatWasAcknowledgedAndWorksAgainOnceThereIsRoom() throws IOException {
        try (StoredTable t = new StoredTable(folder, FillingDisk.unannounced(), SqlType.BIGINT)) {
            t.insert(1L);
            Stamp prepared = t.stamp();
            t.write(prepared, List.of(), List.of(List.of(2L)), new Ending.Prepare(ByteString.EMPTY));

            Path full = Files.createFile(folder.resolve("full"));
            Stamp refused = t.stamp();
            List<ThrowableAssert.ThrowingCallable> writes = List.of(
                    () -> t.write(refused, List.of(t.idOf(1L)), List.of(List.of(3L)), new Ending.Commit(t.now())),
                    () -> t.storage.rows().commit(prepared, t.now()),
                    () -> t.storage.records("any").put("name", ByteString.EMPTY));
            writes.forEach(write -> assertThatThrownBy(write)
                    .matches(e -> AgoraException.of(e).sqlState().equals("58030")));

            Files.delete(full);
            t.storage.rows().abort(refused);
            t.storage.rows().commit(prepared, t.now());
            t.insert(4L);
            assertThat(t.rows()).containsExactly(List.of(1L), List.of(2L), List.of(4L));
            t.restart();
            assertThat(t.rows()).containsExactly(List.of(1L), List.of(2L), List.of(4L));
            assertThat(t.state().rows()).isEqualTo(3);
        }
    }
}
