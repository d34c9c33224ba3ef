package org.agoradb.testing;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;

/** Carries one client's connection to a site until it is closed, as the site's process would until it is killed. */
final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Queue<Closeable> sockets = new ConcurrentLinkedQueue<>(List.of(door));

    Relay(String address) throws IOException {
        Socket site = new Socket(
                InetAddress.getLoopbackAddress(),
                HostAndPort.fromString(address).getPort());
        sockets.add(site);
        spawn(() -> {
            Socket client = door.accept();
            sockets.add(client);
            spawn(() -> client.getInputStream().transferTo(site.getOutputStream()));
            return site.getInputStream().transferTo(client.getOutputStream());
        });
    }

    String url() {
        return "jdbc:agora://" + Federation.HOST + ":" + door.getLocalPort();
    }

    /** It ends with an exception, which nobody needs, when its socket is closed. */
    private static void spawn(Callable<Long> copying) {
        new Thread(new FutureTask<>(copying)).start();
    }

    @Override
    public void close() {
        for (Closeable socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
