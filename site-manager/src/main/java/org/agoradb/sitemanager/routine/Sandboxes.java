package org.agoradb.sitemanager.routine;

import org.agoradb.core.plan.Routine;

/** Where users' functions run. */
public interface Sandboxes {
    /** Fetches and compiles the code if need be. {@code check} may stop the wait by throwing. */
    Hire hire(Routine routine, Runnable check);
}
