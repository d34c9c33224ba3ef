package org.agoradb.bench.scale;

import io.grpc.Channel;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.agoradb.bidder.FragmentSupply;
import org.agoradb.bidder.Suppliers;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Task;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.RequestForBids;

/** A simulated site's policy has it buy neither work nor fragments, so its bidder finds nobody to buy them from. */
final class NoTrade implements Suppliers, FragmentSupply {
    @Override
    public Map<SiteId, Quotes> canvass(RequestForBids request) {
        return Map.of();
    }

    @Override
    public Optional<SiteId> idlest(Task task, Collection<String> except) {
        return Optional.empty();
    }

    @Override
    public Optional<Outlay> quote(FragmentId fragment) {
        return Optional.empty();
    }

    @Override
    public FragmentStatistics of(FragmentId fragment) {
        return FragmentStatistics.EMPTY;
    }

    @Override
    public Channel channel(SiteId site) {
        throw unoffered();
    }

    @Override
    public void pay(String attempt, Bid bid, Duration actual) {
        throw unoffered();
    }

    @Override
    public Money buy(FragmentId fragment, String reason, Runnable check) {
        throw unoffered();
    }

    private static IllegalStateException unoffered() {
        return new IllegalStateException("nothing was offered that could be bought");
    }
}
