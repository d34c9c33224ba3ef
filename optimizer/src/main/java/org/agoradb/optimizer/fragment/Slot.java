package org.agoradb.optimizer.fragment;

import java.util.List;
import org.agoradb.core.id.SiteId;

/**
 * A place for one part of a piece. The free slots of one layout differ by number.
 *
 * @param holders an owner, and perhaps the sites that have copies of just these fragments; none for a free slot
 */
record Slot(List<SiteId> holders, int number) {
    /** The only slot of a piece that needs no fragment and is not divided. */
    static final Slot ANYWHERE = new Slot(List.of(), 0);

    static Slot at(List<SiteId> holders) {
        return new Slot(holders, 0);
    }
}
