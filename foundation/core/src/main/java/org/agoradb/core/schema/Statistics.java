package org.agoradb.core.schema;

import org.agoradb.core.id.FragmentId;

/** The statistics that a site has at hand. */
public interface Statistics {
    /** {@link FragmentStatistics#EMPTY} when nothing is known. */
    FragmentStatistics of(FragmentId fragment);
}
