package org.agoradb.jdbc;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What every object of the driver has: it wraps nothing, and gives no warnings. */
abstract class Resource implements Wrapper {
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

    public final @Nullable SQLWarning getWarnings() {
        return null;
    }

    public final void clearWarnings() {}
}
