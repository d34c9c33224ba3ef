package org.agoradb.coordinator.market;

import java.util.Optional;
import org.agoradb.core.market.Budget;

/** Who is buying, and what an answer is worth to them. With no budget, the fastest plan wins. */
public record Terms(String requester, Optional<Budget> budget) {}
