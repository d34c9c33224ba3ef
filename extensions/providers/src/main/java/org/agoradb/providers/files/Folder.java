package org.agoradb.providers.files;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.agoradb.core.error.Problem;

/** Which files make which table. Paths come only from listing the folder, never from a table's name. */
final class Folder {
    private static final Pattern EXTENSIONS =
            Pattern.compile("(?i)\\.(csv|tsv|tbl(\\.\\d+)?|json|jsonl|ndjson|parquet)(\\.gz)?$");
    private static final Pattern ANY_EXTENSIONS = Pattern.compile("(?i)(\\.[^.]*)?(\\.gz)?$");

    /** Hidden files, spreadsheets' locks, and the logs and unfinished work of writers such as Spark. */
    private static final Pattern PASSED_OVER = Pattern.compile("[._~]");

    private static final int MOST_FILES = 10_000;

    private final FilesConfig config;
    private final Path root;
    private final Map<String, List<Path>> entries = new TreeMap<>();

    Folder(FilesConfig config) throws IOException {
        this.config = config;
        root = config.folder().toRealPath();
        for (Path entry : list(root)) {
            tableOf(entry)
                    .ifPresent(table -> entries.computeIfAbsent(table, unused -> new ArrayList<>())
                            .add(entry));
        }
    }

    /** Some may turn out to have no parts. */
    List<String> tables() {
        return List.copyOf(entries.keySet());
    }

    List<Part> parts(String table) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (Path entry : entries.getOrDefault(table, List.of())) {
            List<Part> own = new ArrayList<>();
            collect(entry, table, own);
            if (!parts.isEmpty() && !own.isEmpty()) {
                throw Problem.BAD_FILE
                        .with(parts.get(0).name() + " and " + own.get(0).name() + " would both be the table \"" + table
                                + "\"")
                        .hint("Rename one, or put both in a subfolder if they are parts of one table.");
            }
            parts.addAll(own);
        }
        return parts;
    }

    private Optional<String> tableOf(Path entry) {
        String name = entry.getFileName().toString().toLowerCase(Locale.ROOT);
        if (Files.isDirectory(entry)) {
            return Optional.of(name);
        }
        return EXTENSIONS.matcher(name).find()
                ? Optional.of(EXTENSIONS.matcher(name).replaceFirst(""))
                : Optional.of(ANY_EXTENSIONS.matcher(name).replaceFirst("")).filter(this::takesAnyName);
    }

    private boolean takesAnyName(String table) {
        return config.tables().containsKey(table) && config.options(table).format() != null;
    }

    /** A link is followed only to a file, so that no folder is met twice, and only within the root. */
    private void collect(Path entry, String table, List<Part> parts) throws IOException {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            for (Path inner : list(entry)) {
                collect(inner, table, parts);
            }
        } else if (Files.isRegularFile(entry)
                && (takesAnyName(table) || EXTENSIONS.matcher(entry.toString()).find())) {
            Path real = entry.toRealPath();
            if (real.startsWith(root)) {
                parts.add(Part.of(root.relativize(entry).toString(), real));
            }
            if (parts.size() > MOST_FILES) {
                throw Problem.PAST_LIMIT.with(
                        "a table has at most " + MOST_FILES + " files, and \"" + table + "\" has more");
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(
                folder,
                entry -> !PASSED_OVER.matcher(entry.getFileName().toString()).lookingAt())) {
            all.forEach(entries::add);
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        Collections.sort(entries);
        return entries;
    }
}
