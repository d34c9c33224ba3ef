package org.agoradb.core.plan;

import java.util.List;
import java.util.OptionalLong;

/**
 * A {@code MATCH_RECOGNIZE} pattern as a program, which starts at step 0 and has matched when it goes past its last.
 *
 * @param conditions for each variable, what a row must meet, over the measures with that row taken in
 * @param measures what is known of the rows matched so far; {@code LAG} is of the row before the last of them
 * @param measured for each measure, the variable whose rows it takes, or {@link #ANY}
 * @param overlapping whether the next match may start at the second row of this one
 * @param withinMicros a match lasts less than this
 */
public record RowPattern(
        List<Step> steps,
        List<Expression> conditions,
        List<Measure> measures,
        List<Integer> measured,
        boolean overlapping,
        OptionalLong withinMicros) {
    public static final int ANY = -1;

    /** Takes a row as a variable and goes to {@code next}; or takes none, and tries {@code next} before {@code other}. */
    public record Step(int variable, int next, int other) {
        public static Step taking(int variable, int next) {
            return new Step(variable, next, next);
        }

        public static Step fork(int first, int second) {
            return new Step(ANY, first, second);
        }

        public boolean takes() {
            return variable != ANY;
        }
    }

    RowPattern map(Mapping mapping) {
        return new RowPattern(
                steps,
                mapping.expressions(conditions),
                Measure.map(measures, mapping),
                measured,
                overlapping,
                withinMicros);
    }
}
