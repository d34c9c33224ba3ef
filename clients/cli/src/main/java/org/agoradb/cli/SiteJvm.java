package org.agoradb.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.daemon.SiteFolder;

/** Prints the JVM options that depend on the site, one a line. The launcher runs it first, with the site's arguments. */
public final class SiteJvm {
    private static final String DIR = "--dir";

    /** The young generation is a third of this, and a batch that outlives two collections of it is copied on and on. */
    private static final long FIRST_HEAP_MIB = 768;

    private SiteJvm() {}

    public static void main(String[] arguments) {
        Memory memory = memory(arguments);
        long heap = memory.heap() >> 20;
        List<String> options = new ArrayList<>(List.of(
                "-Xms" + Math.min(heap, FIRST_HEAP_MIB) + "m",
                "-Xmx" + heap + "m",
                "-XX:MaxDirectMemorySize=" + memory.direct()));
        options.addAll(new ClassArchive().options(memory.heap()));
        options.forEach(System.out::println);
    }

    /** Whatever is wrong with the arguments or the file is left for the site itself to report. */
    private static Memory memory(String[] arguments) {
        try {
            for (int i = 1; i < arguments.length; i++) {
                if (arguments[i - 1].equals(DIR)) {
                    return memory(arguments[i]);
                } else if (arguments[i].startsWith(DIR + "=")) {
                    return memory(arguments[i].substring(DIR.length() + 1));
                }
            }
            return Memory.usual();
        } catch (AgoraException | InvalidPathException e) {
            return Memory.usual();
        }
    }

    private static Memory memory(String folder) {
        return new SiteFolder(Path.of(folder)).config().memory();
    }
}
