package org.agoradb.fragmentmarket.trade;

import java.time.Duration;
import org.agoradb.proto.DemandSpec;

/**
 * One site's sums for one fragment. They fade over the horizon, so each is also the forecast for the next horizon.
 *
 * @param read the credits that this site's queries paid to read it, whoever served them
 * @param written the credits' worth of this site's writes to it
 * @param uses how many reads and writes those were
 * @param earned the credits that other sites paid this one for tasks over it
 * @param served how many tasks over it ran here, for anyone
 * @param changedRows how many rows anyone inserted into it or deleted from it here
 */
record Demand(double read, double written, double uses, double earned, double served, double changedRows) {
    private static final int ROWS_PER_TASK = 1000;
    static final Demand NONE = new Demand(0, 0, 0, 0, 0, 0);

    static Demand decode(DemandSpec spec) {
        return new Demand(
                spec.getRead(),
                spec.getWritten(),
                spec.getUses(),
                spec.getEarned(),
                spec.getServed(),
                spec.getChangedRows());
    }

    DemandSpec encode() {
        return DemandSpec.newBuilder()
                .setRead(read)
                .setWritten(written)
                .setUses(uses)
                .setEarned(earned)
                .setServed(served)
                .setChangedRows(changedRows)
                .build();
    }

    Demand plus(Demand other) {
        return new Demand(
                read + other.read,
                written + other.written,
                uses + other.uses,
                earned + other.earned,
                served + other.served,
                changedRows + other.changedRows);
    }

    Demand times(double factor) {
        return new Demand(
                read * factor, written * factor, uses * factor, earned * factor, served * factor, changedRows * factor);
    }

    Demand fadedBy(Duration elapsed, Duration horizon) {
        return times(Math.exp(-Math.max(0.0, (double) elapsed.toMillis()) / horizon.toMillis()));
    }

    /** What belongs to the fragment, and follows it. */
    Demand goodwill() {
        return new Demand(0, 0, 0, earned, served, changedRows);
    }

    /** What belongs to the site, and stays. */
    Demand own() {
        return new Demand(read, written, uses, 0, 0, 0);
    }

    double spent() {
        return read + written;
    }

    /** In tasks. */
    double activity() {
        return uses + served + changedRows / ROWS_PER_TASK;
    }
}
