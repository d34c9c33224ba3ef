package org.agoradb.sitemanager.routine;

import java.util.function.Consumer;
import org.agoradb.core.error.AgoraException;

/** One task's use of one function. Nothing that the function remembers outlives it. */
public interface Hire extends AutoCloseable {
    /** Lends this thread a guest that no other is using. After one failure, every later run fails alike. */
    void run(Consumer<Guest> work);

    /** The bytes that the function may hold. */
    long memory();

    /** Ends the calls that are running. Any thread may say so. */
    void stop(AgoraException failure);

    @Override
    void close();
}
