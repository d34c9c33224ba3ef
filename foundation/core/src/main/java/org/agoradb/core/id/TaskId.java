package org.agoradb.core.id;

/** A task's number, unique within its query. */
public record TaskId(int number) {
    @Override
    public String toString() {
        return Integer.toString(number);
    }
}
