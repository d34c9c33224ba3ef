package org.agoradb.testing.script;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.agoradb.testing.Client;
import org.agoradb.testing.Federation;

/** Three sites whose prices, and whose clients' terms, are drawn by chance, so that different sites and plans win. */
final class ShuffledMarket implements AutoCloseable {
    /** Set the system property {@code seed} to explore other draws. */
    static final long SEED = Long.getLong("seed", 1);

    private final Federation federation;

    ShuffledMarket() throws IOException {
        Random random = new Random(SEED);
        federation = Federation.of(3, site -> prices(site, random));
    }

    /** Only site N does more than scan for a user named viaN, which forces the gathered plan. */
    private static String prices(int site, Random random) {
        return """
                [rates]
                cpu_second = %d
                gb_sent = %d

                [[rule]]
                when = "requester.startsWith('via') && requester != 'via%d' && work != 'scan'"
                refuse = "scans only"

                %s
                """.formatted(1 + random.nextInt(100), random.nextInt(10_000), site, site == 2 ? "[subcontract]" : "");
    }

    Federation federation() {
        return federation;
    }

    Client connect(Random random) throws SQLException {
        String terms = List.of(
                        "",
                        "?protocol=order",
                        "?budget=100000000@1h",
                        "?budget=100000000@1h&selection=pareto&planning=market",
                        "?user=via" + (1 + random.nextInt(3)))
                .get(random.nextInt(5));
        return Client.of(federation.url(1 + random.nextInt(3)) + terms);
    }

    @Override
    public void close() throws IOException, SQLException {
        try (federation) {
            federation.awaitIdle();
        }
    }
}
