package org.agoradb.coordinator.books;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.coordinator.market.Terms;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Bid;
import org.agoradb.core.market.Budget;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Eligibility;
import org.agoradb.core.plan.Operator.Constants;
import org.agoradb.core.plan.Task;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BillTest {
    private static final Task TASK = new Task(
            new TaskId(1),
            1,
            Constants.UNIT,
            List.of(),
            new Task.Output(0, OptionalInt.empty(), List.of()),
            Optional.empty(),
            Eligibility.PLAIN);

    /** Each award bids 4 credits for 100 ms, and is written as attempt:milliseconds, or attempt:- if it never reported. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "FINISHED  | none          |  100 | 1:100 1:250    | 8 | 8",
                "FINISHED  | none          |  500 | 1:100 1:500    | 6 | 6",
                "FINISHED  | none          |  100 | 1:- 1:100      | 8 | 8",
                "FINISHED  | none          |  300 | 1:100 1:- 2:90 | 8 | 4",
                "FINISHED  | 10@1s, 2@3s   | 2500 | 1:100 1:100    | 8 | 4",
                "FINISHED  | 10@1s, 2@3s   | 3001 | 1:100          | 4 | 0",
                "FAILED    | none          |  100 | 1:100 1:-      | 4 | 0",
                "CANCELLED | none          |   25 | 1:20 1:-       | 5 | 5"
            })
    void winnersArePaidForWhatTheyDeliverAndTheUserWithinTheCurve(
            Receipt.State state, String budget, long millis, String awards, double paid, double charged) {
        Terms terms = new Terms(
                "ada",
                "SELECT 1",
                Optional.of(budget).filter(curve -> !curve.equals("none")).map(Budget::parse),
                Terms.Protocol.BID,
                Terms.Selection.GREEDY,
                Duration.ZERO,
                1,
                Optional.empty());
        List<Receipt.Award> taken =
                Splitter.on(' ').splitToStream(awards).map(BillTest::award).toList();

        Bill bill = Bill.of(new Receipt(
                "q",
                terms,
                Instant.EPOCH,
                state,
                "",
                false,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ofMillis(millis),
                List.of(),
                List.of(),
                taken,
                List.of()));

        assertThat(bill.paid()).isEqualTo(Money.ofCredits(paid));
        assertThat(bill.charge()).isEqualTo(Money.ofCredits(charged));
    }

    private static Receipt.Award award(String text) {
        Bid bid = new Bid(TASK.id(), new SiteId("site2"), Money.ofCredits(4), Duration.ofMillis(100), Duration.ZERO);
        Optional<Receipt.Report> report = Optional.ofNullable(Longs.tryParse(text.substring(2)))
                .map(millis -> new Receipt.Report(Duration.ZERO, Duration.ofMillis(millis), 0, 0));
        return new Receipt.Award(Integer.parseInt(text.substring(0, 1)), Duration.ZERO, TASK, bid, report);
    }
}
