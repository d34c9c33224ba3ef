package org.agoradb.daemon;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agoradb.console.WebServer;
import org.agoradb.core.config.Section;
import org.agoradb.core.error.Problem;
import org.agoradb.daemon.identity.Credentials;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a site serves HTTP.
 *
 * @param chosen whether {@code site.toml} names it. If not, the site does without when the port is taken.
 */
public record Http(HostAndPort listen, boolean chosen) {
    private static final Logger LOG = LoggerFactory.getLogger(Http.class);
    public static final int USUAL_OFFSET = 100;
    private static final int LAST_PORT = 65_535;

    static Optional<Http> parse(Section top, HostAndPort site) {
        Optional<String> text = top.text("http");
        if (text.isEmpty()) {
            return beside(site);
        }
        return text.filter(value -> !Ascii.equalsIgnoreCase(value.strip(), "none"))
                .map(value -> new Http(SiteConfig.address(value, why -> top.mistake("http", why + ", or none")), true));
    }

    static Optional<Http> beside(HostAndPort site) {
        return Optional.of(site.getPort() + USUAL_OFFSET)
                .filter(port -> port <= LAST_PORT)
                .map(port -> new Http(HostAndPort.fromParts(site.getHost(), port), false));
    }

    Optional<WebServer> serve(SiteConfig config, Network network) {
        try {
            return Optional.of(WebServer.start(
                    config.name(),
                    network.socket(listen),
                    Set.copyOf(List.of(listen.getHost(), config.address().getHost())),
                    network.credentials().map(Credentials::forHttp)));
        } catch (IOException e) {
            String failure = "cannot serve HTTP on " + listen + ": "
                    + Throwables.getRootCause(e).getMessage();
            if (chosen) {
                throw Problem.CANNOT_START.with(failure);
            }
            LOG.warn("There is no console, as the site {}. Set 'http' in site.toml.", failure);
            return Optional.empty();
        }
    }
}
