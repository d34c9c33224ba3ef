package org.agoradb.optimizer.fragment;

import java.util.Optional;
import org.agoradb.core.id.SiteId;

/** A place for one part of a piece. The free slots of one layout differ by number. */
record Slot(Optional<SiteId> holder, int number) {
    /** The only slot of a piece that needs no fragment and is not divided. */
    static final Slot ANYWHERE = new Slot(Optional.empty(), 0);

    static Slot at(SiteId holder) {
        return new Slot(Optional.of(holder), 0);
    }
}
