package org.agoradb.ledger;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.LedgerEntry;
import org.agoradb.proto.PaymentTally;
import org.agoradb.proto.Remittance;
import org.agoradb.storage.Records;

/** One site's books. Posting never waits for the disk: an entry counts at once, and is durable after {@link #flush}. */
public final class Ledger {
    private static final int KEPT_ENTRIES = 4000;
    private static final int MOST_UNWRITTEN = 200_000;
    private static final int LONGEST_REASON = 200;

    private final SiteId self;
    private final InstantSource clock;
    private final Journal journal;
    private final Totals totals;
    private final List<LedgerEntry> unwritten = new ArrayList<>();
    private final Object writing = new Object();

    public Ledger(SiteId self, Records records, InstantSource clock) {
        this(self, records, clock, KEPT_ENTRIES);
    }

    Ledger(SiteId self, Records records, InstantSource clock, int keptEntries) {
        this.self = self;
        this.clock = clock;
        journal = new Journal(self, records, keptEntries);
        totals = journal.totals();
    }

    public SiteId self() {
        return self;
    }

    /**
     * Pays a site, unless one of the last 50,000 keyed payments had this key. A caller that must not lose the payment in a
     * crash flushes before it forgets the debt.
     */
    public synchronized void payOnce(String key, SiteId payee, Money amount, String reason, String query) {
        long hash = Hashing.farmHashFingerprint64().hashUnencodedChars(key).asLong();
        if (!totals.hasKey(hash)) {
            post(payment(payee, amount, reason, query).setKey(hash));
        }
    }

    /** {@code query} is empty for a payment that is for none. */
    public synchronized void pay(SiteId payee, Money amount, String reason, String query) {
        post(payment(payee, amount, reason, query));
    }

    /** Has a user pay this site, as far as the user's credit goes, and gives what was paid. */
    public synchronized Money charge(String user, Money amount, Optional<Money> credit, String query) {
        Money taken =
                Comparators.min(amount, credit.map(limit -> left(user, limit)).orElse(amount));
        post(entry(Account.ofUser(user), Account.of(self), taken, "query", query));
        return taken;
    }

    /** How much of a credit a user has not yet spent. */
    public synchronized Money left(String user, Money credit) {
        BigDecimal balance = totals.balances().getOrDefault(Account.ofUser(user), BigDecimal.ZERO);
        return new Money(credit.credits()
                .add(balance)
                .max(BigDecimal.ZERO)
                .movePointRight(6)
                .longValueExact());
    }

    /** What each account has received, less what it has paid. */
    public synchronized Map<Account, BigDecimal> balances() {
        return Map.copyOf(totals.balances());
    }

    /** The latest entries, oldest first, all of them on disk. */
    public List<LedgerEntry> entries() {
        flush();
        return journal.entries();
    }

    public void flush() {
        synchronized (writing) {
            List<LedgerEntry> entries;
            synchronized (this) {
                entries = List.copyOf(unwritten);
            }
            for (List<LedgerEntry> batch : Iterables.partition(entries, KEPT_ENTRIES / 4)) {
                journal.append(List.copyOf(batch));
                synchronized (this) {
                    unwritten.subList(0, batch.size()).clear();
                }
            }
        }
    }

    void fold() {
        journal.fold();
    }

    /** What is on disk for each site that has not confirmed all its payments, given the last that each has. */
    Map<SiteId, Remittance> remittances(Map<SiteId, Long> confirmed) {
        List<SiteId> behind;
        synchronized (this) {
            behind = totals.payees().stream()
                    .map(SiteId::new)
                    .filter(payee -> totals.paidTo(payee.name()).getSequence() > confirmed.getOrDefault(payee, 0L))
                    .toList();
        }
        return Maps.toMap(behind, payee -> journal.remittance(payee, confirmed.getOrDefault(payee, 0L)));
    }

    /** Enters the payments that are new here, and confirms them once they are on disk. */
    PaymentTally receive(Remittance remittance) {
        PaymentTally tally = enter(remittance);
        flush();
        return tally;
    }

    private synchronized PaymentTally enter(Remittance remittance) {
        String payer = remittance.getPayer();
        PaymentTally known = totals.receivedFrom(payer);
        PaymentTally folded = remittance.getFolded();
        if (folded.getSequence() > known.getSequence()) {
            BigDecimal missed = new BigDecimal(folded.getTotal()).subtract(new BigDecimal(known.getTotal()));
            post(entry(new Account(payer), Account.of(self), Money.ZERO, "brought forward", "")
                    .setAmount(missed.toPlainString())
                    .setSequence(folded.getSequence()));
        }
        for (LedgerEntry entry : remittance.getEntriesList()) {
            if (entry.getSequence() == totals.receivedFrom(payer).getSequence() + 1) {
                post(entry.toBuilder().clearKey());
            }
        }
        return totals.receivedFrom(payer);
    }

    private LedgerEntry.Builder payment(SiteId payee, Money amount, String reason, String query) {
        return entry(Account.of(self), Account.of(payee), amount, reason, query)
                .setSequence(
                        payee.equals(self) ? 0 : totals.paidTo(payee.name()).getSequence() + 1);
    }

    private LedgerEntry.Builder entry(Account payer, Account payee, Money amount, String reason, String query) {
        if (amount.micros() < 0) {
            throw new IllegalArgumentException("a payment of " + amount);
        }
        return LedgerEntry.newBuilder()
                .setPostedMicros(ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()))
                .setPayer(payer.name())
                .setPayee(payee.name())
                .setAmount(amount.credits().toPlainString())
                .setReason(Ascii.truncate(reason, LONGEST_REASON, "…"))
                .setQuery(query);
    }

    private void post(LedgerEntry.Builder draft) {
        if (unwritten.size() >= MOST_UNWRITTEN) {
            throw Problem.STORAGE_FAILED.with("the books of " + self + " cannot be written");
        }
        if (new BigDecimal(draft.getAmount()).signum() > 0) {
            LedgerEntry entry = draft.build();
            totals.add(entry);
            unwritten.add(entry);
        }
    }
}
