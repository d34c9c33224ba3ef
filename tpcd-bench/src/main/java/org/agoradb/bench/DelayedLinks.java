package org.agoradb.bench;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Doors that hold back whatever passes through them, as a long link would, and count it. */
public final class DelayedLinks implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int CHUNKS_UNDER_WAY = 256;

    /** Bytes that may go on at a {@link System#nanoTime}. None at all mark the end. */
    private record Chunk(ByteString bytes, long dueAt) {}

    private final AtomicLong carried = new AtomicLong();
    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("link-%d").setDaemon(true).build());
    private volatile Duration oneWay;

    public DelayedLinks(Duration roundTrip) {
        this.oneWay = roundTrip.dividedBy(2);
    }

    /** Applies to whatever enters a door from now on. */
    public void setRoundTrip(Duration roundTrip) {
        oneWay = roundTrip.dividedBy(2);
    }

    /** Opens a door to a port on loopback, and gives the door's port. */
    public int doorTo(int port) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        return door(new InetSocketAddress(loopback, 0), new InetSocketAddress(loopback, port));
    }

    /** Opens a door at one address to another, and gives the door's port. */
    public int door(InetSocketAddress entrance, InetSocketAddress exit) throws IOException {
        ServerSocket door = new ServerSocket(entrance.getPort(), 0, entrance.getAddress());
        spawn(List.of(door), () -> {
            while (true) {
                Socket caller = door.accept();
                spawn(List.of(caller), () -> connect(caller, exit));
            }
        });
        return door.getLocalPort();
    }

    /** Through all doors, both ways. */
    public long bytesCarried() {
        return carried.get();
    }

    private void connect(Socket caller, InetSocketAddress exit) throws IOException, InterruptedException {
        Socket site = new Socket(exit.getAddress(), exit.getPort());
        spawn(List.of(caller, site), () -> carry(site, caller));
        carry(caller, site);
    }

    private void carry(Socket from, Socket to) throws IOException, InterruptedException {
        BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(CHUNKS_UNDER_WAY);
        to.setTcpNoDelay(true);
        spawn(List.of(), () -> {
            byte[] buffer = new byte[CHUNK_BYTES];
            try {
                InputStream in = from.getInputStream();
                for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                    carried.addAndGet(length);
                    underWay.put(
                            new Chunk(ByteString.copyFrom(buffer, 0, length), System.nanoTime() + oneWay.toNanos()));
                }
            } finally {
                underWay.put(new Chunk(ByteString.EMPTY, 0));
            }
        });
        for (Chunk chunk = underWay.take(); !chunk.bytes.isEmpty(); chunk = underWay.take()) {
            TimeUnit.NANOSECONDS.sleep(chunk.dueAt - System.nanoTime());
            chunk.bytes.writeTo(to.getOutputStream());
        }
    }

    private interface Traffic {
        void run() throws IOException, InterruptedException;
    }

    /** However the traffic ends, its sockets close, which is how both sides hear of it. */
    private void spawn(List<Closeable> sockets, Traffic traffic) {
        open.addAll(sockets);
        var unused = threads.submit(() -> {
            try (Closer closer = Closer.create()) {
                sockets.forEach(closer::register);
                traffic.run();
                return null;
            } finally {
                sockets.forEach(open::remove);
            }
        });
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        try (Closer closer = Closer.create()) {
            open.forEach(closer::register);
        }
    }
}
