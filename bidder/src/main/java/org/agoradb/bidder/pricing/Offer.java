package org.agoradb.bidder.pricing;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;

/**
 * Lower prices until a time. For anyone it is a sale, for one buyer a coupon, and with a payment up front a contract.
 *
 * @param until in the site's zone
 * @param tasks how many each buyer may have under it
 */
record Offer(
        String name,
        LocalDateTime until,
        Optional<SiteId> buyer,
        OptionalLong tasks,
        Optional<Money> prepaid,
        Adjustment adjustment,
        String terms) {
    private static final Pattern NOT_IN_NAMES = Pattern.compile("[^\\p{L}\\p{N}_ -]");
    private static final int LONGEST_NAME = 64;

    static List<Offer> in(Section top) {
        Map<String, Offer> offers = new LinkedHashMap<>();
        for (Section section : top.sections(
                "offer", "name", "until", "buyer", "tasks", "prepaid", "when", "multiply", "add", "price")) {
            Offer offer = of(section);
            if (offers.put(offer.name, offer) != null) {
                throw section.mistake("name", "another offer is named '" + offer.name + "'");
            }
        }
        return List.copyOf(offers.values());
    }

    /** With another end it is another offer, which nobody has used or paid for. */
    String id() {
        return name + " until " + until;
    }

    boolean isOpenTo(SiteId site, LocalDateTime now) {
        return now.isBefore(until) && buyer.orElse(site).equals(site);
    }

    static String name(Section section, String key) {
        String name = Formula.composed(section.requiredText(key));
        Matcher stray = NOT_IN_NAMES.matcher(name);
        if (stray.find()) {
            throw section.mistake(
                    key,
                    "an offer's name has only letters, digits, blanks, - and _, and not U+%04X"
                            .formatted(stray.group().codePointAt(0)));
        } else if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw section.mistake(key, "an offer's name has 1 to " + LONGEST_NAME + " characters");
        }
        return name;
    }

    static SiteId site(Section section, String key) {
        String name = section.requiredText(key);
        if (!name.matches("[a-z][a-z0-9_]*")) {
            throw section.mistake(key, "'" + name + "' is not a site's name");
        }
        return new SiteId(name);
    }

    private static Offer of(Section section) {
        Adjustment.requireOne(section, "an offer", "multiply", "add", "price");
        Adjustment adjustment = Adjustment.in(section);
        String action = adjustment.action().key();
        return new Offer(
                name(section, "name"),
                until(section),
                section.text("buyer").map(text -> site(section, "buyer")),
                tasks(section),
                Policy.amount(section, "prepaid").map(Money::ofCredits),
                adjustment,
                action + " " + section.value(action).orElseThrow()
                        + section.text("when").map(when -> " when " + when).orElse(""));
    }

    private static OptionalLong tasks(Section section) {
        Optional<Object> tasks = section.value("tasks");
        if (tasks.isEmpty()) {
            return OptionalLong.empty();
        } else if (tasks.get() instanceof Long count && count > 0) {
            return OptionalLong.of(count);
        }
        throw section.mistake("tasks", "'tasks' must be a whole number, 1 or more");
    }

    private static LocalDateTime until(Section section) {
        Object until = section.value("until").orElse("");
        if (until instanceof LocalDate lastDay) {
            return lastDay.plusDays(1).atStartOfDay();
        } else if (until instanceof LocalDateTime local) {
            return local;
        } else if (until instanceof OffsetDateTime moment) {
            return moment.atZoneSameInstant(ZoneId.systemDefault()).toLocalDateTime();
        }
        throw section.mistake(
                "until", "an offer needs 'until', without quotes, such as 2027-01-31 or 2027-01-31T18:00:00");
    }
}
