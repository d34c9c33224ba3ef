package org.agoradb.streams.steward;

import java.util.Optional;
import org.agoradb.proto.FlowCheckpoint;

/** A continuous query as its steward shows it. The counts are as of its last checkpoint. */
final class Status {
    enum State {
        STARTING,
        RUNNING,
        PAUSED,
        WAITING,
        FAILED
    }

    volatile State state = State.STARTING;
    volatile Optional<Auction.Award> award = Optional.empty();
    volatile FlowCheckpoint progress = FlowCheckpoint.getDefaultInstance();
    volatile long lagMillis;
    volatile String message = "";

    void reached(FlowCheckpoint checkpoint) {
        progress = checkpoint.toBuilder().clearState().build();
    }

    void idle(State now, String why) {
        award = Optional.empty();
        lagMillis = 0;
        message = why;
        state = now;
    }
}
