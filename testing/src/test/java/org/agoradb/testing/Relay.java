package org.agoradb.testing;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.FilterOutputStream;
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
import java.util.function.BooleanSupplier;

/** Carries one client's connection to a site until it is closed, as the site's process would until it is killed. */
final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Queue<Closeable> sockets = new ConcurrentLinkedQueue<>(List.of(door));

    private volatile boolean frozen;
    private volatile boolean deaf;

    Relay(String address) throws IOException {
        Socket site = new Socket(
                InetAddress.getLoopbackAddress(),
                HostAndPort.fromString(address).getPort());
        sockets.add(site);
        spawn(() -> {
            Socket client = door.accept();
            sockets.add(client);
            spawn(() -> copy(client, site, () -> frozen));
            return copy(site, client, () -> frozen || deaf);
        });
    }

    String address() {
        return Federation.HOST + ":" + door.getLocalPort();
    }

    String url() {
        return "jdbc:agora://" + address();
    }

    /** From here on it carries nothing and refuses nothing, as a process that is stopped. */
    void freeze() {
        frozen = true;
    }

    /** From here on the site's answers are lost. */
    void deafen() {
        deaf = true;
    }

    private static long copy(Socket from, Socket to, BooleanSupplier lost) throws IOException {
        return from.getInputStream().transferTo(new FilterOutputStream(to.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!lost.getAsBoolean()) {
                    out.write(bytes, offset, length);
                }
            }
        });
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
