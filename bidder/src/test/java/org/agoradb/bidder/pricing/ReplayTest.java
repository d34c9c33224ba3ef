package org.agoradb.bidder.pricing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.TaskId;
import org.agoradb.core.market.Money;
import org.agoradb.proto.RequestLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private static final List<RequestLog.Entry> REQUESTS = List.of(
            request(true).setRivalMicros(5_000_000).build(),
            request(false).setRivalMicros(2_000_000).build(),
            // Lost though it was cheaper, since it was slower.
            request(false).setRivalMicros(9_000_000).build(),
            request(true).build(),
            request(true).setDelivered(false).build());

    @ParameterizedTest
    @CsvSource({"price = 4, 3, 8, 0", "price = 1, 4, 3, 2", "price = 6, 2, 6, 2", "refuse = \"no\", 0, 0, 0"})
    void workIsWonOrLostAsThePriceCrossesTheRivals(String rule, long won, double revenue, long untested) {
        Replay.Comparison scans =
                Replay.of(REQUESTS, Policy.parse("", "[[rule]]\n" + rule)).get("scan");

        assertThat(scans.before()).isEqualTo(new Replay.Outcome(5, 0, 3, Money.ofCredits(8)));
        assertThat(scans.after().won()).isEqualTo(won);
        assertThat(scans.after().revenue()).isEqualTo(Money.ofCredits(revenue));
        assertThat(scans.untested()).isEqualTo(untested);
    }

    @Test
    void theLatestRequestsOutlastARestart(@TempDir Path folder) {
        Path file = folder.resolve("requests");
        for (int start = 0; start < 2; start++) {
            RecentRequests recent = new RecentRequests(file);
            for (int query = 0; query < 6000; query++) {
                Job job = PolicyTest.job("user" + start, "scan", 12);
                recent.add(
                        new Pricing.Request("q" + query, new TaskId(1), job.buyer()),
                        job,
                        new Price.Refused("no"),
                        Optional.empty());
            }
            recent.save();
        }

        List<RequestLog.Entry> kept = RecentRequests.read(file);
        assertThat(kept).hasSize(10_000);
        assertThat(RecentRequests.job(kept.get(3999))).isEqualTo(PolicyTest.job("user0", "scan", 12));
        assertThat(kept.get(4000).getRequester()).isEqualTo("user1");
    }

    private static RequestLog.Entry.Builder request(boolean won) {
        return RecentRequests.entry(PolicyTest.job("ann", "scan", 12), new Price.Asked(Money.ofCredits(4)))
                .setWon(won)
                .setDelivered(won);
    }
}
