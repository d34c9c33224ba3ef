package org.agoradb.flink;

import java.io.IOException;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import org.agoradb.proto.Greeting;

/** How a job reaches its site. */
record Callback(String host, int port, String token) implements Serializable {
    /** A channel's socket gives way to the interrupt by which Flink cancels a task. */
    Socket call(Greeting.Builder role) throws IOException {
        Socket socket = SocketChannel.open(new InetSocketAddress(host, port)).socket();
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        role.setToken(token).build().writeDelimitedTo(socket.getOutputStream());
        return socket;
    }
}
