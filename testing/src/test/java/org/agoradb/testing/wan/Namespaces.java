package org.agoradb.testing.wan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/**
 * A network namespace for each site, joined to one more, the hub, and to nothing else. None has a route off its own
 * subnet, and the machine's own network is not touched.
 */
record Namespaces(String prefix) {
    static final int SITES = 3;
    static final int PORT = 7401;

    String hub() {
        return prefix + "-hub";
    }

    String of(int site) {
        return prefix + "-" + site;
    }

    /** Where a site listens, in its own namespace. */
    static String inner(int site) {
        return "192.0.2." + site;
    }

    /** Where others reach it: an address of the hub, which delays what it passes on. */
    static String outer(int site) {
        return "192.0.2." + (100 + site);
    }

    void create() throws Exception {
        ip("netns add " + hub());
        // Without an address of its own a bridge takes a port's, and would lose it with that port.
        ip("-n " + hub() + " link add name wan address 02:00:00:00:00:01 type bridge");
        ip("-n " + hub() + " link set dev wan up");
        ip("-n " + hub() + " link set dev lo up");
        for (int site = 1; site <= SITES; site++) {
            ip("netns add " + of(site));
            ip("-n " + hub() + " link add name port" + site + " type veth peer name eth0 netns " + of(site));
            ip("-n " + hub() + " address add " + outer(site) + "/24 dev wan");
            ip("-n " + of(site) + " address add " + inner(site) + "/24 dev eth0");
            ip("-n " + of(site) + " link set dev eth0 up");
            ip("-n " + of(site) + " link set dev lo up");
            ip("-n " + hub() + " link set dev port" + site + " up");
            mend(site);
        }
    }

    /** Its packets vanish in both directions, and no connection is told. */
    void cut(int site) throws Exception {
        ip("-n " + hub() + " link set dev port" + site + " nomaster");
    }

    void mend(int site) throws Exception {
        ip("-n " + hub() + " link set dev port" + site + " master wan");
    }

    void delete() throws Exception {
        for (int site = 0; site <= SITES; site++) {
            new ProcessBuilder("ip", "netns", "delete", site == 0 ? hub() : of(site))
                    .start()
                    .waitFor();
        }
    }

    static ProcessBuilder within(String namespace, List<String> command) {
        return new ProcessBuilder(Stream.concat(Stream.of("ip", "netns", "exec", namespace), command.stream())
                .toList());
    }

    private static void ip(String arguments) throws Exception {
        Process ip = new ProcessBuilder(Splitter.on(' ').splitToList("ip " + arguments))
                .redirectErrorStream(true)
                .start();
        String said = new String(ip.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(ip.waitFor()).as("ip %s: %s", arguments, said).isZero();
    }
}
