package org.agoradb.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.daemon.SiteConfig;
import org.agoradb.daemon.SiteFolder;

/** Prints the JVM options that depend on the site, one a line. The launcher runs it first, with the site's arguments. */
public final class SiteJvm {
    private static final String DIR = "--dir";

    /** The young generation is a third of this, and a batch that outlives two collections of it is copied on and on. */
    private static final long FIRST_HEAP_MIB = 768;

    private SiteJvm() {}

    public static void main(String[] arguments) {
        Optional<SiteConfig> config = config(arguments);
        Memory memory = config.map(SiteConfig::memory).orElseGet(Memory::usual);
        long heap = memory.heap() >> 20;
        List<String> options = new ArrayList<>(List.of(
                "-Xms" + Math.min(heap, FIRST_HEAP_MIB) + "m",
                "-Xmx" + heap + "m",
                "-XX:MaxDirectMemorySize=" + memory.direct()));
        config.ifPresent(site -> site.cores().ifPresent(cores -> options.add("-XX:ActiveProcessorCount=" + cores)));
        options.addAll(new ClassArchive().options(memory.heap()));
        options.forEach(System.out::println);
    }

    /** Whatever is wrong with the arguments or the file is left for the site itself to report. */
    private static Optional<SiteConfig> config(String[] arguments) {
        try {
            for (int i = 1; i < arguments.length; i++) {
                if (arguments[i - 1].equals(DIR)) {
                    return config(arguments[i]);
                } else if (arguments[i].startsWith(DIR + "=")) {
                    return config(arguments[i].substring(DIR.length() + 1));
                }
            }
            return Optional.empty();
        } catch (AgoraException | InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static Optional<SiteConfig> config(String folder) {
        return Optional.of(new SiteFolder(Path.of(folder)).config());
    }
}
