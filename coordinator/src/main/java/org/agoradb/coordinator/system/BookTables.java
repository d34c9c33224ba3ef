package org.agoradb.coordinator.system;

import static java.util.Comparator.comparing;

import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agoradb.coordinator.books.Cashier;
import org.agoradb.coordinator.books.Dossier;
import org.agoradb.coordinator.books.History;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Refusal;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.ledger.Account;
import org.agoradb.ledger.Ledger;
import org.agoradb.proto.LedgerEntry;

/** One site's own rows of the tables that say who owes whom, and for what. */
public final class BookTables {
    private static final SqlType SUM = SqlType.decimal(SqlType.MAX_DIGITS, 6);

    private BookTables() {}

    public static List<SystemTable> of(Ledger ledger, Cashier cashier) {
        return List.of(
                ledger(ledger),
                accounts(ledger, cashier),
                queries(ledger.self(), cashier.history()),
                bids(ledger.self(), cashier.history()),
                tasks(ledger.self(), cashier.history()),
                frontier(ledger.self(), cashier.history()));
    }

    private static SystemTable ledger(Ledger ledger) {
        return new Columns<LedgerEntry>()
                .text("site", entry -> ledger.self())
                .add("posted_at", SqlType.TIMESTAMPTZ, entry -> Micros.toInstant(entry.getPostedMicros()))
                .text("payer", LedgerEntry::getPayer)
                .text("payee", LedgerEntry::getPayee)
                .add("amount", SUM, entry -> new BigDecimal(entry.getAmount()))
                .text("reason", LedgerEntry::getReason)
                .text("query_id", LedgerEntry::getQuery)
                .table("ledger", ledger::entries);
    }

    private static SystemTable accounts(Ledger ledger, Cashier cashier) {
        return new Columns<Map.Entry<Account, BigDecimal>>()
                .text("site", account -> ledger.self())
                .text("account", Map.Entry::getKey)
                .add("balance", SUM, Map.Entry::getValue)
                .credits("credit", account -> account.getKey().user().flatMap(cashier::credit))
                .table(
                        "accounts",
                        () -> ledger.balances().entrySet().stream()
                                .sorted(comparing(account -> account.getKey().name()))
                                .toList());
    }

    private static SystemTable queries(SiteId self, History history) {
        return new Columns<Dossier.Bought>()
                .text("query_id", Dossier.Bought::query)
                .text("site", query -> self)
                .add(
                        "started_at",
                        SqlType.TIMESTAMPTZ,
                        query -> query.startedAt().truncatedTo(ChronoUnit.MICROS))
                .text("requester", Dossier.Bought::requester)
                .text("statement", Dossier.Bought::statement)
                .text("state", Dossier.Bought::state)
                .text("protocol", query -> query.ordered() ? "order" : "bid")
                .text("budget", Dossier.Bought::budget)
                .credits("cost", Dossier.Bought::charged)
                .credits("paid", Dossier.Bought::paid)
                .millis("promised_ms", query -> Optional.of(query.promised()))
                .millis("delay_ms", query -> Optional.of(query.delay()))
                .add("bytes_shipped", SqlType.BIGINT, Dossier.Bought::bytesShipped)
                .millis("planning_ms", query -> Optional.of(query.planning()))
                .millis("auction_ms", query -> Optional.of(query.auction()))
                .millis("execution_ms", query -> Optional.of(query.execution()))
                .millis("exchange_ms", query -> Optional.of(query.delay().minus(query.execution())))
                .text("sqlstate", Dossier.Bought::sqlState)
                .table("queries", history::queries);
    }

    private static SystemTable bids(SiteId self, History history) {
        return new Columns<Dossier.Quoted>()
                .text("query_id", Dossier.Quoted::query)
                .text("home", quoted -> self)
                .add("task", SqlType.INTEGER, quoted ->
                        (long) quoted.quote().task().number())
                .text("site", quoted -> quoted.quote().site())
                .credits("cost", quoted -> bid(quoted).map(Bid::cost))
                .millis("delay_ms", quoted -> bid(quoted).map(Bid::delay))
                .add("won", SqlType.BOOLEAN, quoted -> quoted.paid().isPresent())
                .millis("actual_ms", Dossier.Quoted::actual)
                .credits("paid", Dossier.Quoted::paid)
                .text("note", quoted -> quoted.quote() instanceof Refusal refusal ? refusal.reason() : "")
                .table("bids", history::bids);
    }

    private static SystemTable tasks(SiteId self, History history) {
        return new Columns<Dossier.Worked>()
                .text("query_id", Dossier.Worked::query)
                .text("home", task -> self)
                .number("attempt", task -> Optional.of(task.attempt()))
                .number("stride", task -> Optional.of(task.stride()))
                .number("task", task -> Optional.of(task.bid().task().number()))
                .text("work", Dossier.Worked::work)
                .text("site", task -> task.bid().performer())
                .credits("cost", task -> Optional.of(task.bid().cost()))
                .millis("promised_ms", task -> Optional.of(task.bid().delay()))
                .millis("actual_ms", task -> task.report().map(Receipt.Report::delay))
                .millis("awarded_ms", task -> Optional.of(task.awardedAt()))
                .millis("reported_ms", task -> task.report().map(Receipt.Report::at))
                .table("tasks", history::tasks);
    }

    private static SystemTable frontier(SiteId self, History history) {
        return new Columns<History.Offered>()
                .text("query_id", History.Offered::query)
                .text("home", deal -> self)
                .credits("cost", deal -> Optional.of(deal.cost()))
                .millis("delay_ms", deal -> Optional.of(deal.delay()))
                .table("frontier", history::frontiers);
    }

    private static Optional<Bid> bid(Dossier.Quoted quoted) {
        return quoted.quote() instanceof Bid bid ? Optional.of(bid) : Optional.empty();
    }
}
