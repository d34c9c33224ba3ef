package org.agoradb.cli.backup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;

/** A backup's folder. It is whole once it has its checksums, which are in the form that {@code sha256sum -c} reads. */
record Archive(Path folder) {
    private static final String MANIFEST = "manifest.json";
    private static final String CHECKSUMS = "SHA256SUMS";
    private static final Pattern CHECKSUM = Pattern.compile("(\\p{XDigit}{64}) [ *](\\w[\\w.-]*)");
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    /** Takes an empty folder for one backup, so that no other writes there too. */
    void claim() throws IOException {
        Files.createDirectories(folder);
        if (!files().isEmpty()) {
            throw Problem.CANNOT_BACK_UP.with(folder + " is not empty");
        }
        Files.createFile(folder.resolve(MANIFEST));
    }

    /** A name that any file system takes, whatever the table is called. */
    static String partName(int table, Manifest.Item item, int part) {
        String name = (item.schema() + "." + item.name()).replaceAll("[^\\w.]", "_");
        return String.format(Locale.ROOT, "%04d-%.100s-%04d.parquet", table, name, part);
    }

    Path file(Manifest.Part part) {
        return folder.resolve(part.file());
    }

    void seal(Manifest manifest) throws IOException {
        Files.writeString(
                folder.resolve(MANIFEST), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(manifest) + "\n");
        StringBuilder checksums = new StringBuilder();
        for (String name : names(manifest)) {
            sync(folder.resolve(name));
            checksums.append(checksum(name)).append("  ").append(name).append('\n');
        }
        Path draft = Files.writeString(folder.resolve(CHECKSUMS + ".draft"), checksums);
        sync(draft);
        Files.move(draft, folder.resolve(CHECKSUMS), StandardCopyOption.ATOMIC_MOVE);
        sync(folder);
    }

    /** Removes what a failed attempt wrote. */
    void clear() throws IOException {
        for (Path file : files()) {
            if (file.getFileName().toString().matches("manifest\\.json|SHA256SUMS.*|\\d{4,}-.*\\.parquet")) {
                Files.delete(file);
            }
        }
    }

    /** The manifest, once every file has been found to be as it was written. */
    Manifest verified() throws IOException {
        if (!Files.exists(folder.resolve(MANIFEST))) {
            throw Problem.CANNOT_RESTORE.with(folder + " holds no backup: it has no " + MANIFEST);
        } else if (!Files.exists(folder.resolve(CHECKSUMS))) {
            throw Problem.CANNOT_RESTORE.with(
                    "the backup in " + folder + " was never finished, or was copied in part: it has no " + CHECKSUMS);
        }
        Manifest manifest = manifest();
        Map<String, String> checksums = new HashMap<>();
        CHECKSUM.matcher(Files.readString(folder.resolve(CHECKSUMS), StandardCharsets.ISO_8859_1))
                .results()
                .forEach(line -> checksums.put(line.group(2), line.group(1)));
        for (String name : names(manifest)) {
            if (!checksums.containsKey(name)) {
                throw damaged(name, "is not listed in " + CHECKSUMS);
            } else if (!Files.exists(folder.resolve(name))) {
                throw damaged(name, "is missing");
            } else if (!checksum(name).equals(checksums.get(name))) {
                throw damaged(name, "does not match its checksum");
            }
        }
        return manifest;
    }

    private Manifest manifest() throws IOException {
        try {
            JsonNode tree = JSON.readTree(Files.readAllBytes(folder.resolve(MANIFEST)));
            int format = tree.path("format").asInt();
            if (format > Manifest.FORMAT) {
                throw Problem.CANNOT_RESTORE.with("the backup has format " + format
                        + ", and this Agora reads only up to " + Manifest.FORMAT + ": use a newer one");
            } else if (format < 1) {
                throw damaged(MANIFEST, "names no format");
            }
            return JSON.treeToValue(tree, Manifest.class);
        } catch (JsonProcessingException e) {
            throw damaged(MANIFEST, "cannot be read: " + e.getOriginalMessage());
        }
    }

    private static List<String> names(Manifest manifest) {
        Stream<String> parts =
                manifest.items().stream().flatMap(item -> item.parts().stream()).map(Manifest.Part::file);
        return Stream.concat(Stream.of(MANIFEST), parts).toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private String checksum(String name) throws IOException {
        return MoreFiles.asByteSource(folder.resolve(name))
                .hash(Hashing.sha256())
                .toString();
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            file.force(true);
        }
    }

    private AgoraException damaged(String name, String how) {
        return Problem.CANNOT_RESTORE.with("the backup is damaged: " + folder.resolve(name) + " " + how);
    }
}
