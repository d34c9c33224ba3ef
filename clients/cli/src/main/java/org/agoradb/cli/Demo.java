package org.agoradb.cli;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.agoradb.bench.Testbed;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import org.agoradb.cli.shell.Format;

/** The tour that {@code agora demo} gives. Every table that it prints is the answer to the SQL above it. */
final class Demo {
    private static final String QUERY = """
            SELECT c_mktsegment, count(*) AS orders, sum(o_totalprice) AS total
            FROM customer JOIN orders ON o_custkey = c_custkey
            GROUP BY c_mktsegment ORDER BY total DESC""";
    private static final String TIGHT = "1000@0s, 0@10s";
    private static final String CHEAP = "50@30s";
    private static final String MARKET = "[market]\nbuy = 'fragments'\ntables = ['public.supplier']\nhorizon = '4s'\n";
    private static final Duration TRADE_WITHIN = Duration.ofSeconds(30);
    private static final int READS_BETWEEN_LOOKS = 10;

    private final ScratchFederation federation;
    private final Statement statement;
    private final Writer out;

    Demo(ScratchFederation federation, Statement statement, Writer out) {
        this.federation = federation;
        this.statement = statement;
        this.out = out;
    }

    void run(TpchData data) throws IOException, InterruptedException, SQLException {
        setPrice(1, 10);
        setPrice(2, 5);
        setPrice(3, 1);
        federation.load(data);

        heading("Three sites, each a process with its own data and its own prices");
        say("A CPU second costs 10 credits at site1, 5 at site2 and 1 at site3. We are connected to site1.");
        show("SELECT site, count(*) AS fragments, sum(row_count) AS row_count FROM agora.fragments"
                + " GROUP BY site ORDER BY site");

        heading("A query, and the auction behind it");
        show(QUERY);
        say("Holders bid on their scans, and anyone may bid on the work above them.");
        show("EXPLAIN BIDS " + QUERY, "EXPLAIN BIDS ...");

        heading("A tight budget: each millisecond is worth 0.1 credits, so speed wins");
        runUnder(TIGHT);

        heading("A cheap budget: any answer within 30 s is worth the same, so price wins");
        runUnder(CHEAP);

        heading("site3's owner edits pricing.toml: a CPU second now costs 20");
        setPrice(3, 20);
        Thread.sleep(Testbed.REREAD_WITHIN.toMillis());
        runUnder(CHEAP);

        heading("All 22 TPC-H queries, each through its own auction");
        show("RESET budget");
        for (TpchQuery query : TpchQuery.all()) {
            time(query);
        }

        followDemand();
    }

    private void followDemand() throws IOException, InterruptedException, SQLException {
        heading("The owners turn trading on, and a client at site2 keeps reading supplier");
        String where = "SELECT table_name, site, role FROM agora.fragments WHERE table_name = 'supplier'";
        show(where);
        federation.price(site -> MARKET);
        try (Connection connection = federation.connect(2, "");
                Statement client = connection.createStatement()) {
            Stopwatch waited = Stopwatch.createStarted();
            while (!gives(client, "SELECT 1 FROM agora.trades WHERE kind = 'sale'")
                    && waited.elapsed().compareTo(TRADE_WITHIN) < 0) {
                for (int read = 0; read < READS_BETWEEN_LOOKS; read++) {
                    gives(client, "SELECT max(s_acctbal) FROM supplier");
                }
            }
        }
        show("SELECT kind, seller, buyer, price, reason FROM agora.trades");
        show(where);
    }

    private static boolean gives(Statement client, String query) throws SQLException {
        try (ResultSet rows = client.executeQuery(query)) {
            return rows.next();
        }
    }

    private void setPrice(int site, int cpuSecond) throws IOException {
        federation.price(site, "[rates]\ncpu_second = " + cpuSecond + "\n");
    }

    private void runUnder(String budget) throws IOException, SQLException {
        show("SET budget = '" + budget + "'");
        say("agora> EXPLAIN ANALYZE ...;");
        CachedRowSet tasks = RowSetProvider.newFactory().createCachedRowSet();
        tasks.populate(statement.executeQuery("EXPLAIN ANALYZE " + QUERY));
        Format.TABLE.print(tasks, out, false);
        tasks.beforeFirst();
        BigDecimal cost = BigDecimal.ZERO;
        while (tasks.next()) {
            cost = cost.add(tasks.getBigDecimal("charge"));
        }
        tasks.last();
        say("The last task went to " + tasks.getString("site") + ", and the query cost " + cost + " credits.");
    }

    private void time(TpchQuery query) throws IOException, SQLException {
        long start = System.nanoTime();
        int count = 0;
        try (ResultSet rows = statement.executeQuery(query.sql())) {
            while (rows.next()) {
                count++;
            }
        }
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
        say("q%-3d %5d %-4s %6d ms".formatted(query.number(), count, count == 1 ? "row" : "rows", millis));
    }

    private void show(String sql) throws IOException, SQLException {
        show(sql, sql);
    }

    private void show(String sql, String shownAs) throws IOException, SQLException {
        say("agora> " + shownAs.replace("\n", "\n       ") + ";");
        if (statement.execute(sql)) {
            Format.TABLE.print(statement.getResultSet(), out, false);
            say("");
        }
    }

    private void heading(String text) throws IOException {
        say("\n== " + text + "\n");
    }

    private void say(String text) throws IOException {
        out.append(text).append('\n').flush();
    }
}
