package org.agoradb.coordinator.market;

import org.agoradb.core.market.Money;

/** The home site's accounts, as buying a query needs them. Both calls are on the query's path. */
public interface Books {

    /** Throws {@code 53A03} unless the requester can pay this much. */
    void checkCredit(String requester, Money cost);

    /** Called once for each query that was put on the market, however it ended. Gives what its user was charged. */
    Money record(Receipt receipt);
}
