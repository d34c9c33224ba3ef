package org.agoradb.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/** Checks and times queries on a loaded federation beside the reference. */
public final class TpchBenchmark implements AutoCloseable {
    /** One query's result; the times are medians. */
    public record Measurement(int rows, boolean correct, double millis, double referenceMillis) {}

    private final Connection reference;

    /** Fills the reference with the same rows that {@code data} loads into Agora. */
    public TpchBenchmark(TpchData data) throws SQLException {
        reference = DriverManager.getConnection("jdbc:duckdb:");
        data.loadReference(reference.unwrap(DuckDBConnection.class));
    }

    public Measurement measure(Connection agora, TpchQuery query, int runs) throws SQLException {
        Answer expected = Answer.of(reference, query.sql(), runs);
        Answer actual = Answer.of(agora, query.sql(), runs);
        return new Measurement(actual.rows().size(), actual.agreesWith(expected), actual.millis(), expected.millis());
    }

    @Override
    public void close() throws SQLException {
        reference.close();
    }
}
