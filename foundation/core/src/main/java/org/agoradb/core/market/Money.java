package org.agoradb.core.market;

import com.google.common.math.LongMath;
import java.math.BigDecimal;

/** An amount in millionths of a credit. Arithmetic saturates, so an absurd price stays absurd instead of wrapping. */
public record Money(long micros) implements Comparable<Money> {
    public static final Money ZERO = new Money(0);

    private static final int DIGITS = 6;

    public static Money ofCredits(double credits) {
        return new Money(Math.round(credits * 1e6));
    }

    /** Throws unless it is a whole number of millionths. */
    public static Money ofCredits(BigDecimal credits) {
        return new Money(credits.movePointRight(DIGITS).longValueExact());
    }

    public Money plus(Money other) {
        return new Money(LongMath.saturatedAdd(micros, other.micros));
    }

    public Money minus(Money other) {
        return new Money(LongMath.saturatedSubtract(micros, other.micros));
    }

    public BigDecimal credits() {
        return BigDecimal.valueOf(micros, DIGITS);
    }

    @Override
    public int compareTo(Money other) {
        return Long.compare(micros, other.micros);
    }

    @Override
    public String toString() {
        return credits().stripTrailingZeros().toPlainString();
    }
}
