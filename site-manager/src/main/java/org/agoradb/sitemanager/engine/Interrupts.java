package org.agoradb.sitemanager.engine;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.agoradb.core.error.AgoraException;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts a connection. The driver's {@code Statement.cancel} does nothing once a result has begun to stream, which
 * is when most of a query's work is done, so this calls what that method would have called.
 */
final class Interrupts {
    private Interrupts() {}

    static void interrupt(DuckDBConnection connection) {
        try {
            Field guard = DuckDBConnection.class.getDeclaredField("connRefLock");
            Method interrupt = DuckDBConnection.class.getDeclaredMethod("interrupt");
            guard.setAccessible(true);
            interrupt.setAccessible(true);
            Lock lock = (Lock) guard.get(connection);
            if (lock.tryLock()) {
                try {
                    if (!connection.isClosed()) {
                        interrupt.invoke(connection);
                    }
                } finally {
                    lock.unlock();
                }
            }
        } catch (ReflectiveOperationException | SQLException e) {
            throw AgoraException.of(e);
        }
    }
}
