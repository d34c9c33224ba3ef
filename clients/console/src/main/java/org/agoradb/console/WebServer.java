package org.agoradb.console;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.agoradb.core.id.SiteId;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's HTTP server. It is healthy from its start, and ready while it has a backend. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int MOST_CONNECTIONS = 500;

    /** Several times as many as may be waiting for SQL, so that a probe of its health finds one. */
    private static final int MOST_THREADS = 4 * Desk.MOST_CONVERSATIONS;

    private final Server server;
    private final Routes routes;

    private WebServer(Server server, Routes routes) {
        this.server = server;
        this.routes = routes;
    }

    /** {@code hosts} are the names by which the site may be addressed. */
    public static WebServer start(SiteId site, InetSocketAddress listen, Set<String> hosts, Optional<SSLContext> tls)
            throws IOException {
        QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
        threads.setName(site + "-http");
        threads.setDaemon(true);
        Server server = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // Provenance checks the host, and allows names that a tunnel gives and the certificate lacks.
        http.addCustomizer(new SecureRequestCustomizer(false));
        ServerConnector connector = new ServerConnector(
                server,
                null,
                null,
                null,
                0,
                1,
                AbstractConnectionFactory.getFactories(
                        tls.map(WebServer::handshakes).orElse(null), new HttpConnectionFactory(http)));
        connector.setHost(listen.getAddress().getHostAddress());
        connector.setPort(listen.getPort());
        server.addConnector(connector);
        server.addBean(new NetworkConnectionLimit(MOST_CONNECTIONS, server));
        Routes routes = new Routes(site, new Provenance(hosts));
        server.setHandler(routes);
        WebServer started = new WebServer(server, routes);
        connector.open();
        try {
            server.start();
        } catch (Exception e) {
            started.close();
            throw new IOException(e);
        }
        return started;
    }

    private static SslContextFactory.Server handshakes(SSLContext context) {
        SslContextFactory.Server handshakes = new SslContextFactory.Server();
        handshakes.setSslContext(context);
        handshakes.setWantClientAuth(true);
        return handshakes;
    }

    public void admitClients(Backend backend) {
        routes.serve(new Desk(backend));
    }

    public void dismissClients() {
        routes.serve(null);
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The HTTP server did not stop: {}", e.toString());
        }
    }
}
