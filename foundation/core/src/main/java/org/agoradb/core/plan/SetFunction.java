package org.agoradb.core.plan;

/** The aggregate and window functions that a plan may use. An average is a sum over a count. Names go on the wire and into stored views. */
public enum SetFunction {
    /** Of rows when it has no argument. Several arguments are the fields of one value, which is never NULL. */
    COUNT,
    SUM,
    MIN,
    MAX,
    BOOL_AND,
    BOOL_OR,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    STRING_AGG,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    CORR,
    COVAR_POP,
    COVAR_SAMP,
    REGR_AVGX,
    REGR_AVGY,
    REGR_COUNT,
    REGR_INTERCEPT,
    REGR_R2,
    REGR_SLOPE,
    REGR_SXX,
    REGR_SXY,
    REGR_SYY,
    PERCENTILE_CONT,
    PERCENTILE_DISC,
    MODE,
    /** A user's aggregate. Its {@link Routine} comes before its arguments. */
    INVOKE,
    /** The same, but it stops at its state. */
    INVOKE_SHARE,
    /** The same, over such shares. */
    INVOKE_TOTAL,
    /** A bit for each argument that the row's grouping set leaves out. */
    GROUPING,
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE;

    /** Whether it needs an {@code OVER} clause. */
    public boolean isWindowOnly() {
        return compareTo(ROW_NUMBER) >= 0;
    }

    public boolean invokes() {
        return this == INVOKE || this == INVOKE_SHARE || this == INVOKE_TOTAL;
    }
}
