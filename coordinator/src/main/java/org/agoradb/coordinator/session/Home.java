package org.agoradb.coordinator.session;

import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.catalog.Catalog;
import org.agoradb.coordinator.market.Buyer;
import org.agoradb.coordinator.system.SystemSchema;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Optimizer;
import org.agoradb.transactions.Oversight;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.YellowPages;

/** What the sessions of one site share. */
public record Home(
        Optimizer optimizer,
        Catalog catalog,
        YellowPages yellowPages,
        Buyer buyer,
        Oversight oversight,
        Supplier<Writer> writers) {
    /** Plans against the catalog, which refreshes itself and plans again if something seems to be missing. */
    <T> T plan(String schema, Instant now, Function<Context, T> planner) {
        Directory directory = yellowPages.directory();
        return catalog.resolve(definitions -> planner.apply(new Context(
                new SystemSchema(definitions, yellowPages, oversight),
                catalog,
                directory.self(),
                directory.sitesUp(),
                schema,
                now)));
    }
}
