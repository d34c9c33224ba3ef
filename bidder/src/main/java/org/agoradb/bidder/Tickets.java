package org.agoradb.bidder;

import com.google.common.base.Ticker;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.wire.Bids;
import org.agoradb.proto.Origin;
import org.agoradb.proto.Quotes;
import org.agoradb.proto.TaskSpec;
import org.agoradb.storage.Records;

/**
 * Lets a site know its own open bids without remembering them. A ticket holds a bid's terms and its expiry on this
 * site's monotonic clock, sealed together with the query, the buyer and the task. A restart changes the seal, which
 * voids every open bid.
 */
final class Tickets {
    static final Duration EXPIRATION = Duration.ofSeconds(20);

    private static final int MARK_BYTES = 32;

    private final Ticker ticker;
    private final HashFunction seal;

    Tickets(Ticker ticker) {
        byte[] key = new byte[MARK_BYTES];
        new SecureRandom().nextBytes(key);
        this.ticker = ticker;
        this.seal = Hashing.hmacSha256(key);
    }

    /** The bid as it goes out. Whatever its terms have in place of a ticket comes back from {@link #redeem}. */
    Quotes.Bid issue(Enquiry enquiry, TaskSpec task, Quotes.Bid terms) {
        ByteString contents = ByteString.copyFrom(Longs.toByteArray(ticker.read() + EXPIRATION.toNanos()))
                .concat(terms.toByteString());
        return terms.toBuilder()
                .setExpirationMillis(EXPIRATION.toMillis())
                .setTicket(ByteString.copyFrom(mark(enquiry, task, contents)).concat(contents))
                .build();
    }

    /** The terms of a bid that is still open. */
    Optional<Quotes.Bid> redeem(Enquiry enquiry, TaskSpec task, ByteString ticket) {
        if (ticket.size() < MARK_BYTES + Long.BYTES) {
            return Optional.empty();
        }
        ByteString contents = ticket.substring(MARK_BYTES);
        boolean open =
                MessageDigest.isEqual(ticket.substring(0, MARK_BYTES).toByteArray(), mark(enquiry, task, contents))
                        && Longs.fromByteArray(contents.toByteArray()) - ticker.read() >= 0;
        return open
                ? Optional.of(Records.parse(Quotes.Bid.parser(), contents.substring(Long.BYTES)))
                : Optional.empty();
    }

    private byte[] mark(Enquiry enquiry, TaskSpec task, ByteString contents) {
        Origin query = enquiry.origin().toBuilder()
                .setQuery(Bids.query(enquiry.origin()))
                .build();
        Hasher mark = seal.newHasher();
        for (ByteString part : List.of(
                query.toByteString(), ByteString.copyFromUtf8(enquiry.buyer().name()), task.toByteString(), contents)) {
            mark.putInt(part.size()).putBytes(part.asReadOnlyByteBuffer());
        }
        return mark.hash().asBytes();
    }
}
