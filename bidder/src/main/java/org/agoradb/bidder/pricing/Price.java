package org.agoradb.bidder.pricing;

import org.agoradb.core.market.Money;

/** A policy's answer for one job. */
public sealed interface Price {
    record Asked(Money cost) implements Price {}

    record Refused(String reason) implements Price {}
}
