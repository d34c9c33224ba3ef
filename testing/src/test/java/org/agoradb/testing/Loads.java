package org.agoradb.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.agoradb.cli.load.LoadOptions;
import org.agoradb.cli.load.Loader;
import picocli.CommandLine;

/** Runs {@code agora load} in this JVM, on files that a test writes. */
final class Loads {
    final StringWriter messages = new StringWriter();

    private final Federation federation;
    private final Path folder;

    Loads(Federation federation, Path folder) {
        this.federation = federation;
        this.folder = folder;
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    void load(String table, String options, Path... files) throws IOException, SQLException {
        load(table, options, InputStream.nullInputStream(), files);
    }

    void load(String table, String options, InputStream input, Path... files) throws IOException, SQLException {
        try (Client client = federation.connect(1)) {
            new Loader(client.connection(), options(options), new PrintWriter(messages), total -> {})
                    .load(table, List.of(files), input);
        }
    }

    /** The SQLSTATE and message, with files named without their folder. */
    String failure(String table, String options, Path... files) {
        return Client.failureOf(() -> load(table, options, files)).replace(folder + "/", "");
    }

    String notes() {
        return messages.toString().replace(folder + "/", "");
    }

    static LoadOptions options(String typed) {
        LoadOptions options = new LoadOptions();
        new CommandLine(options)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .parseArgs(typed.isEmpty() ? new String[0] : typed.split(" ", -1));
        return options;
    }
}
