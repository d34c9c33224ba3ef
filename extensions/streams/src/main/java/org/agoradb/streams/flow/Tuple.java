package org.agoradb.streams.flow;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.type.Interval;
import org.agoradb.core.type.PartitionHash;
import org.jspecify.annotations.Nullable;

/** Some terms that are read together. */
class Tuple {
    private final Term[] terms;

    Tuple(List<? extends Term> terms) {
        this.terms = terms.toArray(Term[]::new);
    }

    final int size() {
        return terms.length;
    }

    final List<@Nullable Object> read() {
        List<@Nullable Object> values = new ArrayList<>(terms.length);
        for (Term term : terms) {
            values.add(term.get());
        }
        return values;
    }

    /** Its values in a form that is equal just if SQL would group them together. */
    final List<@Nullable Object> key() {
        List<@Nullable Object> values = new ArrayList<>(terms.length);
        for (Term term : terms) {
            values.add(canonical(term.get()));
        }
        return values;
    }

    /** Says which task has the state for these values. Checkpoints hold it, so it must never change. */
    final long hash() {
        long hash = 0;
        for (Term term : terms) {
            hash = (hash * 31 + PartitionHash.of(term.get())) % PartitionHash.SPACE;
        }
        return hash;
    }

    private static @Nullable Object canonical(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros();
        } else if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        }
        return value instanceof Interval span ? span.nominalMicros() : value;
    }
}
