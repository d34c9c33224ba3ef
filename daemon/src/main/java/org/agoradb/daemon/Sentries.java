package org.agoradb.daemon;

import io.grpc.BindableService;
import java.util.List;
import java.util.function.Supplier;
import org.agoradb.bidder.Bidder;
import org.agoradb.catalog.Catalog;
import org.agoradb.coordinator.session.Warden;
import org.agoradb.core.command.Publisher;
import org.agoradb.core.id.SiteId;
import org.agoradb.fragmentmarket.Depot;
import org.agoradb.security.Checkpoint;
import org.agoradb.security.Customs;
import org.agoradb.security.Denials;
import org.agoradb.security.GuardedMarket;
import org.agoradb.security.Inspector;
import org.agoradb.security.Keepers;
import org.agoradb.security.Leases;
import org.agoradb.security.Roster;
import org.agoradb.security.Safeguards;

/** What holds users and other sites to the grants on a site's data, wired together. */
final class Sentries {
    final Keepers keepers;
    final Leases leases;
    final Checkpoint checkpoint;
    final Warden warden;
    final Inspector inspector;

    private final Customs customs;
    private final Denials denials;

    Sentries(Defences defences, Depot depot, Catalog catalog, Supplier<List<SiteId>> sitesUp, Publisher publisher) {
        SiteId self = defences.self;
        Roster roster = defences.roster;
        Supplier<Safeguards> safeguards = defences.config::safeguards;
        inspector = new Inspector(self, depot.holdings(), catalog::definitions, roster, safeguards);
        denials = defences.denials;
        keepers = new Keepers(self, roster, safeguards, depot.peers(), sitesUp);
        leases = new Leases(self, depot.holdings(), roster, safeguards, depot.peers());
        checkpoint = new Checkpoint(inspector, depot.transactions().oversight(), denials);
        customs = new Customs(inspector, leases, roster, defences.warrants, safeguards);
        warden = new Warden(self, roster, keepers, catalog, safeguards, denials, publisher);
    }

    List<BindableService> services(Bidder bidder) {
        return List.of(keepers, leases, new GuardedMarket(bidder, customs, denials));
    }
}
