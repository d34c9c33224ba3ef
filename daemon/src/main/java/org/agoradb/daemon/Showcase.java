package org.agoradb.daemon;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.agoradb.bidder.pricing.Counter;
import org.agoradb.bidder.pricing.Policy;
import org.agoradb.coordinator.system.PagesLocator;
import org.agoradb.coordinator.system.PagesTables;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.schema.Fragment;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Advertisements;
import org.agoradb.yellowpages.Attributes;
import org.agoradb.yellowpages.Shopfront;

/** What this site shows in the yellow pages: its cycles, its offers, its data and its functions. */
record Showcase(Premises premises, Counter counter, Supplier<Policy> policy) implements Shopfront {
    @Override
    public double load() {
        return premises.load();
    }

    @Override
    public boolean isContractor() {
        return counter.margin().isPresent() || premises.trader().acquisitions().buys();
    }

    @Override
    public boolean hasOfferFor(SiteId buyer) {
        return counter.hasOfferFor(buyer);
    }

    @Override
    public List<Advertisement> advertisements() {
        Policy prices = policy.get();
        List<Advertisement> all = new ArrayList<>();
        all.add(Shopfront.cycles(Premises.CORES, prices.perCpuSecond()));
        counter.advertisements().forEach(offer -> all.add(advertisement(offer)));
        all.addAll(PagesLocator.advertisements(premises.self(), premises.holdings(), prices.perGigabyteRead()));
        all.addAll(premises.functions().advertisements());
        return all;
    }

    @Override
    public List<Advertisements.Fragment> fragments() {
        List<Advertisements.Fragment> owned = new ArrayList<>();
        for (TableDefinition table : premises.holdings().tables()) {
            for (Fragment fragment : table.placement().fragments()) {
                if (fragment.owner().equals(premises.self())) {
                    FragmentStatistics size = table.access().trust().isPresent()
                            ? FragmentStatistics.EMPTY
                            : premises.holdings().of(new FragmentId(table.id(), fragment.number()));
                    owned.add(Advertisements.Fragment.newBuilder()
                            .setSchema(table.name().schema())
                            .setTable(table.name().name())
                            .setNumber(fragment.number())
                            .setRows(size.rows())
                            .setBytes(size.bytes())
                            .build());
                }
            }
        }
        return owned;
    }

    private static Advertisement advertisement(Counter.Advertised offer) {
        Advertisement.Builder shown = Advertisement.newBuilder()
                .setKind(
                        offer.prepaid().isPresent()
                                ? Advertisement.Kind.CONTRACT
                                : offer.buyer().isPresent() ? Advertisement.Kind.COUPON : Advertisement.Kind.SALE)
                .setName(offer.name())
                .addAttributes(Attributes.of(PagesTables.TERMS, offer.terms()))
                .addAttributes(Attributes.of(PagesTables.UNTIL, offer.until().toEpochMilli() / 1e3))
                .addAttributes(Attributes.of(PagesTables.TASKS_USED, (double) offer.used()));
        offer.tasks().ifPresent(tasks -> shown.addAttributes(Attributes.of(PagesTables.TASKS, (double) tasks)));
        offer.buyer().ifPresent(buyer -> shown.addAttributes(Attributes.of(Attributes.BUYER, buyer.name())));
        offer.holders().forEach(holder -> shown.addAttributes(Attributes.of(Attributes.HELD_BY, holder)));
        offer.prepaid().ifPresent(price -> shown.setPriceMicros(price.micros()));
        return shown.build();
    }
}
