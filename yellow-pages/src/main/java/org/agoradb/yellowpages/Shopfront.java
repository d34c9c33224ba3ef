package org.agoradb.yellowpages;

import java.util.List;
import org.agoradb.core.id.SiteId;

/** What this site shows to the others. */
public interface Shopfront {
    /** Running tasks for each core. */
    double load();

    /** Whether it bids for work that it would buy from others, or buy fragments for. */
    boolean isContractor();

    /** Whether a buyer could use one of its sales, coupons or contracts now. */
    boolean hasOfferFor(SiteId buyer);

    List<Advertisement> advertisements();
}
