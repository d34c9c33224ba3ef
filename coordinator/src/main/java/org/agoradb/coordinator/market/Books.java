package org.agoradb.coordinator.market;

import java.util.function.Supplier;
import org.agoradb.core.market.Money;

/** The home site's accounts, as buying a query needs them. Every call is on the query's path. */
public interface Books {

    /** Throws {@code 53A03} unless the requester can pay this much. */
    void checkCredit(String requester, Money cost);

    /** Lists a query as running, until it is recorded or withdrawn. Any thread may ask how far it is. */
    void open(String query, Supplier<Receipt> soFar);

    /** The query is to be planned again, under another id. */
    void withdraw(String query);

    /** Called once for each query that was put on the market, however it ended. Gives what its user was charged. */
    Money record(Receipt receipt);
}
