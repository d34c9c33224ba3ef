package org.agoradb.core.market;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agoradb.core.config.Section;
import org.agoradb.core.schema.TableDefinition;
import org.tomlj.TomlArray;

/**
 * What a site's owner lets it trade by itself.
 *
 * @param tables as {@code schema.table}; absent for all
 * @param horizon the time within which a trade must pay for itself, and over which history fades
 * @param fragmentBytes the size past which it splits a fragment; absent if it neither splits nor coalesces
 * @param gbSent its rate for sending, in credits
 */
public record TradingTerms(
        Goods buys,
        Goods sells,
        Optional<Set<String>> tables,
        Duration horizon,
        OptionalLong quotaBytes,
        OptionalLong fragmentBytes,
        double gbSent) {
    private static final Duration USUAL_HORIZON = Duration.ofMinutes(10);
    private static final Duration SHORTEST_HORIZON = Duration.ofSeconds(1);

    public enum Goods {
        ALL,
        FRAGMENTS,
        COPIES,
        NOTHING;

        public boolean fragments() {
            return this == ALL || this == FRAGMENTS;
        }

        public boolean copies() {
            return this == ALL || this == COPIES;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Reads the {@code [market]} section of a pricing file. Without one, a site trades no table. */
    public static TradingTerms in(Section file, double gbSent) {
        return file.section("market", "buy", "sell", "tables", "horizon", "quota_mb", "fragment_mb")
                .map(market -> new TradingTerms(
                        goods(market, "buy"),
                        goods(market, "sell"),
                        tables(market),
                        horizon(market),
                        bytes(market, "quota_mb"),
                        bytes(market, "fragment_mb"),
                        gbSent))
                .orElse(new TradingTerms(
                        Goods.NOTHING,
                        Goods.NOTHING,
                        Optional.of(Set.of()),
                        USUAL_HORIZON,
                        OptionalLong.empty(),
                        OptionalLong.empty(),
                        gbSent));
    }

    /** A materialized view stays where it was put, since its holder bids with it, a foreign table with its source, and a stream with its log. */
    public boolean covers(TableDefinition table) {
        return table.materialization().isEmpty()
                && table.foreign().isEmpty()
                && table.streaming().isEmpty()
                && tables.map(names -> names.contains(
                                table.name().schema() + "." + table.name().name()))
                        .orElse(true);
    }

    /** How often the site looks for trades. */
    public Duration round() {
        return horizon.dividedBy(10);
    }

    /** For how long it keeps what has come to it. */
    public Duration holdingTime() {
        return horizon.dividedBy(2);
    }

    private static Goods goods(Section market, String key) {
        String word = market.text(key).orElse("all");
        return Stream.of(Goods.values())
                .filter(goods -> goods.toString().equalsIgnoreCase(word.strip()))
                .findFirst()
                .orElseThrow(
                        () -> market.mistake(key, "'" + key + "' must be 'all', 'fragments', 'copies' or 'nothing'"));
    }

    private static Optional<Set<String>> tables(Section market) {
        return market.value("tables").map(value -> {
            if (!(value instanceof TomlArray names)
                    || !names.toList().stream().allMatch(name -> name instanceof String text && !text.isBlank())) {
                throw market.mistake("tables", "'tables' must be a list of names, such as ['public.orders']");
            }
            return names.toList().stream()
                    .map(name -> name.toString().strip())
                    .map(name -> name.contains(".") ? name : "public." + name)
                    .collect(Collectors.toUnmodifiableSet());
        });
    }

    private static Duration horizon(Section market) {
        return market.text("horizon")
                .map(text -> Durations.parse(text)
                        .filter(horizon -> horizon.compareTo(SHORTEST_HORIZON) >= 0)
                        .orElseThrow(() -> market.mistake(
                                "horizon", "'horizon' must be a time from '1s' to a year, such as '10min'")))
                .orElse(USUAL_HORIZON);
    }

    private static OptionalLong bytes(Section market, String key) {
        Optional<Double> megabytes = market.number(key);
        if (megabytes.isPresent() && !(megabytes.get() >= 0.001 && Double.isFinite(megabytes.get()))) {
            throw market.mistake(key, "'" + key + "' must be 0.001 or more");
        }
        return megabytes.map(size -> OptionalLong.of(Math.round(size * 1e6))).orElse(OptionalLong.empty());
    }
}
