package org.agoradb.core.time;

/** A point in the order of commits: microseconds since 1970, pushed ahead where causality needs it. */
public record Timestamp(long micros) implements Comparable<Timestamp> {
    /** Before every commit. */
    public static final Timestamp ORIGIN = new Timestamp(0);

    /** After every commit. */
    public static final Timestamp END = new Timestamp(Long.MAX_VALUE);

    public boolean isAfter(Timestamp other) {
        return micros > other.micros;
    }

    public Timestamp max(Timestamp other) {
        return isAfter(other) ? this : other;
    }

    public Timestamp previous() {
        return new Timestamp(micros - 1);
    }

    @Override
    public int compareTo(Timestamp other) {
        return Long.compare(micros, other.micros);
    }
}
