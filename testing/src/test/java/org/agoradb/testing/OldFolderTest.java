package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

/** Each archive is a data folder as a release wrote it. */
class OldFolderTest {
    @Test
    void aFolderOfTheFirstFormatOpensWholeAndItsFragmentsCanChange() throws Exception {
        try (Federation federation = Federation.of(1)) {
            federation.stop(1);
            Path data = federation.folder(1).path().resolve("data");
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
            unpack("/folders/format-1.zip", data);

            federation.start(1);

            try (Client client = federation.connect(1)) {
                assertThat(client.rows("SELECT * FROM shop.item ORDER BY id"))
                        .containsExactly("1|awl|2.25|7", "2|búðir|20.00|7", "4|drum|40.00|7");
                assertThat(client.failure("UPDATE shop.item SET price = 0")).startsWith("23514");
                client.run(
                        "ALTER TABLE shop.item COALESCE FRAGMENTS 1, 2",
                        "INSERT INTO shop.item (name, price) VALUES ('easel', 50)");
                assertThat(client.rows("SELECT id FROM shop.item WHERE name IN ('awl', 'easel') ORDER BY id"))
                        .containsExactly("1", "5");
                assertThat(client.rows("SELECT * FROM shop.dear ORDER BY name"))
                        .containsExactly("búðir", "drum", "easel");
            }
            assertThat(data.resolve("format")).content().isNotEqualTo("1\n");
        }
    }

    @Test
    void aFolderOfTheSecondFormatOpensWholeAndItsTablesCanBeGranted() throws Exception {
        try (Federation federation = Federation.of(1)) {
            federation.stop(1);
            Path data = federation.folder(1).path().resolve("data");
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
            unpack("/folders/format-2.zip", data);
            federation.start(1);

            try (Client admin = federation.connect(1)) {
                assertThat(admin.rows("SELECT * FROM item ORDER BY id")).containsExactly("1|awl|2.25", "2|drum|40.00");
                admin.run(
                        "CREATE USER ann", "GRANT SELECT ON total, dear TO ann", "GRANT SELECT (name) ON item TO ann");
                admin.run("DELETE FROM item WHERE id = 1", "REFRESH MATERIALIZED VIEW total");
            }
            federation.stop(1);
            federation.start(1);
            try (Client ann = Client.of(federation.url(1) + "?user=ann")) {
                assertThat(ann.rows("SELECT name, (SELECT * FROM total) FROM item"))
                        .containsExactly("drum|40.00");
                assertThat(ann.failure("SELECT * FROM dear")).startsWith("42501");
                assertThat(ann.failure("DROP VIEW dear")).startsWith("42501");
            }
        }
    }

    private static void unpack(String archive, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(OldFolderTest.class.getResourceAsStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }
}
