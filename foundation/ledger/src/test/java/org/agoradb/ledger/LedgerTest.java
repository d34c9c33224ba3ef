package org.agoradb.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.storage.Records;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final List<SiteId> SITES = List.of(new SiteId("a"), new SiteId("b"), new SiteId("c"));
    private static final SiteId A = SITES.get(0);
    private static final SiteId B = SITES.get(1);
    private static final int KEPT = 8;

    private final Map<SiteId, Disk> disks = new HashMap<>();
    private final Map<SiteId, Ledger> ledgers = new HashMap<>();
    private final Map<SiteId, Map<SiteId, Long>> confirmed = new HashMap<>();

    @Test
    void aKeyPaysOnceThroughRestartsAndFolding() {
        SITES.forEach(this::restart);
        for (int round = 0; round < 100; round++) {
            ledgers.get(A).payOnce("sale", B, Money.ofCredits(5), "a fragment", "");
            ledgers.get(A).pay(B, Money.ofCredits(1), "a task", "q");
            ledgers.get(A).flush();
            ledgers.get(A).fold();
            restart(A);
        }
        settle();

        assertThat(balance(B, B)).isEqualByComparingTo("105");
        assertThat(disks.get(A).all()).hasSizeLessThan(2 * KEPT);
        assertThat(ledgers.get(B).entries().get(0).getReason()).isEqualTo("brought forward");
    }

    @Test
    void aUserIsChargedNoFurtherThanTheCredit() {
        restart(A);
        Optional<Money> credit = Optional.of(Money.ofCredits(3));
        assertThat(ledgers.get(A).charge("ada", Money.ofCredits(2), credit, "q"))
                .isEqualTo(Money.ofCredits(2));
        assertThat(ledgers.get(A).charge("ada", Money.ofCredits(2), credit, "q"))
                .isEqualTo(Money.ofCredits(1));
        assertThat(ledgers.get(A).left("ada", Money.ofCredits(1))).isEqualTo(Money.ZERO);
    }

    @Test
    void aLateTaskEarnsLess() {
        Money price = Money.ofCredits(6);
        Duration promised = Duration.ofMillis(100);
        assertThat(Earnings.of(price, promised, Duration.ofMillis(250))).isEqualTo(price);
        assertThat(Earnings.of(price, promised, Duration.ofMillis(500))).isEqualTo(Money.ofCredits(3));
        assertThat(Earnings.ofCalledOff(price, promised, Duration.ofMillis(25))).isEqualTo(Money.ofCredits(1.5));
    }

    /** Sites crash before and after each write, and remittances are lost, repeated and reordered. */
    @Test
    void booksAgreeAndKeepEveryFlushedPaymentWhateverFails() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            disks.clear();
            SITES.forEach(this::restart);
            List<Runnable> network = new ArrayList<>();
            Map<String, Runnable> debts = new LinkedHashMap<>();
            Map<SiteId, BigDecimal> worth = new HashMap<>();
            for (int step = 0; step < 300; step++) {
                SiteId site = SITES.get(random.nextInt(3));
                SiteId other = SITES.get(random.nextInt(3));
                String key = "debt " + step;
                Money amount = new Money(random.nextInt(20) == 0 ? Long.MAX_VALUE : random.nextInt(1000));
                if (random.nextInt(10) == 0) {
                    disks.get(site).fuse = random.nextInt(6);
                }
                try {
                    switch (random.nextInt(4)) {
                        case 0 -> {
                            debts.put(key, () -> ledgers.get(site).payOnce(key, other, amount, "work", ""));
                            worth.merge(site, amount.credits().negate(), BigDecimal::add);
                            worth.merge(other, amount.credits(), BigDecimal::add);
                            debts.get(key).run();
                        }
                        case 1 -> network.addAll(remit(site));
                        case 2 -> {
                            ledgers.get(site).flush();
                            ledgers.get(site).fold();
                        }
                        default ->
                            network.stream()
                                    .skip(random.nextInt(network.size() + 1))
                                    .limit(1)
                                    .forEach(Runnable::run);
                    }
                } catch (Crash crash) {
                    restart(crash.site);
                }
            }
            SITES.forEach(this::restart);
            debts.values().forEach(Runnable::run);
            settle();
            for (SiteId site : SITES) {
                assertThat(balance(site, site)).as("seed %d", seed).isEqualByComparingTo(worth.get(site));
                SITES.stream()
                        .filter(other -> !other.equals(site))
                        .forEach(other -> assertThat(balance(site, other))
                                .isEqualByComparingTo(balance(other, site).negate()));
            }
        }
    }

    private void settle() {
        ledgers.values().forEach(Ledger::flush);
        SITES.forEach(site -> remit(site).forEach(Runnable::run));
    }

    private List<Runnable> remit(SiteId payer) {
        Map<SiteId, Long> heard = confirmed.get(payer);
        return ledgers.get(payer).remittances(heard).entrySet().stream()
                .<Runnable>map(due -> () -> heard.put(
                        due.getKey(),
                        ledgers.get(due.getKey()).receive(due.getValue()).getSequence()))
                .toList();
    }

    private BigDecimal balance(SiteId books, SiteId account) {
        return ledgers.get(books).balances().getOrDefault(Account.of(account), BigDecimal.ZERO);
    }

    private void restart(SiteId site) {
        Disk disk = disks.computeIfAbsent(site, Disk::new);
        disk.fuse = -1;
        ledgers.put(site, new Ledger(site, disk, InstantSource.fixed(Instant.EPOCH), KEPT));
        confirmed.put(site, new HashMap<>());
    }

    private static final class Crash extends RuntimeException {
        final SiteId site;

        Crash(SiteId site) {
            this.site = site;
        }
    }

    private static final class Disk implements Records {
        private final Map<String, ByteString> records = new TreeMap<>();
        private final SiteId site;
        int fuse;

        Disk(SiteId site) {
            this.site = site;
        }

        @Override
        public Optional<ByteString> get(String name) {
            return Optional.ofNullable(records.get(name));
        }

        @Override
        public Map<String, ByteString> all() {
            return records;
        }

        @Override
        public void put(String name, ByteString value) {
            burn();
            records.put(name, value);
            burn();
        }

        @Override
        public void remove(String name) {
            burn();
            records.remove(name);
        }

        private void burn() {
            if (fuse-- == 0) {
                throw new Crash(site);
            }
        }
    }
}
