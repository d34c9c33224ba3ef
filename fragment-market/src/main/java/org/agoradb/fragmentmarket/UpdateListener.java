package org.agoradb.fragmentmarket;

import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;

/** Hears, at a lagging copy, of each stretch of changes that it has taken in. */
public interface UpdateListener {
    void delivered(FragmentId fragment, SiteId owner, long bytes);
}
