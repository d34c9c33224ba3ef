package org.agoradb.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.agoradb.core.time.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path folder;

    @Test
    void keepsRecordsAndTheClockCeilingAcrossARestart() {
        try (Storage storage = Storage.open(folder)) {
            storage.records("one").put("a", ByteString.copyFromUtf8("1"));
            storage.records("one").put("a ", ByteString.copyFromUtf8("2"));
            storage.records("one").put("a", ByteString.copyFromUtf8("3"));
            storage.records("two").put("a", ByteString.EMPTY);
            storage.records("two").remove("a");
            storage.clockCeiling().raise(new Timestamp(42));
        }
        try (Storage storage = Storage.open(folder)) {
            assertThat(storage.records("one").all())
                    .isEqualTo(Map.of("a", ByteString.copyFromUtf8("3"), "a ", ByteString.copyFromUtf8("2")));
            assertThat(storage.records("two").get("a")).isEmpty();
            assertThat(storage.clockCeiling().read()).isEqualTo(new Timestamp(42));
        }
    }

    @Test
    void refusesAFolderThatIsInUse() {
        try (Storage first = Storage.open(folder)) {
            assertThatThrownBy(() -> Storage.open(first.path())).hasMessageContaining("is in use");
        }
    }

    @Test
    void refusesAFolderOfANewerFormat() throws IOException {
        Files.writeString(folder.resolve("format"), (DataFolder.FORMAT + 1) + "\r\n");

        assertThatThrownBy(() -> Storage.open(folder)).hasMessageContaining("it has format " + (DataFolder.FORMAT + 1));
        assertThat(folder.resolve("derby")).doesNotExist();
    }

    @Test
    void aNewFolderIsClosedToOtherUsers(@TempDir Path parent) throws Exception {
        Storage.open(parent.resolve("data")).close();

        assertThat(Files.getPosixFilePermissions(parent.resolve("data")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
}
