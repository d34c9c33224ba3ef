package org.agoradb.streams.flow;

import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.TreeMap;
import org.agoradb.proto.Cargo;
import org.agoradb.proto.Round;

/** What a station has for one task of the next stage in one round. */
final class Consignment {
    final Round.Builder round = Round.newBuilder();
    private final Map<Integer, Cargo.Builder> rows = new TreeMap<>();
    private final Map<Integer, Cargo.Builder> restored = new TreeMap<>();

    void add(int port, ByteString row) {
        rows.computeIfAbsent(port, unused -> Cargo.newBuilder().setPort(port)).addRows(row);
    }

    void restore(int holder, ByteString row) {
        restored.computeIfAbsent(holder, unused -> Cargo.newBuilder().setPort(holder))
                .addRows(row);
    }

    Round build() {
        rows.values().forEach(round::addCargo);
        restored.values().forEach(round::addRestored);
        return round.build();
    }
}
