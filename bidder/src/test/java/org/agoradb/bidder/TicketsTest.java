package org.agoradb.bidder;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.protobuf.ByteString;
import java.util.concurrent.atomic.AtomicLong;
import org.agoradb.proto.Origin;
import org.agoradb.proto.TaskSpec;
import org.junit.jupiter.api.Test;

class TicketsTest {
    private static final Origin QUERY =
            Origin.newBuilder().setQuery("q").setRequester("ada").build();
    private static final TaskSpec TASK = TaskSpec.newBuilder().setId(1).build();

    private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
    private final Ticker ticker = new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    };
    private final Tickets tickets = new Tickets(ticker);
    private final ByteString ticket = tickets.issue(QUERY, TASK);

    @Test
    void anExpiredBidCannotBeAccepted() {
        nanos.addAndGet(Tickets.EXPIRATION.toNanos());
        assertThat(tickets.isOpen(QUERY, TASK, ticket)).isTrue();
        nanos.incrementAndGet();
        assertThat(tickets.isOpen(QUERY, TASK, ticket)).isFalse();
    }

    @Test
    void aBidHoldsOnlyForItsOwnTaskRequesterAndSite() {
        assertThat(tickets.isOpen(QUERY, TASK.toBuilder().setStride(2).build(), ticket))
                .isFalse();
        assertThat(tickets.isOpen(QUERY.toBuilder().setRequester("guest").build(), TASK, ticket))
                .isFalse();
        assertThat(new Tickets(ticker).isOpen(QUERY, TASK, ticket)).isFalse();
        assertThat(tickets.isOpen(QUERY, TASK, ByteString.EMPTY)).isFalse();
    }
}
