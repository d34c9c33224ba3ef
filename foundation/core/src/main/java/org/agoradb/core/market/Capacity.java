package org.agoradb.core.market;

import org.agoradb.core.config.Section;

/**
 * How much of its machine a site's owner sells.
 *
 * @param tasks how many may compute at once
 * @param memoryBytes what those may be expected to need together
 * @param share the part of the time for which they may compute, above 0 and at most 1
 */
public record Capacity(int tasks, long memoryBytes, double share) {
    private static final int MOST_TASKS = 4096;
    private static final double LEAST_SHARE = 0.01;
    private static final long BYTES_PER_MB = 1_000_000;

    public static final Capacity DEFAULT =
            new Capacity(2 * Runtime.getRuntime().availableProcessors(), Integer.MAX_VALUE * BYTES_PER_MB, 1);

    /** Reads the {@code [capacity]} section of a pricing file. */
    public static Capacity in(Section file) {
        return file.section("capacity", "tasks", "memory_mb", "share")
                .map(section -> new Capacity(
                        (int) whole(section, "tasks", MOST_TASKS, DEFAULT.tasks),
                        BYTES_PER_MB
                                * whole(section, "memory_mb", Integer.MAX_VALUE, DEFAULT.memoryBytes / BYTES_PER_MB),
                        share(section)))
                .orElse(DEFAULT);
    }

    /** No owner can sell more memory than there is. */
    public Capacity within(long bytes) {
        return new Capacity(tasks, Math.min(memoryBytes, bytes), share);
    }

    private static long whole(Section section, String key, long most, long otherwise) {
        double number = section.number(key).orElse((double) otherwise);
        if (!(number >= 1 && number <= most && number == Math.rint(number))) {
            throw section.mistake(key, "'" + key + "' must be a whole number from 1 to " + most);
        }
        return (long) number;
    }

    private static double share(Section section) {
        double share = section.number("share").orElse(DEFAULT.share);
        if (!(share >= LEAST_SHARE && share <= 1)) {
            throw section.mistake("share", "'share' must be from " + LEAST_SHARE + " to 1");
        }
        return share;
    }
}
