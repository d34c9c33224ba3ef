package org.agoradb.yellowpages;

import org.agoradb.core.id.SiteId;

/**
 * A site as this one last heard of it.
 *
 * @param contractor whether it bids for work that it would buy from others
 */
public record Member(SiteId site, String address, boolean up, double load, boolean contractor) {}
