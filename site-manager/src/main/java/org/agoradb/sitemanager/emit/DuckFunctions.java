package org.agoradb.sitemanager.emit;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.function.Evaluator;
import org.agoradb.core.type.SqlType;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** The Java end of the bridge. */
public final class DuckFunctions {
    private DuckFunctions() {}

    /** Once for a database, before any plan runs in it. */
    public static void register(Connection connection) throws SQLException {
        try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            DuckDBFunctions.scalarFunction()
                    .withName(Bridge.FUNCTION)
                    .withParameter(text)
                    .withVarArgs(text)
                    .withReturnType(text)
                    .withVectorizedFunction(DuckFunctions::apply)
                    .register(connection);
        }
    }

    private static void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        if (input.rowCount() == 0) {
            return;
        }
        Bridge.Signature signature = Bridge.Signature.parse(input.vector(0).getString(0));
        List<SqlType> types = signature.parameters();
        try {
            for (long row = 0; row < input.rowCount(); row++) {
                List<@Nullable Object> values = new ArrayList<>(types.size());
                for (int i = 0; i < types.size(); i++) {
                    DuckDBReadableVector vector = input.vector(i + 1);
                    values.add(vector.isNull(row) ? null : Bridge.read(vector.getString(row), types.get(i)));
                }
                Object result = Evaluator.apply(signature.function(), signature.result(), values);
                if (result == null) {
                    output.setNull(row);
                } else {
                    output.setString(row, Bridge.write(result));
                }
            }
        } catch (RuntimeException e) {
            AgoraException failure = AgoraException.of(e);
            throw new IllegalArgumentException(DuckErrors.marked(failure.sqlState(), failure.getMessage()), e);
        }
    }
}
