package org.agoradb.daemon.identity;

import org.agoradb.core.id.SiteId;

/** Whom a certificate proves its holder to be. One that was issued by hand may pass for both, and a stranger's for neither. */
public record Identity(String name, boolean site, boolean user) {
    public boolean isSite(SiteId expected) {
        return site && name.equals(expected.name());
    }
}
