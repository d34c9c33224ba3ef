package org.agoradb.core.estimate;

import java.time.ZoneOffset;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.agoradb.core.schema.FragmentStatistics.ColumnStatistics;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;

/**
 * What is known of a column's values.
 *
 * @param topShare of the rows that have its commonest value; 0 when none is known to stand out
 * @param least as a {@link #position}; NaN when unknown
 * @param origin the rows that the column came with; columns of one origin are not taken to be independent
 */
public record Spread(double distinct, double nullShare, double topShare, double least, double greatest, Origin origin) {
    /** Fewer distinct values than this in every fragment are taken to be the same values. */
    private static final int FEW = 100;

    /** The share of NULLs that is assumed where none was measured. */
    private static final double USUAL_NULLS = 0.1;

    /** A relation, named by its first column. */
    public record Origin(int firstColumn, double rows) {}

    static Spread of(double distinct, Origin origin) {
        return new Spread(Math.max(1, distinct), USUAL_NULLS, 0, Double.NaN, Double.NaN, origin);
    }

    /** Merges what each fragment's owner measured. */
    static Spread of(List<ColumnStatistics> fragments, SqlType type, Origin origin) {
        double sum = 0;
        double most = 1;
        double nulls = 0;
        double commonest = 0;
        DoubleSummaryStatistics range = new DoubleSummaryStatistics();
        for (ColumnStatistics fragment : fragments) {
            sum += fragment.distinct();
            most = Math.max(most, (double) fragment.distinct());
            nulls += fragment.nulls();
            commonest += fragment.commonest();
            if (fragment.min() != null && fragment.max() != null) {
                range.accept(position(fragment.min()));
                range.accept(position(fragment.max()));
            }
        }
        double least = range.getCount() == 0 ? Double.NaN : range.getMin();
        double greatest = range.getCount() == 0 ? Double.NaN : range.getMax();
        double distinct = sum > origin.rows() / 10 ? sum : most;
        if (most > FEW && !Double.isNaN(least) && (type.isInteger() || type.is(SqlType.Kind.DATE))) {
            distinct = Math.min(sum, greatest - least + 1);
        }
        return new Spread(
                Math.max(1, Math.min(distinct, origin.rows())),
                nulls / origin.rows(),
                commonest / origin.rows(),
                least,
                greatest,
                origin);
    }

    /** Where a number or a point in time lies on a line; NaN for other values. */
    static double position(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        } else if (Values.typeOf(value).isPointInTime()) {
            return Values.timestamp(value).toEpochSecond(ZoneOffset.UTC) / 86_400.0;
        }
        return Double.NaN;
    }

    /** Of the larger relation, where it may be part of a composite key, and with only the values that both have. */
    public Spread equatedWith(Spread other) {
        return (origin.rows() >= other.origin.rows() ? this : other).withAtMost(Math.min(distinct, other.distinct));
    }

    Spread withAtMost(double values) {
        return values >= distinct
                ? this
                : new Spread(Math.max(1, values), nullShare, topShare, least, greatest, origin);
    }

    public boolean isOftenNull() {
        return nullShare > USUAL_NULLS;
    }

    /** The share of the rows that no partitioning by this column can keep from one task. */
    public double busiestShare() {
        return Math.max(Math.max(topShare, 1 / distinct), isOftenNull() ? nullShare : 0);
    }

    /** As a key of groups, where no value comes much more often than the others. */
    Spread evened() {
        return new Spread(distinct, Math.min(nullShare, USUAL_NULLS), 0, least, greatest, origin);
    }
}
