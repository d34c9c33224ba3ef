package org.agoradb.core.id;

import java.util.UUID;

/** A table's or view's identity, which outlives renames and moves. */
public record TableId(UUID value) {
    public static TableId random() {
        return new TableId(UUID.randomUUID());
    }

    public static TableId parse(String text) {
        return new TableId(UUID.fromString(text));
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
