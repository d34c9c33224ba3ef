package org.agoradb.jdbc;

import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.agoradb.proto.Failure;
import org.agoradb.proto.Outcome;
import org.agoradb.proto.Row;

/** Where a result set's rows come from. */
interface Batches {
    /** Empty at the end. */
    Optional<List<Row>> next() throws SQLException;

    void close();

    static Batches of(List<Row> known) {
        Iterator<List<Row>> once = List.of(known).iterator();
        return new Batches() {
            @Override
            public Optional<List<Row>> next() {
                return once.hasNext() ? Optional.of(once.next()) : Optional.empty();
            }

            @Override
            public void close() {}
        };
    }

    /** {@code warnings} hears of those that come with the rows. */
    static Batches of(Execution execution, Consumer<Failure> warnings) {
        return new Batches() {
            @Override
            public Optional<List<Row>> next() throws SQLException {
                Outcome outcome = execution.next();
                outcome.getRows().getWarningsList().forEach(warnings);
                return outcome.hasEnd()
                        ? Optional.empty()
                        : Optional.of(outcome.getRows().getRowsList());
            }

            @Override
            public void close() {
                execution.close();
            }
        };
    }
}
