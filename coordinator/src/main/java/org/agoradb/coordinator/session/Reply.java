package org.agoradb.coordinator.session;

import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.wire.Outlet;
import org.agoradb.proto.Outcome;

/** One statement's outcome on its way out. Small parts wait for those that follow, if the client reads bundles. */
final class Reply {
    /** Less than a full batch of rows, which therefore never waits. */
    private static final int MOST_HELD_BYTES = 32 << 10;

    private final Outlet<Outcome> client;
    private final boolean keepOpen;
    private final List<Outcome> held = new ArrayList<>();

    Reply(Outlet<Outcome> client, boolean keepOpen) {
        this.client = client;
        this.keepOpen = keepOpen;
    }

    void add(Outcome.Builder next) {
        Outcome part = next.build();
        held.add(part);
        if (!keepOpen || part.getSerializedSize() > MOST_HELD_BYTES) {
            flush();
        }
    }

    void flush() {
        if (held.size() == 1) {
            client.send(held.get(0));
        } else if (!held.isEmpty()) {
            client.send(Outcome.newBuilder()
                    .setBundle(Outcome.Bundle.newBuilder().addAllParts(held))
                    .build());
        }
        held.clear();
    }

    void end() {
        add(Outcome.newBuilder().setEnd(Outcome.End.newBuilder().setStaysOpen(keepOpen)));
        flush();
        if (!keepOpen) {
            client.complete();
        }
    }
}
