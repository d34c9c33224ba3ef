package org.agoradb.optimizer;

/** What a statement may read, besides the holders that take part in every commit. */
public enum Currency {
    /** Nothing else: it writes, or is part of a transaction. */
    CURRENT,
    /** Copies that lag, once they have caught up. */
    CAUGHT_UP,
    /** Those as they stand too, and materialized views in place of their queries. */
    DATED
}
