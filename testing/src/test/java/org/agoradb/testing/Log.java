package org.agoradb.testing;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** What the sites of this JVM log while it is open. */
final class Log implements AutoCloseable {
    private final PrintStream usual = System.err;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    Log() {
        System.setErr(new PrintStream(kept, true, StandardCharsets.UTF_8));
    }

    String text() {
        return kept.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        System.setErr(usual);
        usual.print(text());
    }
}
