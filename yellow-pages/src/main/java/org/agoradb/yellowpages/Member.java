package org.agoradb.yellowpages;

import org.agoradb.core.id.SiteId;

/** A site as this one last heard of it. */
public record Member(SiteId site, String address, boolean up, double load) {}
