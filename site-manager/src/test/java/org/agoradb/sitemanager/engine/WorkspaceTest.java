package org.agoradb.sitemanager.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class WorkspaceTest {
    @Test
    void aCommitOnAFullDiskIsAFailureOfStorageAndNoBug() {
        SQLException full = new SQLException("TransactionContext Error: Failed to commit: "
                + "Could not write file \"images.duckdb.wal\": No space left on device");

        assertThat(Workspace.translate(full).sqlState()).isEqualTo("58030");
    }
}
