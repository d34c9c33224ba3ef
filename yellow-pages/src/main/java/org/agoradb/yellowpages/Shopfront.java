package org.agoradb.yellowpages;

import java.util.List;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.Advertisement;
import org.agoradb.proto.Advertisements;

/** What this site shows to the others. */
public interface Shopfront {
    /** Running tasks for each core. */
    double load();

    /** Whether it bids for work that it would buy from others, or buy fragments for. */
    boolean isContractor();

    /** Whether a buyer could use one of its sales, coupons or contracts now. */
    boolean hasOfferFor(SiteId buyer);

    /** The most important come first, and the same ones in the same order each time. */
    List<Advertisement> advertisements();

    /** Those that it owns, for whoever browses. */
    List<Advertisements.Fragment> fragments();

    /** Every site has one of these, by which its neighbours find it. */
    static Advertisement cycles(int cores, Money perSecond) {
        return Advertisement.newBuilder()
                .setKind(Advertisement.Kind.CYCLES)
                .setPriceMicros(perSecond.micros())
                .addAttributes(Attributes.of("cores", cores))
                .build();
    }
}
