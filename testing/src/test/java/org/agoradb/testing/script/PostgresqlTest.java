package org.agoradb.testing.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.agoradb.testing.Client;
import org.agoradb.testing.Server;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the scripts expect, and what Agora answers to random queries, is what PostgreSQL answers. */
@Tag("servers")
class PostgresqlTest {
    @ParameterizedTest
    @MethodSource("org.agoradb.testing.script.Script#all")
    void passesOnPostgresql(Script script) throws SQLException {
        try (Client client = connect()) {
            assertThat(ScriptRun.faults(script.withoutAgoraOnly(), client, Layouts::whole))
                    .isEmpty();
        }
    }

    @Test
    void randomQueriesGivePostgresqlsAnswers() throws Exception {
        try (ShuffledMarket market = new ShuffledMarket();
                Client reference = connect()) {
            assertThat(new RandomTrial(market, reference).differences(ShuffledMarket.SEED + 1000))
                    .isEmpty();
        }
    }

    private static Client connect() throws SQLException {
        return Server.POSTGRESQL.connect();
    }
}
