package org.agoradb.cli;

import java.io.IOException;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** Tells a terminal from a pipe, for each stream by itself, which the JDK cannot. */
final class Terminals {
    private Terminals() {}

    static boolean isAttached(SystemStream stream) throws IOException {
        return TerminalProvider.load("jni").isSystemStream(stream);
    }
}
