package org.agoradb.fragmentmarket.trade;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.Deal;
import org.agoradb.storage.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettlementsTest {
    private static final InstantSource CLOCK = InstantSource.fixed(Instant.EPOCH);
    private static final FragmentId FRAGMENT = new FragmentId(TableId.random(), 1);
    private static final Demand GOODWILL = new Demand(0, 0, 0, 7, 20, 3);
    private static final Demand OWN = new Demand(2, 1, 9, 0, 0, 0);

    private final Map<String, Map<String, ByteString>> disks = new HashMap<>();
    private int writesLeft = Integer.MAX_VALUE;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void aSaleHandsOverMoneyAndHistoryOnceWhicheverWriteACrashFollows(int writes) {
        Deal deal = Deal.newBuilder()
                .setId("deal")
                .setKind(Deal.Kind.SALE)
                .setSite("buyer")
                .setBuyer("buyer")
                .setSeller("seller")
                .setFragment(Lot.ref(FRAGMENT))
                .setPriceMicros(5_000_000)
                .setGoodwill(GOODWILL.encode())
                .build();
        History before = history("seller");
        before.add(FRAGMENT, OWN.plus(GOODWILL));
        before.save();

        writesLeft = writes;
        try {
            settle(deal);
        } catch (AgoraException crash) {
            assertThat(writesLeft).isNegative();
        }
        writesLeft = Integer.MAX_VALUE;
        settle(deal);

        assertThat(history("buyer").of(FRAGMENT)).isEqualTo(GOODWILL);
        assertThat(history("seller").of(FRAGMENT)).isEqualTo(OWN);
        assertThat(ledger("buyer").balances().values().stream().map(BigDecimal::intValueExact))
                .containsExactlyInAnyOrder(-5, 5);
        assertThat(ledger("seller").entries()).isEmpty();
        assertThat(settlements("buyer").trades()).containsExactly(deal);
        assertThat(settlements("seller").trades()).isEmpty();
    }

    @Test
    void aFullHistoryForgetsTheFragmentNotedLongestAgo() {
        History history = history("site");
        for (int number = 1; number <= History.MOST_FRAGMENTS + 1; number++) {
            history.add(new FragmentId(FRAGMENT.table(), number), OWN);
            history.add(FRAGMENT, OWN);
        }
        assertThat(history.all())
                .hasSize(History.MOST_FRAGMENTS)
                .containsKey(FRAGMENT)
                .doesNotContainKey(new FragmentId(FRAGMENT.table(), 2));
    }

    /** Each call starts both sites afresh from their disks. */
    private void settle(Deal deal) {
        List.of("buyer", "seller")
                .forEach(site -> settlements(site).settle(deal, List.of(FRAGMENT), List.of(FRAGMENT)));
    }

    private Settlements settlements(String site) {
        return new Settlements(history(site), ledger(site), disk(site + " trades"));
    }

    private History history(String site) {
        return new History(disk(site + " history"), CLOCK, () -> Duration.ofMinutes(1));
    }

    private Ledger ledger(String site) {
        return new Ledger(new SiteId(site), disk(site + " ledger"), CLOCK);
    }

    private Records disk(String module) {
        Map<String, ByteString> stored = disks.computeIfAbsent(module, name -> new HashMap<>());
        return new Records() {
            @Override
            public Optional<ByteString> get(String name) {
                return Optional.ofNullable(stored.get(name));
            }

            @Override
            public Map<String, ByteString> all() {
                return Map.copyOf(stored);
            }

            @Override
            public void put(String name, ByteString value) {
                if (--writesLeft < 0) {
                    throw Problem.STORAGE_FAILED.with("the site has crashed");
                }
                stored.put(name, value);
            }

            @Override
            public void remove(String name) {
                stored.remove(name);
            }
        };
    }
}
