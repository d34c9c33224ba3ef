package org.agoradb.fragmentmarket.trade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.agoradb.core.config.Section;
import org.agoradb.core.market.TradingTerms;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuationTest {
    private static final Duration HORIZON = Duration.ofMinutes(10);
    private static final long MB = 1_000_000;
    private final Valuation valuation = new Valuation(terms("fragment_mb = 160"));

    /** Three sites with noisy demand, each round at half to one and a half times its mean. */
    @Test
    void steadyDemandNeverMovesAFragmentToASiteTwiceAndShiftedDemandIsFollowed() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            double[] rates = random.doubles(3, 0.01, 1).toArray();
            Demand[] sums = {Demand.NONE, Demand.NONE, Demand.NONE};
            int owner = 0;
            List<Integer> owners = new ArrayList<>(List.of(owner));
            for (int round = 0; round < 600; round++) {
                if (round == 500) {
                    Arrays.fill(rates, 0.01);
                    rates[seed % 3] = 1;
                }
                for (int site = 0; site < 3; site++) {
                    sums[site] = sums[site]
                            .fadedBy(HORIZON.dividedBy(10), HORIZON)
                            .plus(reads(rates[site] * (0.5 + random.nextDouble())));
                }
                for (int site = 0; site < 3 && round >= 5; site++) {
                    if (valuation.offer(sums[site], Demand.NONE, MB) > valuation.askingPrice(sums[owner], MB)) {
                        owner = site;
                        if (round < 500) {
                            owners.add(site);
                        }
                    }
                }
            }
            assertThat(owners).as("seed %d", seed).doesNotHaveDuplicates();
            assertThat(owner).as("seed %d", seed).isEqualTo(seed % 3);
        }
    }

    @Test
    void nothingThatWasJustBoughtIsSoldBackOrDropped() {
        Random random = new Random(1);
        int sales = 0;
        int copies = 0;
        for (int i = 0; i < 5000; i++) {
            Demand buyer = reads(random.nextDouble());
            Demand owner = reads(random.nextDouble());
            Demand goodwill = new Demand(0, 0, 0, random.nextDouble(10), 10, random.nextDouble(50_000));
            long bytes = random.nextLong(1000 * MB);
            double updates = Valuation.updates(goodwill, bytes / 100, bytes, 0.5);
            if (valuation.offer(buyer, goodwill, bytes) > valuation.askingPrice(owner.plus(goodwill), bytes)) {
                sales++;
                assertThat(valuation.offer(owner, goodwill, bytes))
                        .isLessThan(valuation.askingPrice(buyer.plus(goodwill), bytes));
            }
            if (valuation.copyOffer(buyer, bytes, updates) > valuation.copyPrice(bytes)) {
                copies++;
                assertThat(valuation.copyPays(buyer.times(0.6), bytes, updates)).isTrue();
            }
        }
        assertThat(List.of(sales, copies)).allMatch(count -> count > 100);
    }

    @Test
    void anOfferAndAnAskingPriceWeighEachCost() {
        Demand demand = new Demand(3, 1, 10, 20, 10, 1000);
        assertThat(valuation.askingPrice(demand, 6000 * MB)).isCloseTo(8 + 2 + 3, within(1e-9));
        assertThat(valuation.offer(demand, demand, 6000 * MB)).isCloseTo(4 + 2 - 0.01, within(1e-9));
        assertThat(Valuation.updates(demand, 1000, 2000 * MB, 0.5)).isCloseTo(1.01, within(1e-9));
        assertThat(valuation.copyOffer(demand, 6000 * MB, 1)).isCloseTo(1.5 - 0.01 - 1, within(1e-9));
    }

    @Test
    void aHotFragmentSplitsButNotIntoHalvesThatWouldCoalesce() {
        Demand hot = new Demand(0, 0, 0, 0, 60 * 600, 0);
        assertThat(valuation.reasonToSplit(hot, 21 * MB)).contains("it is hot, at 60 tasks a second");
        assertThat(valuation.reasonToSplit(hot, 20 * MB)).isEmpty();
        assertThat(valuation.reasonToSplit(Demand.NONE, 160 * MB)).isEmpty();
        assertThat(valuation.shouldCoalesce(Demand.NONE, 21 * MB)).isFalse();
        assertThat(valuation.shouldCoalesce(Demand.NONE, 9 * MB)).isTrue();
        assertThat(valuation.shouldCoalesce(reads(1), 9 * MB)).isFalse();
    }

    @Test
    void aPolicyNamesTheTablesThatItTrades() {
        assertThat(terms("tables = ['orders', 'shop.item']").tables()).contains(Set.of("public.orders", "shop.item"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "buy = true",
                "sell = 'some'",
                "tables = 'a'",
                "tables = [1]",
                "horizon = '10ms'",
                "horizon = 5",
                "quota_mb = -1",
                "fragment_mb = nan",
                "quota = 1"
            })
    void aMistakeInThePolicyNamesItsKeyAndLine(String line) {
        assertThatThrownBy(() -> terms(line))
                .hasMessageContainingAll("pricing.toml:2", "'" + line.substring(0, line.indexOf(' ')) + "'");
    }

    private static Demand reads(double credits) {
        return new Demand(credits, 0, 10, 0, 0, 0);
    }

    private static TradingTerms terms(String market) {
        return TradingTerms.in(Section.parse("pricing.toml", "[market]\n" + market, "market"), 0.5);
    }
}
