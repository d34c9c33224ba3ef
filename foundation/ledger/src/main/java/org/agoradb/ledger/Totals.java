package org.agoradb.ledger;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.proto.LedgerEntry;
import org.agoradb.proto.LedgerTotals;
import org.agoradb.proto.PaymentTally;

/** What a run of entries adds up to. Sums are decimals, which no absurd price can overflow. */
final class Totals {
    private static final int FORMAT = 1;
    private static final int MOST_KEYS = 50_000;
    private static final PaymentTally NONE =
            PaymentTally.newBuilder().setTotal("0").build();

    private final String self;
    private final Map<Account, BigDecimal> balances = new HashMap<>();
    private final Map<String, PaymentTally> paid;
    private final Map<String, PaymentTally> received;
    private final Set<Long> keys;

    Totals(SiteId self, LedgerTotals stored) {
        if (stored.getFormat() > FORMAT) {
            throw Problem.STORAGE_FAILED.with("the books were written by a newer Agora");
        }
        this.self = self.name();
        stored.getBalancesMap().forEach((account, sum) -> balances.put(new Account(account), new BigDecimal(sum)));
        paid = new HashMap<>(stored.getPaidMap());
        received = new HashMap<>(stored.getReceivedMap());
        keys = new LinkedHashSet<>(stored.getKeysList());
    }

    void add(LedgerEntry entry) {
        BigDecimal amount = new BigDecimal(entry.getAmount());
        balances.merge(new Account(entry.getPayer()), amount.negate(), BigDecimal::add);
        balances.merge(new Account(entry.getPayee()), amount, BigDecimal::add);
        if (entry.getSequence() > 0) {
            boolean outgoing = entry.getPayer().equals(self);
            Map<String, PaymentTally> tallies = outgoing ? paid : received;
            String other = outgoing ? entry.getPayee() : entry.getPayer();
            BigDecimal total = new BigDecimal(tallies.getOrDefault(other, NONE).getTotal()).add(amount);
            tallies.put(
                    other,
                    PaymentTally.newBuilder()
                            .setSequence(entry.getSequence())
                            .setTotal(total.toPlainString())
                            .build());
        }
        if (entry.hasKey() && keys.add(entry.getKey()) && keys.size() > MOST_KEYS) {
            keys.remove(keys.iterator().next());
        }
    }

    Map<Account, BigDecimal> balances() {
        return balances;
    }

    Set<String> payees() {
        return paid.keySet();
    }

    PaymentTally paidTo(String site) {
        return paid.getOrDefault(site, NONE);
    }

    PaymentTally receivedFrom(String site) {
        return received.getOrDefault(site, NONE);
    }

    boolean hasKey(long key) {
        return keys.contains(key);
    }

    LedgerTotals encode(long lastBatch) {
        LedgerTotals.Builder stored = LedgerTotals.newBuilder()
                .setFormat(FORMAT)
                .setLastBatch(lastBatch)
                .putAllPaid(paid)
                .putAllReceived(received)
                .addAllKeys(keys);
        balances.forEach((account, sum) -> stored.putBalances(account.name(), sum.toPlainString()));
        return stored.build();
    }
}
