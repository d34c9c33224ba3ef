package org.agoradb.yellowpages;

import org.agoradb.core.id.SiteId;

/**
 * A site as this one last heard of it.
 *
 * @param contractor whether it bids for work that it would buy from others, or buy fragments for
 * @param hasOffer whether it advertises an offer that this site could use
 */
public record Member(SiteId site, String address, boolean up, double load, boolean contractor, boolean hasOffer) {}
