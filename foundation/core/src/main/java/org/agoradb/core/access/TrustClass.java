package org.agoradb.core.access;

import org.agoradb.core.id.SiteId;

/** A set of sites that one site's owner has named in its config. */
public record TrustClass(SiteId site, String name) {
    @Override
    public String toString() {
        return "trust class \"" + name + "\" of site " + site;
    }
}
