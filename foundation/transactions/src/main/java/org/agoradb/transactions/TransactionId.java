package org.agoradb.transactions;

import org.agoradb.core.id.SiteId;

/** Names a transaction by the site that decides it and a reading of that site's clock, which never repeats. */
public record TransactionId(SiteId home, long number) {
    @Override
    public String toString() {
        return home + "/" + number;
    }
}
