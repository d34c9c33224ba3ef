package org.agoradb.optimizer;

import java.util.List;
import org.agoradb.core.plan.StridedPlan;

/** The market's opinion of rival plans for one query. Each call is one round of bids. */
@FunctionalInterface
public interface Appraiser {

    /** For each plan, how good its best deal is: the greater the better. No task number is in two of the plans. */
    List<Double> merits(List<StridedPlan> plans);
}
