package org.agoradb.flink;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The jobs of {@code agora bench streams} in Flink's own operators, between two sockets, with no log and no checkpoints. */
public final class BareJob {
    private BareJob() {}

    /** Its arguments are {@code window} or {@code filter}, and the loopback ports for events and for results. */
    public static void main(String[] arguments) throws Exception {
        StreamExecutionEnvironment environment = Engine.environment().setBufferTimeout(1);
        DataStream<Tuple4<Long, String, Long, Long>> ticks =
                environment.fromSequence(0, 0).flatMap(new Ticks(Integer.parseInt(arguments[1])));
        DataStream<Tuple2<Long, Long>> results = arguments[0].equals("window") ? window(ticks) : filter(ticks);
        results.flatMap(new Results(Integer.parseInt(arguments[2]))).sinkTo(new DiscardingSink<>());
        try {
            Engine.local().run(environment.getStreamGraph().getJobGraph()).join();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static DataStream<Tuple2<Long, Long>> window(DataStream<Tuple4<Long, String, Long, Long>> ticks) {
        int cores = Runtime.getRuntime().availableProcessors();
        return ticks.assignTimestampsAndWatermarks(WatermarkStrategy.forGenerator(context -> new InOrder())
                        .withTimestampAssigner((tick, none) -> tick.f0))
                .map(
                        tick -> Tuple3.of(tick.f1, 1L, tick.f2),
                        Types.<Tuple3<String, Long, Long>>TUPLE(Types.STRING, Types.LONG, Types.LONG))
                .keyBy(total -> total.f0, Types.STRING)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
                .reduce((one, other) -> Tuple3.of(one.f0, one.f1 + other.f1, one.f2 + other.f2))
                .setParallelism(cores)
                .map(total -> Tuple2.of(total.f1, total.f2), Types.<Tuple2<Long, Long>>TUPLE(Types.LONG, Types.LONG));
    }

    private static DataStream<Tuple2<Long, Long>> filter(DataStream<Tuple4<Long, String, Long, Long>> ticks) {
        return ticks.filter(tick -> tick.f2 > 90)
                .map(tick -> Tuple2.of(tick.f3, tick.f2), Types.<Tuple2<Long, Long>>TUPLE(Types.LONG, Types.LONG));
    }

    /** Each is its time in milliseconds, its symbol, its price and its number. */
    private record Ticks(int port) implements FlatMapFunction<Long, Tuple4<Long, String, Long, Long>> {
        @Override
        public void flatMap(Long once, Collector<Tuple4<Long, String, Long, Long>> ticks) throws IOException {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
                while (true) {
                    ticks.collect(Tuple4.of(in.readLong(), in.readUTF(), in.readLong(), in.readLong()));
                }
            }
        }
    }

    /** Periodic watermarks would wait for the source, which never returns. */
    private static final class InOrder implements WatermarkGenerator<Tuple4<Long, String, Long, Long>> {
        private long second;

        @Override
        public void onEvent(Tuple4<Long, String, Long, Long> tick, long millis, WatermarkOutput output) {
            if (millis / 1000 > second) {
                second = millis / 1000;
                output.emitWatermark(new Watermark(millis - 1));
            }
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    private static final class Results extends RichFlatMapFunction<Tuple2<Long, Long>, Boolean> {
        private static final long serialVersionUID = 1;
        private final int port;
        private transient @Nullable DataOutputStream out;

        Results(int port) {
            this.port = port;
        }

        @Override
        public void open(OpenContext context) throws IOException {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        }

        @Override
        public void flatMap(Tuple2<Long, Long> result, Collector<Boolean> none) throws IOException {
            requireNonNull(out).writeLong(result.f0);
            out.writeLong(result.f1);
            out.flush();
        }
    }
}
