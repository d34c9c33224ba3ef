package org.agoradb.flink;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import org.agoradb.proto.Greeting;
import org.agoradb.streams.host.Frames;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** A job's end: it sends the last stage's rounds to the site, and gives no record. */
final class Outflow extends RichFlatMapFunction<Tuple2<Integer, byte[]>, Boolean> {
    private static final long serialVersionUID = 1;

    private final Callback site;
    private transient @Nullable Socket socket;
    private transient @Nullable DataOutputStream out;

    Outflow(Callback site) {
        this.site = site;
    }

    @Override
    public void open(OpenContext context) throws IOException {
        socket = site.call(Greeting.newBuilder().setOutflow(true));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    @Override
    public void flatMap(Tuple2<Integer, byte[]> parcel, Collector<Boolean> none) throws IOException {
        Frames.write(requireNonNull(out), parcel.f1);
    }

    @Override
    public void close() throws IOException {
        if (socket != null) {
            socket.close();
        }
    }
}
