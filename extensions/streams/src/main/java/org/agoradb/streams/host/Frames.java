package org.agoradb.streams.host;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Messages on a socket between a site and its job, each after its length. */
public final class Frames {
    private Frames() {}

    public static void write(DataOutputStream out, byte[] message) throws IOException {
        out.writeInt(message.length);
        out.write(message);
        out.flush();
    }

    public static byte[] read(DataInputStream in) throws IOException {
        byte[] message = new byte[in.readInt()];
        in.readFully(message);
        return message;
    }
}
