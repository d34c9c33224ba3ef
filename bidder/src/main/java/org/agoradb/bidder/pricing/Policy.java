package org.agoradb.bidder.pricing;

import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.agoradb.core.config.Formula;
import org.agoradb.core.config.Section;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.market.Money;
import org.agoradb.core.market.TradingTerms;

/** The contents of one valid {@code pricing.toml}. */
public final class Policy {
    private static final double BYTES_PER_GB = 1e9;

    /** An estimate can be astronomical, and thousands of prices must still add up exactly. */
    private static final double HIGHEST_PRICE = 1e9;

    private static final double HIGHEST_AMOUNT = 1e12;

    private record Rule(Adjustment adjustment, Optional<String> refuse) {}

    /** A price, and the offer that lowered it. */
    record Priced(Price price, Optional<Offer> offer) {}

    /** The owner's order to pay for another site's prepaid offer, if it costs no more than this. */
    record Purchase(SiteId site, String offer, Money most) {}

    private final double cpuSecond;
    private final double gbRead;
    private final double gbSent;
    private final List<Rule> rules;
    private final List<Offer> offers;
    private final List<Purchase> purchases;
    /** By user, with the empty key for all others. */
    private final Map<Optional<String>, Optional<Money>> credits = new HashMap<>();

    private final Capacity capacity;
    private final TradingTerms trading;
    private final OptionalDouble margin;

    private Policy(Section top) {
        Optional<Section> rates = top.section("rates", "cpu_second", "gb_read", "gb_sent");
        cpuSecond = rates.flatMap(section -> amount(section, "cpu_second")).orElse(1.0);
        gbRead = rates.flatMap(section -> amount(section, "gb_read")).orElse(0.1);
        gbSent = rates.flatMap(section -> amount(section, "gb_sent")).orElse(0.5);
        rules = top.sections("rule", "when", "multiply", "add", "price", "refuse").stream()
                .map(Policy::rule)
                .toList();
        offers = Offer.in(top);
        purchases = top.sections("buy", "site", "offer", "prepaid").stream()
                .map(Policy::purchase)
                .toList();
        top.sections("account", "user", "credit").forEach(this::addAccount);
        capacity = Capacity.in(top);
        trading = TradingTerms.in(top, gbSent);
        margin = top.section("subcontract", "margin")
                .map(section -> OptionalDouble.of(amount(section, "margin").orElse(0.0)))
                .orElse(OptionalDouble.empty());
    }

    /** A mistake carries its line and column. */
    public static Policy parse(String file, String text) {
        return new Policy(Section.parse(
                file, text, "rates", "rule", "offer", "buy", "account", "capacity", "subcontract", "market"));
    }

    /** How much a user of this site may spend in all; empty for no limit. */
    public Optional<Money> credit(String user) {
        return credits.getOrDefault(
                Optional.of(Formula.composed(user)), credits.getOrDefault(Optional.<String>empty(), Optional.empty()));
    }

    public Money perCpuSecond() {
        return Money.ofCredits(cpuSecond);
    }

    public Money perGigabyteRead() {
        return Money.ofCredits(gbRead);
    }

    public TradingTerms trading() {
        return trading;
    }

    Capacity capacity() {
        return capacity;
    }

    OptionalDouble margin() {
        return margin;
    }

    List<Offer> offers() {
        return offers;
    }

    boolean hasOfferFor(SiteId buyer, LocalDateTime now, Uses uses) {
        return offers.stream().anyMatch(offer -> offer.isOpenTo(buyer, now) && uses.allows(offer, buyer));
    }

    List<Purchase> purchases() {
        return purchases;
    }

    /** A rule or offer that cannot be evaluated refuses the job: its owner's intent is unknown. */
    Priced price(Job job, Uses uses) {
        double listed = job.usage().cpuSeconds() * cpuSecond
                + job.usage().bytesRead() / BYTES_PER_GB * gbRead
                + job.usage().bytesSent() / BYTES_PER_GB * gbSent;
        Map<String, Object> variables = rules.isEmpty() && offers.isEmpty() ? Map.of() : job.variables();
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            try {
                if (rule.adjustment().matches(variables)) {
                    if (rule.refuse().isPresent()) {
                        return refused(rule.refuse().get());
                    }
                    listed = rule.adjustment().apply(listed, variables);
                }
            } catch (Adjustment.Failure e) {
                return refused("pricing rule " + (i + 1) + " " + e.getMessage());
            }
        }
        return withBestOffer(listed, job, variables, uses);
    }

    private Priced withBestOffer(double listed, Job job, Map<String, Object> variables, Uses uses) {
        double least = listed;
        Optional<Offer> best = Optional.empty();
        for (Offer offer : offers) {
            try {
                if (offer.isOpenTo(job.buyer(), job.time())
                        && uses.allows(offer, job.buyer())
                        && offer.adjustment().matches(variables)) {
                    double offered = offer.adjustment().apply(listed, variables);
                    if (offered < least) {
                        least = offered;
                        best = Optional.of(offer);
                    }
                }
            } catch (Adjustment.Failure e) {
                return refused("offer '" + offer.name() + "' " + e.getMessage());
            }
        }
        return new Priced(new Price.Asked(Money.ofCredits(Math.min(least, HIGHEST_PRICE))), best);
    }

    static Optional<Double> amount(Section section, String key) {
        Optional<Double> amount = section.number(key);
        if (amount.isPresent() && !(Double.isFinite(amount.get()) && amount.get() >= 0)) {
            throw section.mistake(key, "'" + key + "' must be zero or more");
        } else if (amount.orElse(0.0) > HIGHEST_AMOUNT) {
            throw section.mistake(key, "'" + key + "' must be at most 1e12");
        }
        return amount;
    }

    private static Priced refused(String reason) {
        return new Priced(new Price.Refused(reason), Optional.empty());
    }

    private static Rule rule(Section rule) {
        Adjustment.requireOne(rule, "a rule", "multiply", "add", "price", "refuse");
        return new Rule(Adjustment.in(rule), rule.text("refuse"));
    }

    private static Purchase purchase(Section buy) {
        double most = amount(buy, "prepaid")
                .orElseThrow(() -> buy.mistake("prepaid", "'prepaid', the most to pay, is missing"));
        return new Purchase(Offer.site(buy, "site"), Offer.name(buy, "offer"), Money.ofCredits(most));
    }

    private void addAccount(Section account) {
        Optional<String> user = account.text("user").map(Formula::composed);
        if (credits.containsKey(user)) {
            throw account.mistake(
                    "user",
                    "there is already an account for "
                            + user.map(name -> "'" + name + "'").orElse("all other users"));
        }
        credits.put(user, amount(account, "credit").map(Money::ofCredits));
    }
}
