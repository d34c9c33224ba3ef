package org.agoradb.coordinator.market;

import org.agoradb.coordinator.quality.Coverage;
import org.agoradb.coordinator.write.Writer;
import org.agoradb.core.plan.StridedPlan;

/** The snapshot of a query's first attempt that was taken on, and the plan that it was taken for. */
record Pin(Writer.Proposal reading, StridedPlan plan) {
    /**
     * Whether a later purchase can read it too. It cannot if a lagging copy has only an older one, or if it reads a
     * fragment whose holders had no say in this one.
     */
    boolean suits(Purchase purchase) {
        return purchase.asOf()
                        .map(older -> !reading.snapshot().at().isAfter(older))
                        .orElse(true)
                && Coverage.of(plan)
                        .needed()
                        .keySet()
                        .containsAll(Coverage.of(purchase.plan()).needed().keySet());
    }
}
