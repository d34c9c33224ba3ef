package org.agoradb.streams.flow;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import org.agoradb.core.plan.SetFunction;
import org.jspecify.annotations.Nullable;

/** What the statistical aggregates need of some pairs: their count, their means, and sums of products of their distances from those. */
record Moments(double count, double meanY, double meanX, double yy, double xx, double xy) {
    static Moments of(double y, double x) {
        return new Moments(1, y, x, 0, 0, 0);
    }

    static Moments in(Object packed) {
        ByteBuffer bytes = ((ByteString) packed).asReadOnlyByteBuffer();
        return new Moments(
                bytes.getDouble(),
                bytes.getDouble(),
                bytes.getDouble(),
                bytes.getDouble(),
                bytes.getDouble(),
                bytes.getDouble());
    }

    ByteString packed() {
        ByteBuffer bytes = ByteBuffer.allocate(6 * Double.BYTES);
        bytes.asDoubleBuffer().put(new double[] {count, meanY, meanX, yy, xx, xy});
        return ByteString.copyFrom(bytes);
    }

    Moments plus(Moments other) {
        double both = count + other.count;
        double dy = other.meanY - meanY;
        double dx = other.meanX - meanX;
        double weight = count * other.count / both;
        return new Moments(
                both,
                meanY + dy * other.count / both,
                meanX + dx * other.count / both,
                yy + other.yy + dy * dy * weight,
                xx + other.xx + dx * dx * weight,
                xy + other.xy + dx * dy * weight);
    }

    @Nullable
    Object value(SetFunction function) {
        boolean undefined = switch (function) {
            case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> count < 2;
            case CORR -> xx == 0 || yy == 0;
            case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> xx == 0;
            default -> false;
        };
        if (undefined) {
            return null;
        } else if (function == SetFunction.REGR_COUNT) {
            return (long) count;
        }
        return switch (function) {
            case VAR_POP, COVAR_POP -> xy / count;
            case VAR_SAMP, COVAR_SAMP -> xy / (count - 1);
            case STDDEV_POP -> Math.sqrt(yy / count);
            case STDDEV_SAMP -> Math.sqrt(yy / (count - 1));
            case CORR -> xy / Math.sqrt(xx * yy);
            case REGR_AVGX -> meanX;
            case REGR_AVGY -> meanY;
            case REGR_SLOPE -> xy / xx;
            case REGR_INTERCEPT -> meanY - meanX * xy / xx;
            case REGR_R2 -> yy == 0 ? 1.0 : xy * xy / (xx * yy);
            case REGR_SXX -> xx;
            case REGR_SYY -> yy;
            default -> xy;
        };
    }
}
