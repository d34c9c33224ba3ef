package org.agoradb.daemon;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.TradingTerms;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.agoradb.fragmentmarket.trade.Trader;
import org.agoradb.proto.Deal;

/** The system tables that show a site's trading. */
final class TradeTables {
    private TradeTables() {}

    static List<SystemTable> of(SiteId self, Trader trader) {
        return List.of(trades(trader), traders(self, trader));
    }

    private static SystemTable trades(Trader trader) {
        return new Columns<Deal>()
                .text("site", Deal::getSite)
                .add(
                        "traded_at",
                        SqlType.TIMESTAMPTZ,
                        deal -> Instant.EPOCH.plus(deal.getAtMicros(), ChronoUnit.MICROS))
                .text("kind", deal -> deal.getKind().name().toLowerCase(Locale.ROOT))
                .text("table_schema", Deal::getSchema)
                .text("table_name", Deal::getTable)
                .add("fragment_id", SqlType.BIGINT, deal ->
                        (long) deal.getFragment().getNumber())
                .text("seller", Deal::getSeller)
                .text("buyer", Deal::getBuyer)
                .credits("price", deal -> Optional.of(new Money(deal.getPriceMicros())))
                .add("bytes", SqlType.BIGINT, Deal::getBytes)
                .text("reason", Deal::getReason)
                .table("trades", trader::trades);
    }

    private static SystemTable traders(SiteId self, Trader trader) {
        return new Columns<TradingTerms>()
                .text("site", terms -> self)
                .text("buys", TradingTerms::buys)
                .text("sells", TradingTerms::sells)
                .add("bytes", SqlType.BIGINT, terms -> trader.bytesHeld())
                .add(
                        "quota_bytes",
                        SqlType.BIGINT,
                        terms -> terms.quotaBytes().isPresent()
                                ? terms.quotaBytes().getAsLong()
                                : null)
                .table("traders", () -> List.of(trader.terms()));
    }
}
