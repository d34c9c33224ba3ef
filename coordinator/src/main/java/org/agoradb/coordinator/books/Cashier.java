package org.agoradb.coordinator.books;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.coordinator.market.Books;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.error.Problem;
import org.agoradb.core.market.Money;
import org.agoradb.ledger.Ledger;

/** Keeps a home site's users within their credit, and posts their queries' bills. */
public final class Cashier implements Books {
    private final Ledger ledger;
    private final Function<String, Optional<Money>> credits;
    private final History history = new History();

    /** {@code credits} gives how much a user may spend here in all; empty for no limit. */
    public Cashier(Ledger ledger, Function<String, Optional<Money>> credits) {
        this.ledger = ledger;
        this.credits = credits;
    }

    @Override
    public void checkCredit(String requester, Money cost) {
        Money left =
                credit(requester).map(credit -> ledger.left(requester, credit)).orElse(cost);
        if (left.compareTo(cost) < 0) {
            throw Problem.OUT_OF_CREDIT
                    .with(requester, ledger.self(), cost, left)
                    .hint("The site's owner gives credit in pricing.toml.");
        }
    }

    @Override
    public void open(String query, Supplier<Receipt> soFar) {
        history.open(query, soFar);
    }

    @Override
    public void withdraw(String query) {
        history.withdraw(query);
    }

    @Override
    public Money record(Receipt receipt) {
        Bill bill = Bill.of(receipt);
        String user = receipt.terms().requester();
        bill.payments()
                .forEach(payment ->
                        ledger.pay(payment.award().bid().site(), payment.amount(), payment.reason(), receipt.query()));
        boolean free = receipt.awards().stream().allMatch(award -> award.task().readsOnlyConstants());
        Money charged = ledger.charge(user, free ? Money.ZERO : bill.charge(), credit(user), receipt.query());
        history.add(receipt, bill, charged);
        return charged;
    }

    public Optional<Money> credit(String user) {
        return credits.apply(user);
    }

    public History history() {
        return history;
    }
}
