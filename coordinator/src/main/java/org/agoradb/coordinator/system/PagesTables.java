package org.agoradb.coordinator.system;

import com.google.common.primitives.Longs;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.proto.Advertisement;
import org.agoradb.yellowpages.Attributes;
import org.agoradb.yellowpages.Member;
import org.agoradb.yellowpages.Posting;
import org.agoradb.yellowpages.Rule;
import org.agoradb.yellowpages.YellowPages;
import org.jspecify.annotations.Nullable;

/** The tables that show the yellow pages. */
public final class PagesTables {
    public static final String ADVERTISEMENTS = "advertisements";

    /** The attributes of an offer's advertisement. */
    public static final String TERMS = "terms";

    public static final String TASKS = "tasks";
    public static final String TASKS_USED = "tasks_used";
    public static final String UNTIL = "until";

    private static final Set<Advertisement.Kind> OFFERS =
            Set.of(Advertisement.Kind.SALE, Advertisement.Kind.COUPON, Advertisement.Kind.CONTRACT);

    private PagesTables() {}

    public static SystemTable sites(YellowPages pages) {
        return new Columns<Member>()
                .text("site", Member::site)
                .text("address", Member::address)
                .text("state", member -> member.up() ? "up" : "down")
                .add("load", SqlType.DOUBLE, Member::load)
                .add(
                        "backbone",
                        SqlType.BOOLEAN,
                        member -> pages.directory().servers().contains(member.site()))
                .add("known", SqlType.BOOLEAN, member -> pages.directory().knows(member.site()))
                .table("sites", pages.searches()::everyone);
    }

    /** This site's own rows: the way from it to each other site that it knows to be up. */
    public static SystemTable links(YellowPages pages, Throughputs throughputs) {
        SiteId self = pages.directory().self();
        return new Columns<SiteId>()
                .text("site", peer -> self)
                .text("peer", peer -> peer)
                .millis(
                        "round_trip_ms",
                        peer -> Optional.of(pages.roundTrip(peer)).filter(trip -> !trip.isZero()))
                .add(
                        "bytes_per_second",
                        SqlType.BIGINT,
                        peer -> throughputs.measured(peer).map(Math::round).orElse(null))
                .table(
                        "links",
                        () -> pages.directory().sitesUp().stream()
                                .filter(site -> !site.equals(self))
                                .toList());
    }

    public static SystemTable subscriptions(YellowPages pages) {
        return new Columns<YellowPages.Subscription>()
                .text("rule", YellowPages.Subscription::rule)
                .add("kept", SqlType.BIGINT, subscription -> (long) subscription.kept())
                .table("subscriptions", pages::subscriptions);
    }

    /** {@code offers} has the first of its columns, from the sites themselves. A small federation shows those, as they are fresher. */
    public static SystemTable advertisements(YellowPages pages, SystemTable offers) {
        SystemTable posted = new Columns<Posting>()
                .text("site", Posting::site)
                .text(
                        "offer",
                        posting -> isOffer(posting) ? posting.advertisement().getName() : "")
                .text(
                        "kind",
                        posting -> posting.advertisement().getKind().name().toLowerCase(Locale.ROOT))
                .text("buyer", posting -> text(posting, Attributes.BUYER))
                .text("terms", posting -> text(posting, TERMS))
                .add("tasks", SqlType.BIGINT, posting -> count(posting, TASKS))
                .credits("prepaid", posting -> price(posting).filter(price -> isOffer(posting)))
                .add("expires_at", SqlType.TIMESTAMPTZ, PagesTables::expiry)
                .add("tasks_used", SqlType.BIGINT, posting -> count(posting, TASKS_USED))
                .text("held_by", posting -> text(posting, Attributes.HELD_BY))
                .text("name", posting -> posting.advertisement().getName())
                .text(
                        "themes",
                        posting -> String.join(", ", posting.advertisement().getThemesList()))
                .text(
                        "attributes",
                        posting -> posting.advertisement().getAttributesList().stream()
                                .map(Attributes::spelled)
                                .collect(Collectors.joining(", ")))
                .credits("price", PagesTables::price)
                .add(
                        "issued_at",
                        SqlType.TIMESTAMPTZ,
                        posting -> instant(posting.advertisement().getIssuedMillis()))
                .add("kept", SqlType.BOOLEAN, Posting::kept)
                .table(ADVERTISEMENTS, () -> pages.searches().advertisements(List.of(Rule.EVERYTHING)));
        return new SystemTable(
                posted.name(),
                posted.columnNames(),
                posted.columnTypes(),
                () -> pages.directory().isSmall()
                        ? withLive(posted, offers.rows().get())
                        : posted.rows().get());
    }

    /** The first three columns identify an offer. */
    private static List<List<@Nullable Object>> withLive(SystemTable posted, List<List<@Nullable Object>> offers) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Map<List<@Nullable Object>, List<@Nullable Object>> advertised = new HashMap<>();
        for (List<@Nullable Object> row : posted.rows().get()) {
            if (row.get(1) == null) {
                rows.add(row);
            } else {
                advertised.put(row.subList(0, 3), row);
            }
        }
        for (List<@Nullable Object> offer : offers) {
            List<@Nullable Object> row = new ArrayList<>(advertised.getOrDefault(
                    offer.subList(0, 3),
                    Collections.nCopies(posted.columnNames().size(), null)));
            Collections.copy(row, offer);
            row.set(posted.columnNames().indexOf("name"), offer.get(1));
            rows.add(row);
        }
        return rows;
    }

    private static boolean isOffer(Posting posting) {
        return OFFERS.contains(posting.advertisement().getKind());
    }

    /** An offer ends when its site says, and anything else unless it is renewed. */
    private static @Nullable Instant expiry(Posting posting) {
        return Attributes.number(posting.advertisement(), UNTIL)
                .map(seconds -> instant(Math.round(seconds * 1000)))
                .or(posting::expiresAt)
                .map(time -> time.truncatedTo(ChronoUnit.MICROS))
                .orElse(null);
    }

    /** Another site's number may be no time that SQL has. */
    private static Instant instant(long millis) {
        return Instant.ofEpochMilli(Longs.constrainToRange(
                millis, 0, Instant.parse("9999-12-31T00:00:00Z").toEpochMilli()));
    }

    private static Optional<Money> price(Posting posting) {
        return Optional.of(posting.advertisement())
                .filter(Advertisement::hasPriceMicros)
                .map(priced -> new Money(priced.getPriceMicros()));
    }

    private static String text(Posting posting, String attribute) {
        return String.join(", ", Attributes.texts(posting.advertisement(), attribute));
    }

    private static @Nullable Long count(Posting posting, String attribute) {
        return Attributes.number(posting.advertisement(), attribute)
                .map(Double::longValue)
                .orElse(null);
    }
}
