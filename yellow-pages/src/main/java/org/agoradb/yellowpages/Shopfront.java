package org.agoradb.yellowpages;

import java.util.List;

/** What this site shows to the others. */
public interface Shopfront {
    /** Running tasks for each core. */
    double load();

    List<Advertisement> advertisements();
}
