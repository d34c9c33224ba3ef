package org.agoradb.streams.flow;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.agoradb.proto.Round;

/** Waits for every sender's part of a round. The host lets only a few rounds be under way, which bounds it. */
public final class Gathering {
    private final List<Queue<Round>> arrived;

    public Gathering(int senders) {
        arrived = Stream.<Queue<Round>>generate(ArrayDeque::new).limit(senders).toList();
    }

    /** The next round's parts in the order of their senders, if this was the last of them, and otherwise none. */
    public List<Round> add(Round part) {
        arrived.get(part.getSender()).add(part);
        return arrived.stream().anyMatch(Queue::isEmpty)
                ? List.of()
                : arrived.stream().map(Queue::remove).toList();
    }
}
