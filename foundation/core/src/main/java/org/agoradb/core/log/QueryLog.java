package org.agoradb.core.log;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The log of each query and task as it ends, and the id that every line written on a query's behalf carries. */
public final class QueryLog {
    /** The name of the logger, and the key of the id among a line's properties. */
    public static final String NAME = "query";

    private static final Logger LOG = LoggerFactory.getLogger(NAME);

    private QueryLog() {}

    /** Until {@link #leave}, whatever this thread logs carries the id. */
    public static void enter(String query) {
        MDC.put(NAME, query);
    }

    public static void leave() {
        MDC.remove(NAME);
    }

    public static void note(String query, String format, Object... details) {
        String outer = MDC.get(NAME);
        enter(query);
        LOG.info(format, details);
        if (outer == null) {
            leave();
        } else {
            enter(outer);
        }
    }
}
