package org.agoradb.console;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.error.Problem;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/**
 * Refuses what another web site could make a visitor's browser send. A site on loopback asks for no password, so any page
 * that the operator opens could otherwise post SQL to it, or read it after pointing its own name at 127.0.0.1.
 */
final class Provenance {
    /** No other web site can be behind these, and a tunnel's end has one. */
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

    private final Set<String> hosts;

    Provenance(Set<String> hosts) {
        this.hosts = Stream.concat(LOOPBACK.stream(), hosts.stream().map(Provenance::canonical))
                .collect(toSet());
    }

    void check(Request request) {
        String host = Strings.nullToEmpty(request.getHeaders().get(HttpHeader.HOST));
        if (host.isEmpty() || !hosts.contains(canonical(request.getHttpURI().getHost()))) {
            throw Problem.DENIED
                    .with("this site is not known as '" + host + "'")
                    .hint("Use the host of 'address' or 'http' in its site.toml.");
        }
        String origin = request.getHeaders().get(HttpHeader.ORIGIN);
        if (origin != null && !Ascii.equalsIgnoreCase(origin, (request.isSecure() ? "https://" : "http://") + host)) {
            throw Problem.DENIED.with("the request comes from a page of " + origin);
        }
    }

    private static String canonical(String host) {
        String bare = CharMatcher.anyOf("[]").trimFrom(host);
        return InetAddresses.isInetAddress(bare)
                ? InetAddresses.toAddrString(InetAddresses.forString(bare))
                : Ascii.toLowerCase(bare);
    }
}
