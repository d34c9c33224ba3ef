package org.agoradb.bidder;

import com.google.common.base.Ticker;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import org.agoradb.proto.Origin;
import org.agoradb.proto.TaskSpec;

/**
 * Lets a site know its own open bids without remembering them. A ticket is the bid's expiry on this site's monotonic
 * clock, sealed together with the query and the task. A restart changes the seal, which voids every open bid.
 */
final class Tickets {
    static final Duration EXPIRATION = Duration.ofSeconds(20);

    private final Ticker ticker;
    private final HashFunction seal;

    Tickets(Ticker ticker) {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        this.ticker = ticker;
        this.seal = Hashing.hmacSha256(key);
    }

    ByteString issue(Origin origin, TaskSpec task) {
        return ByteString.copyFrom(ticket(origin, task, ticker.read() + EXPIRATION.toNanos()));
    }

    boolean isOpen(Origin origin, TaskSpec task, ByteString ticket) {
        if (ticket.size() < Long.BYTES) {
            return false;
        }
        long expiry = ticket.asReadOnlyByteBuffer().getLong();
        return expiry - ticker.read() >= 0 && MessageDigest.isEqual(ticket.toByteArray(), ticket(origin, task, expiry));
    }

    private byte[] ticket(Origin origin, TaskSpec task, long expiry) {
        byte[] mark = seal.newHasher()
                .putLong(expiry)
                .putInt(origin.getSerializedSize())
                .putBytes(origin.toByteArray())
                .putBytes(task.toByteArray())
                .hash()
                .asBytes();
        return ByteBuffer.allocate(Long.BYTES + mark.length)
                .putLong(expiry)
                .put(mark)
                .array();
    }
}
