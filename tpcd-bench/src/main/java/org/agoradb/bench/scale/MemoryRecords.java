package org.agoradb.bench.scale;

import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.agoradb.storage.Records;

/** A simulated site's disk. */
final class MemoryRecords implements Records {
    private final Map<String, ByteString> records = new TreeMap<>();

    @Override
    public Optional<ByteString> get(String name) {
        return Optional.ofNullable(records.get(name));
    }

    @Override
    public Map<String, ByteString> all() {
        return new TreeMap<>(records);
    }

    @Override
    public void put(String name, ByteString value) {
        records.put(name, value);
    }

    @Override
    public void remove(String name) {
        records.remove(name);
    }
}
