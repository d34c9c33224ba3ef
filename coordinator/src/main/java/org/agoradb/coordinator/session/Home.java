package org.agoradb.coordinator.session;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.agoradb.catalog.Catalog;
import org.agoradb.coordinator.market.Buyer;
import org.agoradb.coordinator.system.SystemSchema;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.access.Rights;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.optimizer.Appraiser;
import org.agoradb.optimizer.Context;
import org.agoradb.optimizer.Currency;
import org.agoradb.optimizer.Optimizer;
import org.agoradb.yellowpages.Directory;
import org.agoradb.yellowpages.Member;
import org.agoradb.yellowpages.YellowPages;

/** What the sessions of one site share. */
public record Home(
        Optimizer optimizer,
        Catalog catalog,
        YellowPages yellowPages,
        Buyer buyer,
        List<SystemTable> systemTables,
        Function<String, Writer> writers,
        Warden warden) {
    /** Plans against the catalog, which refreshes itself and plans again if something seems to be missing. */
    <T> T plan(
            Rights rights,
            String schema,
            Instant now,
            Optional<Appraiser> market,
            Currency currency,
            Function<Context, T> planner) {
        Directory directory = yellowPages.directory();
        Function<List<SiteId>, T> among = sites -> catalog.resolve(definitions -> planner.apply(new Context(
                new SystemSchema(
                        definitions,
                        systemTables,
                        rights,
                        warden.safeguards().get().trustClasses()),
                catalog,
                directory.self(),
                sites,
                buyer.auctioneer().usualLink(),
                schema,
                now,
                market,
                currency)));
        try {
            return among.apply(directory.sitesUp());
        } catch (AgoraException e) {
            if (e.is(Problem.NO_SUCH_OBJECT) && !directory.isSmall()) {
                // It may name a site that is a stranger here.
                return among.apply(catalog.everySiteUp());
            }
            // Only a schema's authority knows its views, and only a table's owners know the table.
            Optional<Member> down =
                    directory.members().stream().filter(member -> !member.up()).findFirst();
            boolean missing = e.is(Problem.NO_SUCH_TABLE) || e.is(Problem.NO_SUCH_SCHEMA);
            throw missing && down.isPresent()
                    ? e.hint((e.hint() + " It may be known only to a site that is down, such as "
                                    + down.get().site() + ".")
                            .strip())
                    : e;
        }
    }
}
