package org.agoradb.coordinator.market;

import org.agoradb.core.market.Budget;
import java.util.Optional;

/** Who is buying what, and what an answer is worth to them. With no budget, the fastest plan wins. */
public record Terms(String requester, String statement, Optional<Budget> budget, Protocol protocol, Selection selection) {

    public enum Protocol {
        AUTO,
        BID,
        ORDER
    }

    public enum Selection {
        GREEDY,
        PARETO
    }
}
