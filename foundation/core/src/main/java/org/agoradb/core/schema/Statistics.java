package org.agoradb.core.schema;

import java.util.Optional;
import java.util.Set;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;

/** The statistics that a site has at hand. */
public interface Statistics {
    /** {@link FragmentStatistics#EMPTY} when nothing is known. */
    FragmentStatistics of(FragmentId fragment);

    /** The only sites that may learn all of them, by the trust classes that this site is in; empty if any may. */
    default Optional<Set<SiteId>> audience() {
        return Optional.empty();
    }
}
