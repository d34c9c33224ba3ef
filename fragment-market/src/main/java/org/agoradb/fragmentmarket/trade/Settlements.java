package org.agoradb.fragmentmarket.trade;

import java.util.Comparator;
import java.util.List;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.Deal;
import org.agoradb.storage.Records;

/** Does this site's part of each deal that took effect. Every step can be repeated, so a crash neither loses nor doubles one. */
final class Settlements {
    private static final int KEPT_TRADES = 1000;

    private final History history;
    private final Ledger ledger;
    private final Records trades;

    Settlements(History history, Ledger ledger, Records trades) {
        this.history = history;
        this.ledger = ledger;
        this.trades = trades;
    }

    void settle(Deal deal, List<FragmentId> replaced, List<FragmentId> made) {
        if (isSelf(deal.getBuyer())) {
            String what = deal.getKind() == Deal.Kind.COPY ? "copy of fragment " : "fragment ";
            ledger.payOnce(
                    deal.getId(),
                    new SiteId(deal.getSeller()),
                    new Money(deal.getPriceMicros()),
                    what + deal.getFragment().getNumber() + " of " + deal.getSchema() + "." + deal.getTable(),
                    "");
            ledger.flush();
        }
        history.once(deal.getId(), () -> handOver(deal, replaced, made));
        if (isSelf(deal.getSite())) {
            trades.put(deal.getId(), deal.toByteString());
            List<Deal> all = trades();
            all.subList(0, Math.max(0, all.size() - KEPT_TRADES)).forEach(old -> trades.remove(old.getId()));
        }
    }

    /** Those that this site decided on, oldest first. */
    List<Deal> trades() {
        return trades.all().values().stream()
                .map(record -> Records.parse(Deal.parser(), record))
                .sorted(Comparator.comparingLong(Deal::getAtMicros))
                .toList();
    }

    private void handOver(Deal deal, List<FragmentId> replaced, List<FragmentId> made) {
        FragmentId fragment = Lot.id(deal.getFragment());
        switch (deal.getKind()) {
            case SALE -> {
                if (isSelf(deal.getBuyer())) {
                    history.add(fragment, Demand.decode(deal.getGoodwill()));
                } else if (isSelf(deal.getSeller())) {
                    history.add(fragment, history.take(fragment).own());
                }
            }
            case COPY -> {
                if (isSelf(deal.getBuyer())) {
                    history.markBought(fragment);
                }
            }
            case SPLIT, COALESCE -> {
                Demand whole = replaced.stream().map(history::take).reduce(Demand.NONE, Demand::plus);
                made.forEach(part -> history.add(part, whole.times(1.0 / made.size())));
                if (history.isBought(fragment)) {
                    made.forEach(history::markBought);
                }
            }
            default -> {}
        }
    }

    private boolean isSelf(String site) {
        return ledger.self().name().equals(site);
    }
}
