package org.agoradb.optimizer.unparse;

import java.math.BigDecimal;
import java.util.List;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.type.Values;
import org.jspecify.annotations.Nullable;

/** Types and constants as they must be written to be read back the same. */
final class Spelled {
    private Spelled() {}

    static String type(SqlType type) {
        if (type.is(SqlType.Kind.CHAR) && type.precision() == 0) {
            return "bpchar";
        }
        // Arithmetic can leave a NUMERIC with digits that the plain type has no room for.
        boolean wider = type.scale() > SqlType.NUMERIC.scale()
                || type.precision() - type.scale() > SqlType.NUMERIC.precision() - SqlType.NUMERIC.scale();
        return (type.is(SqlType.Kind.NUMERIC) && wider ? SqlType.decimal(type.precision(), type.scale()) : type)
                .toString();
    }

    static String constant(@Nullable Object value, SqlType type) {
        if (value instanceof Boolean
                || (value instanceof Long whole
                        && whole >= 0
                        && Values.typeOf(value).equals(type))
                || (value instanceof BigDecimal exact
                        && exact.signum() > 0
                        && exact.scale() > 0
                        && Values.typeOf(value).equals(type))) {
            return ValueText.format(value);
        }
        String text = value == null ? "NULL" : quoted(ValueText.format(value));
        if (type.is(SqlType.Kind.UNKNOWN)) {
            return text;
        }
        // Cast straight to NUMERIC, a constant would keep the scale that it is written with.
        return text + (type.is(SqlType.Kind.NUMERIC) ? "::text::" : "::") + type(type);
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }

    /** Nothing, if there are no items. */
    static String clause(String keyword, List<String> items) {
        return items.isEmpty() ? "" : keyword + String.join(", ", items);
    }
}
