package org.agoradb.testing.wan;

import static org.agoradb.testing.wan.Namespaces.PORT;
import static org.agoradb.testing.wan.Namespaces.SITES;
import static org.agoradb.testing.wan.Namespaces.inner;
import static org.agoradb.testing.wan.Namespaces.outer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.agoradb.bench.DelayedLinks;
import org.agoradb.bench.TpchData;
import org.agoradb.bench.TpchQuery;
import org.agoradb.testing.Client;
import org.agoradb.testing.Eventually;
import org.agoradb.testing.PublishedAnswers;

/** From inside the hub: joins three secure sites with the commands that an operator would use, and works them. */
final class Trial {
    private static final Duration ROUND_TRIP = Duration.ofMillis(40);
    private static final String PASSWORD = "correct horse";
    private static final int TRANSFERS_A_PHASE = 15;

    private final Namespaces network;
    private final String launcher;
    private final Path folder;
    private final List<Process> sites = new ArrayList<>();

    private Trial(Namespaces network, String home, Path folder) {
        this.network = network;
        this.launcher = home + "/bin/agora";
        this.folder = folder;
    }

    public static void main(String[] arguments) throws Exception {
        Trial trial = new Trial(new Namespaces(arguments[0]), arguments[1], Path.of(arguments[2]));
        try (DelayedLinks links = new DelayedLinks(ROUND_TRIP)) {
            for (int site = 1; site <= SITES; site++) {
                links.door(
                        new InetSocketAddress(InetAddresses.forString(outer(site)), PORT),
                        new InetSocketAddress(InetAddresses.forString(inner(site)), PORT));
            }
            trial.run();
        } finally {
            for (Process site : trial.sites) {
                site.destroyForcibly().waitFor();
            }
        }
    }

    private void run() throws Exception {
        init(1, "--secure");
        String url = agora(
                        1,
                        "site",
                        "certify",
                        "--dir",
                        dir(1),
                        "--user",
                        "admin",
                        "--to",
                        folder.resolve("admin").toString())
                .strip();
        Eventually.holds(() -> assertThatCode(() -> Client.of(url).close()).doesNotThrowAnyException());
        try (Client admin = Client.of(url)) {
            admin.run("CREATE USER clerk PASSWORD '" + PASSWORD + "'");
            for (int site = 2; site <= SITES; site++) {
                String invitation =
                        agora(1, "site", "invite", "--dir", dir(1), "--name", "site" + site, "--host", outer(site));
                init(
                        site,
                        "--invitation",
                        Files.writeString(folder.resolve("invitation"), invitation)
                                .toString());
            }
            awaitUp(admin, SITES);
            new TpchData(0.01).load(admin.connection(), SITES, rows -> {});
            Bank.open(admin);
            admin.run(
                    "GRANT SELECT ON ALL TABLES IN SCHEMA public TO clerk",
                    "GRANT INSERT, UPDATE ON account, transfer TO clerk");
            answerTpch(2);
            bankThroughAPartition(admin);
            answerTpch(3);
        }
        for (int site = 1; site <= SITES; site++) {
            assertThat(Files.readString(log(site))).doesNotContain(PASSWORD, "ERROR");
        }
    }

    private void answerTpch(int site) throws SQLException {
        try (Client clerk = clerk(site)) {
            for (TpchQuery query : TpchQuery.all()) {
                PublishedAnswers.check(query, clerk);
            }
        }
    }

    private void bankThroughAPartition(Client admin) throws Exception {
        try (Bank bank = new Bank(IntStream.rangeClosed(1, SITES)
                .<Callable<Client>>mapToObj(site -> () -> clerk(site))
                .toList())) {
            bank.awaitTransfers(TRANSFERS_A_PHASE);
            network.cut(3);
            awaitUp(admin, SITES - 1);
            assertThat(admin.rows("SELECT count(*) FROM nation")).containsExactly("25");
            assertThat(admin.failure("SELECT count(*) FROM orders")).contains("site3");
            network.mend(3);
            awaitUp(admin, SITES);
            bank.awaitTransfers(TRANSFERS_A_PHASE);
            bank.stopAndAudit(admin);
        }
    }

    private static void awaitUp(Client client, int count) {
        Eventually.holds(() -> assertThat(client.rows("SELECT site FROM agora.sites WHERE state = 'up'"))
                .hasSize(count));
    }

    private Client clerk(int site) throws SQLException {
        String url = "jdbc:agora://" + outer(site) + "?tls_authority=" + folder.resolve("admin/authority.pem");
        return new Client(DriverManager.getConnection(url, "clerk", PASSWORD));
    }

    private void init(int site, String... more) throws Exception {
        String[] usual = {
            "site",
            "init",
            "--dir",
            dir(site),
            "--name",
            "site" + site,
            "--listen",
            inner(site) + ":" + PORT,
            "--address",
            outer(site) + ":" + PORT
        };
        agora(site, ObjectArrays.concat(usual, more, String.class));
        sites.add(Namespaces.within(network.of(site), List.of(launcher, "site", "run", "--dir", dir(site)))
                .redirectErrorStream(true)
                .redirectOutput(log(site).toFile())
                .start());
    }

    private String agora(int site, String... arguments) throws Exception {
        Process command = Namespaces.within(network.of(site), Lists.asList(launcher, arguments))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String printed = new String(command.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(command.waitFor()).isZero();
        return printed;
    }

    private String dir(int site) {
        return folder.resolve("site" + site).toString();
    }

    private Path log(int site) {
        return folder.resolve("site" + site + ".log");
    }
}
