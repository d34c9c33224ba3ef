package org.agoradb.sitemanager;

import org.agoradb.proto.Headway;

/** What a task is doing, and since when. Its own thread writes it, and its home site reads it. */
final class Logbook {
    private Headway.Stage stage = Headway.Stage.COMPUTING;
    private long startedAt = System.nanoTime();
    private long enteredAt = startedAt;
    private long sendingNanos;

    /** A task's time counts from its last input. */
    synchronized void enter(Headway.Stage next) {
        long now = System.nanoTime();
        if (stage == Headway.Stage.WAITING) {
            startedAt = now;
            sendingNanos = 0;
        } else if (stage == Headway.Stage.SENDING) {
            sendingNanos += now - enteredAt;
        }
        stage = next;
        enteredAt = now;
    }

    synchronized Headway.Running.Builder read() {
        long now = System.nanoTime();
        return Headway.Running.newBuilder()
                .setStage(stage)
                .setSpentNanos(now - startedAt)
                .setSendingNanos(sendingNanos + (stage == Headway.Stage.SENDING ? now - enteredAt : 0));
    }
}
