package org.agoradb.testing.wan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.testing.Client;
import org.agoradb.testing.Eventually;

/** A teller at each site, who moves money between accounts and counts all of it, until told to stop. */
final class Bank implements AutoCloseable {
    private static final int ACCOUNTS = 60;
    private static final int OPENING_BALANCE = 100;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> tellers = new ArrayList<>();
    private final AtomicInteger numbers = new AtomicInteger();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<String> inDoubt = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    static void open(Client admin) throws SQLException {
        admin.run(
                "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER) FRAGMENT BY HASH (id) INTO 3",
                "CREATE TABLE transfer (id INTEGER PRIMARY KEY, payer INTEGER, payee INTEGER) FRAGMENT BY HASH (id) INTO 3",
                "INSERT INTO account SELECT n, " + OPENING_BALANCE + " FROM generate_series(0, " + (ACCOUNTS - 1)
                        + ") AS s(n)");
    }

    Bank(List<Callable<Client>> counters) {
        for (Callable<Client> counter : counters) {
            Random random = new Random(tellers.size());
            tellers.add(threads.submit(() -> {
                while (!stopped) {
                    work(counter, random);
                }
                return null;
            }));
        }
    }

    void awaitTransfers(int more) {
        int wanted = acknowledged.size() + more;
        Eventually.holds(() -> {
            for (Future<?> teller : tellers) {
                if (teller.isDone()) {
                    teller.get();
                }
            }
            assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(wanted);
        });
    }

    void stopAndAudit(Client admin) throws Exception {
        stopped = true;
        for (Future<?> teller : tellers) {
            teller.get();
        }
        Eventually.holds(
                () -> assertThat(admin.rows("SELECT * FROM agora.transactions")).isEmpty());
        assertThat(admin.rows("SELECT id FROM transfer"))
                .containsAll(acknowledged)
                .isSubsetOf(Sets.union(acknowledged, inDoubt));
        assertThat(admin.rows("""
                SELECT DISTINCT balance + (SELECT count(*) FROM transfer WHERE payer = a.id)
                                        - (SELECT count(*) FROM transfer WHERE payee = a.id) FROM account a""")).containsExactly("" + OPENING_BALANCE);
    }

    /** Until something fails. A conflict, or a site that cannot be reached, is part of the job. */
    private void work(Callable<Client> counter, Random random) throws Exception {
        try (Client client = counter.call()) {
            client.run("SET statement_timeout = '5s'");
            while (!stopped) {
                transfer(client, random.nextInt(ACCOUNTS), random.nextInt(ACCOUNTS));
                int before = acknowledged.size();
                List<String> totals = client.rows(
                        "SELECT sum(balance), (SELECT count(*) >= " + before + " FROM transfer) FROM account");
                assertThat(totals).containsExactly(ACCOUNTS * OPENING_BALANCE + "|true");
            }
        } catch (SQLException e) {
            assertThat(e.getSQLState())
                    .as(e.getMessage())
                    .matches("40...|08...|53A02|55P03|57014")
                    .isNotEqualTo("08P01");
        }
    }

    private void transfer(Client client, int payer, int payee) throws SQLException {
        String id = "" + numbers.incrementAndGet();
        client.run(
                "BEGIN",
                "UPDATE account SET balance = balance - 1 WHERE id = " + payer,
                "UPDATE account SET balance = balance + 1 WHERE id = " + payee,
                "INSERT INTO transfer VALUES (" + id + ", " + payer + ", " + payee + ")");
        try {
            client.run("COMMIT");
            acknowledged.add(id);
        } catch (SQLException e) {
            if (e.getSQLState().equals("08007")) {
                inDoubt.add(id);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }
}
