package org.agoradb.storage;

import java.sql.SQLException;
import org.agoradb.core.time.Timestamp;

/** Redates a site's rows after its clock ran into the future, at the price of their history. It can be repeated. */
record ClockReset(Derby derby, WriteLog log, Timestamp now) {
    void apply(FragmentTable fragment) {
        FragmentState state = fragment.state;
        if (!state.lastCommit().isAfter(now)) {
            return;
        }
        Fragments.inPasses(derby, log, fragment, this::redate);
        FragmentState after = new FragmentState(state.rows(), state.changes(), now, now);
        derby.run(sql -> {
            log.erase(sql, fragment.serial, Timestamp.END);
            fragment.save(sql, after);
        });
        fragment.state = after;
    }

    private void redate(Versions versions, RowRange rows) throws SQLException {
        versions.removeDeleted(rows);
        versions.redate(rows, now);
    }
}
