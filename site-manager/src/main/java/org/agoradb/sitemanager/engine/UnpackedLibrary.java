package org.agoradb.sitemanager.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The 70 MB copy of DuckDB that its driver unpacks among the temporary files. The driver removes it in an exit hook, which
 * a site's process never reaches, and does not tell its name; Linux does.
 */
final class UnpackedLibrary {
    private static final Logger LOG = LoggerFactory.getLogger(UnpackedLibrary.class);
    private static final Path MAPPINGS = Path.of("/proc/self/maps");
    private static final Pattern COPY = Pattern.compile("(?m) (/.*/libduckdb_java\\d+\\.so)$");

    private UnpackedLibrary() {}

    /** The process keeps what it has loaded. */
    static void remove() {
        try {
            Matcher copy = COPY.matcher(Files.exists(MAPPINGS) ? Files.readString(MAPPINGS) : "");
            if (copy.find()) {
                Files.deleteIfExists(Path.of(copy.group(1)));
            }
        } catch (IOException e) {
            LOG.warn("DuckDB's library is left among the temporary files: {}", e.getMessage());
        }
    }
}
