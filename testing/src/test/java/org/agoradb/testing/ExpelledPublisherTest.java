package org.agoradb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpelledPublisherTest {
    @Test
    void itsFunctionsStopWhereTheyHaveRunUntilItIsReadmitted() throws IOException, SQLException {
        try (Federation federation = Federation.secure(2);
                Client client = federation.connect(1);
                Client publisher = federation.connect(2)) {
            publisher.run(Wat.times("twice", 2));
            client.run(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY) AT site1",
                    "INSERT INTO t VALUES (4)",
                    "ALTER TABLE t RESTRICT TO (site1)");
            List<String> queries =
                    List.of("SELECT sum(twice(id)) FROM t", "SELECT twice(id) FROM t WHERE id = 4", "SELECT twice(4)");
            for (String query : queries) {
                assertThat(client.rows(query)).containsExactly("8");
            }

            client.run("EXPEL SITE site2");
            for (String protocol : List.of("auto", "order", "bid")) {
                client.run("SET protocol = '" + protocol + "'");
                for (String query : queries) {
                    assertThat(client.failure(query))
                            .as("%s by %s", query, protocol)
                            .startsWith("53A02")
                            .contains("expelled");
                }
            }

            client.run("READMIT SITE site2");
            Eventually.holds(() -> assertThat(client.rows(queries.get(0))).containsExactly("8"));
        }
    }
}
