package org.agoradb.yellowpages;

import org.agoradb.core.id.QualifiedName;
import org.agoradb.core.id.SiteId;

/** A fragment that a site says it holds. */
public record Advertisement(SiteId site, QualifiedName table, int fragment, long rows, long bytes) {}
