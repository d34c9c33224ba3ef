package org.agoradb.bench.streams;

import com.google.common.base.Ascii;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;

/** Through two sockets and a process that runs Flink alone. */
final class BarePipeline implements Pipeline {
    private static final int PATIENCE_MILLIS = 120_000;

    private final Process flink;
    private final DataOutputStream ticks;
    private final DataInputStream results;

    /** {@code command} is followed by the job and the two ports. */
    BarePipeline(List<String> command, Job job) throws IOException {
        try (ServerSocket in = listen();
                ServerSocket out = listen()) {
            flink = new ProcessBuilder(Stream.concat(
                                    command.stream(),
                                    Stream.of(job, in.getLocalPort(), out.getLocalPort())
                                            .map(word -> Ascii.toLowerCase(word.toString())))
                            .toList())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            ticks = new DataOutputStream(new BufferedOutputStream(accept(in).getOutputStream(), 1 << 16));
            results = new DataInputStream(new BufferedInputStream(accept(out).getInputStream()));
        }
    }

    private static ServerSocket listen() throws IOException {
        ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        port.setSoTimeout(PATIENCE_MILLIS);
        return port;
    }

    private static Socket accept(ServerSocket port) throws IOException {
        Socket socket = port.accept();
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    @Override
    public void send(long from, long to) throws IOException {
        for (long tick = from; tick < to; tick++) {
            ticks.writeLong(Ticks.millis(tick));
            ticks.writeUTF(Ticks.symbol(tick));
            ticks.writeLong(Ticks.price(tick));
            ticks.writeLong(tick);
        }
        ticks.flush();
    }

    @Override
    public Result receive() throws IOException {
        return new Result(results.readLong(), results.readLong());
    }

    @Override
    public void close() throws IOException {
        try (ticks;
                results) {
            flink.destroyForcibly().onExit().join();
        }
    }
}
