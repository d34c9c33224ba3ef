package org.agoradb.jdbc;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What every object of the driver has: it wraps nothing, and keeps its latest warnings. */
abstract class Resource implements Wrapper {
    private static final int MOST_WARNINGS = 1000;

    private @Nullable SQLWarning warnings;
    private int count;

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw Errors.badArgument("this is not a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    public final synchronized @Nullable SQLWarning getWarnings() {
        return warnings;
    }

    public final synchronized void clearWarnings() {
        warnings = null;
        count = 0;
    }

    final synchronized void warn(SQLWarning warning) {
        if (warnings == null || count >= MOST_WARNINGS) {
            warnings = warning;
            count = 0;
        } else {
            warnings.setNextWarning(warning);
        }
        count++;
    }
}
