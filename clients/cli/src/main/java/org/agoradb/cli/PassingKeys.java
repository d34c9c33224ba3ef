package org.agoradb.cli;

import java.io.IOException;
import java.nio.file.Files;
import org.agoradb.daemon.SiteFolder;

/** Keys of a {@code site.toml} that hold for one run of a benchmark. Each is marked, so that it can be taken out again. */
record PassingKeys(SiteFolder site) {
    private static final String MARK = "# Only for this run of agora bench.\n";

    /** At the top, where it cannot fall into a section. */
    void add(String key, String value) throws IOException {
        Files.writeString(site.configFile(), MARK + key + " = \"" + value + "\"\n" + text());
    }

    void clear() throws IOException {
        Files.writeString(site.configFile(), text().replaceAll(MARK + ".*\n", ""));
    }

    private String text() throws IOException {
        return Files.readString(site.configFile());
    }
}
