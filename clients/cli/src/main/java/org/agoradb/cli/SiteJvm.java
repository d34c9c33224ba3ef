package org.agoradb.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.AgoraException;
import org.agoradb.daemon.SiteFolder;

/** Prints the JVM options that hold a site to its {@code memory}. The launcher runs it first, with the site's arguments. */
public final class SiteJvm {
    private static final String DIR = "--dir";

    private SiteJvm() {}

    public static void main(String[] arguments) {
        Memory memory = memory(arguments);
        long heap = memory.heap() >> 20;
        System.out.println(
                "-Xms" + Math.min(heap, 256) + "m -Xmx" + heap + "m -XX:MaxDirectMemorySize=" + memory.network());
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
