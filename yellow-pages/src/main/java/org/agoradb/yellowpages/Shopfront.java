package org.agoradb.yellowpages;

import java.util.List;

/** What this site shows to the others. */
public interface Shopfront {
    /** Running tasks for each core. */
    double load();

    /** Whether it bids for work that it would buy from others. */
    boolean isContractor();

    List<Advertisement> advertisements();
}
