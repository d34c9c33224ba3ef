package org.agoradb.bidder;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.TaskSpec;
import org.junit.jupiter.api.Test;

class TicketsTest {
    private static final Origin QUERY =
            Origin.newBuilder().setQuery("q").setHome("a").setRequester("ada").build();
    private static final Enquiry ENQUIRY = new Enquiry(QUERY, List.of());
    private static final TaskSpec TASK = TaskSpec.newBuilder().setId(1).build();
    private static final Quotes.Bid TERMS =
            Quotes.Bid.newBuilder().setCostMicros(7).setDelayNanos(9).build();

    private final ManualTicker ticker = new ManualTicker();
    private final Tickets tickets = new Tickets(ticker);
    private final ByteString ticket = tickets.issue(ENQUIRY, TASK, TERMS).getTicket();

    @Test
    void anExpiredBidCannotBeAccepted() {
        ticker.advance(Tickets.EXPIRATION);
        assertThat(tickets.redeem(ENQUIRY, TASK, ticket)).contains(TERMS);
        ticker.advance(Duration.ofNanos(1));
        assertThat(tickets.redeem(ENQUIRY, TASK, ticket)).isEmpty();
    }

    @Test
    void aBidHoldsForEveryAttemptAtItsQuery() {
        assertThat(tickets.redeem(new Enquiry(Bids.attempt(QUERY, 2), List.of()), TASK, ticket))
                .contains(TERMS);
    }

    @Test
    void aBidHoldsOnlyForItsOwnTaskRequesterBuyerSiteAndTerms() {
        Origin guest = QUERY.toBuilder().setRequester("guest").build();
        ByteString cheaper =
                ticket.concat(TERMS.toBuilder().setCostMicros(1).build().toByteString());
        assertThat(tickets.redeem(ENQUIRY, TASK.toBuilder().setStride(2).build(), ticket))
                .isEmpty();
        assertThat(tickets.redeem(new Enquiry(guest, List.of()), TASK, ticket)).isEmpty();
        assertThat(tickets.redeem(new Enquiry(QUERY, List.of("b")), TASK, ticket))
                .isEmpty();
        assertThat(new Tickets(ticker).redeem(ENQUIRY, TASK, ticket)).isEmpty();
        assertThat(tickets.redeem(ENQUIRY, TASK, cheaper)).isEmpty();
        assertThat(tickets.redeem(ENQUIRY, TASK, ByteString.EMPTY)).isEmpty();
    }
}
