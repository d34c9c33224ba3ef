package org.agoradb.bidder.pricing;

import org.agoradb.core.market.Capacity;
import java.util.OptionalDouble;

import dev.cel.runtime.CelEvaluationException;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.config.Section;
import org.agoradb.core.market.Money;

/** The contents of one valid {@code pricing.toml}. */
public final class Policy {
    private static final double BYTES_PER_GB = 1e9;

    private record Rule(Formula when, Formula multiply, Optional<String> refuse) {}

    private final double cpuSecond;
    private final double gbRead;
    private final double gbSent;
    private final List<Rule> rules;
private final Capacity capacity;
private final OptionalDouble margin;

    private Policy(Section top) {
        Optional<Section> rates = top.section("rates", "cpu_second", "gb_read", "gb_sent");
        cpuSecond = rates.flatMap(section -> rate(section, "cpu_second")).orElse(1.0);
        gbRead = rates.flatMap(section -> rate(section, "gb_read")).orElse(0.1);
        gbSent = rates.flatMap(section -> rate(section, "gb_sent")).orElse(0.5);
        capacity = Capacity.in(top);
margin = top.section("subcontract", "margin").map(section -> OptionalDouble.of(rate(section, "margin").orElse(0.0))).orElse(OptionalDouble.empty());
rules = top.sections("rule", "when", "multiply", "refuse").stream()
                .map(Policy::rule)
                .toList();
    }

    public static Policy parse(String file, String text) {
        return new Policy(Section.parse(file, text, "rates", "rule", "capacity", "subcontract")); }

Capacity capacity() { return capacity; }

OptionalDouble margin() { return margin; }

    /** A rule that cannot be evaluated refuses the job: its owner's intent is unknown. */
    public Price price(Job job) {
        double credits = job.usage().cpuSeconds() * cpuSecond
                + job.usage().bytesRead() / BYTES_PER_GB * gbRead
                + job.usage().bytesSent() / BYTES_PER_GB * gbSent;
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            try {
                if (!(Boolean) rule.when().evaluate(job)) {
                    continue;
                }
                if (rule.refuse().isPresent()) {
                    return new Price.Refused(rule.refuse().get());
                }
                double factor = ((Number) rule.multiply().evaluate(job)).doubleValue();
                if (!isAmount(factor)) {
                    return new Price.Refused("pricing rule " + (i + 1) + " multiplies by " + factor);
                }
                credits *= factor;
            } catch (CelEvaluationException e) {
                return new Price.Refused("pricing rule " + (i + 1) + " failed: " + e.getMessage());
            }
        }
        return new Price.Asked(Money.ofCredits(credits));
    }

    private static Optional<Double> rate(Section rates, String key) {
        Optional<Double> rate = rates.number(key);
        if (rate.isPresent() && !isAmount(rate.get())) {
            throw rates.mistake(key, "'" + key + "' must be zero or more");
        }
        return rate;
    }

    private static Rule rule(Section rule) {
        if (rule.value("multiply").isPresent() == rule.value("refuse").isPresent()) {
            throw rule.mistake("when", "a rule needs either 'multiply' or 'refuse'");
        }
        if (rule.value("multiply").orElse(1) instanceof Number factor && !isAmount(factor.doubleValue())) {
            throw rule.mistake("multiply", "'multiply' must be zero or more");
        }
        return new Rule(Formula.condition(rule, "when"), Formula.number(rule, "multiply"), rule.text("refuse"));
    }

    private static boolean isAmount(double number) {
        return Double.isFinite(number) && number >= 0;
    }
}
