package org.agoradb.flink;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import org.agoradb.proto.Greeting;
import org.agoradb.streams.host.Frames;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;

/** A job's source: from one record it makes all the rounds that the site sends, and the job ends when the site hangs up. */
final class Intake implements FlatMapFunction<Long, Tuple2<Integer, byte[]>> {
    private static final long serialVersionUID = 1;

    private final Callback site;

    Intake(Callback site) {
        this.site = site;
    }

    @Override
    public void flatMap(Long once, Collector<Tuple2<Integer, byte[]>> rounds) throws IOException {
        try (Socket socket = site.call(Greeting.newBuilder().setIntake(true))) {
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            while (true) {
                rounds.collect(Tuple2.of(0, Frames.read(in)));
            }
        } catch (EOFException hungUp) {
            // The query has ended, or gone to another host.
        }
    }
}
