package org.agoradb.coordinator.session;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.agoradb.coordinator.market.Run;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Column;
import org.agoradb.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** What a session's latest statement to buy anything has cost, all its queries together. */
final class Tab {
    static final String NAME = "last_query";

    private static final List<Column> COLUMNS = List.of(
            new Column(1, "query_id", SqlType.TEXT),
            new Column(2, "cost", Columns.CREDITS),
            new Column(3, "delay_ms", Columns.MILLIS));

    private Money earlierCost = Money.ZERO;
    private Duration earlierDelay = Duration.ZERO;
    private @Nullable Run latest;
    private boolean settled;

    /** What is bought from here on is another statement's. */
    void settle() {
        settled = true;
    }

    Run buy(Supplier<Run> purchase) {
        if (settled) {
            earlierCost = Money.ZERO;
            earlierDelay = Duration.ZERO;
        } else {
            price().ifPresent(price -> {
                earlierCost = earlierCost.plus(price.charged());
                earlierDelay = earlierDelay.plus(price.delay());
            });
        }
        settled = false;
        latest = null;
        latest = purchase.get();
        return latest;
    }

    /** All NULL if there is no such statement, if it failed before its first row, or if its rows are still coming. */
    Result show() {
        return Result.Table.of(
                COLUMNS,
                List.of(price().map(price -> Result.row(
                                price.query(),
                                earlierCost.plus(price.charged()).credits(),
                                BigDecimal.valueOf(
                                        earlierDelay.plus(price.delay()).toNanos() / 1000, 3)))
                        .orElse(Result.row(null, null, null))));
    }

    private Optional<Run.Price> price() {
        return Optional.ofNullable(latest).flatMap(Run::price);
    }
}
