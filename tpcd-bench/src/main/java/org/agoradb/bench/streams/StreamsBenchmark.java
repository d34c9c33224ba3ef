package org.agoradb.bench.streams;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.math.LongMath;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.PrintStream;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.agoradb.bench.Sheet;

/**
 * Throughput through a keyed window, and latency through a filter, of Agora and then of bare Flink.
 *
 * @param windows how many windows of ticks make one round
 * @param rate the ticks in a second that the filter is sent, in a burst each millisecond
 */
public record StreamsBenchmark(int windows, int rate, Duration warmUp, Duration time) {
    private static final int ROUNDS = 3;
    private static final int BATCH = 10_000;
    private static final long MILLISECOND = 1_000_000;

    private interface Engine {
        Pipeline start(Pipeline.Job job) throws IOException, SQLException;
    }

    /** {@code bareFlink} is the command that runs the bare job. Throws if a result is wrong. */
    public void run(String url, List<String> bareFlink, PrintStream out) throws IOException, SQLException {
        Engine agora = job -> new AgoraPipeline(url, job);
        Engine bare = job -> new BarePipeline(bareFlink, job);
        List<String> header = List.of("", "agora", "bare_flink", "ratio");

        Sheet window = new Sheet(
                "A keyed window, in " + ROUNDS + " rounds of " + (long) windows * Ticks.WINDOW
                        + " events after one untimed",
                header);
        compare(window, List.of("events_a_second, median", "least", "most"), throughput(agora), throughput(bare), 0);
        window.print(out);

        Sheet filter = new Sheet(
                "A filter at " + rate + " events a second, from when an event is due until its result is read", header);
        compare(filter, List.of("median_ms", "p90_ms", "p99_ms"), latency(agora), latency(bare), 2);
        filter.print(out);
    }

    private static void compare(Sheet sheet, List<String> names, List<Double> agora, List<Double> bare, int places) {
        for (int i = 0; i < names.size(); i++) {
            sheet.add(List.of(
                    names.get(i),
                    Sheet.fixed(agora.get(i), places),
                    Sheet.fixed(bare.get(i), places),
                    Sheet.fixed(agora.get(i) / bare.get(i), 2)));
        }
    }

    /** A round lasts until all its results have come. It ends with the first tick of the next, which closes its last window. */
    private List<Double> throughput(Engine engine) throws IOException, SQLException {
        long ticks = (long) windows * Ticks.WINDOW;
        double[] speeds = new double[1 + ROUNDS];
        try (Pipeline pipeline = engine.start(Pipeline.Job.WINDOW)) {
            pipeline.send(0, 1);
            for (int round = 0; round < speeds.length; round++) {
                long first = round * ticks;
                long price =
                        LongStream.range(first, first + ticks).map(Ticks::price).sum();
                long start = System.nanoTime();
                for (long sent = 0; sent < ticks; sent += BATCH) {
                    pipeline.send(first + sent + 1, first + sent + BATCH + 1);
                }
                long left = ticks;
                while (left > 0) {
                    Pipeline.Result result = pipeline.receive();
                    left -= result.number();
                    price -= result.price();
                }
                speeds[round] = ticks * 1e9 / (System.nanoTime() - start);
                require(left == 0 && price == 0);
            }
        }
        return List.copyOf(Quantiles.percentiles()
                .indexes(50, 0, 100)
                .compute(Arrays.copyOfRange(speeds, 1, speeds.length))
                .values());
    }

    private List<Double> latency(Engine engine) throws IOException, SQLException {
        long untimed = warmUp.toMillis() * rate / 1000;
        long ticks = untimed + time.toMillis() * rate / 1000;
        try (Pipeline pipeline = engine.start(Pipeline.Job.FILTER)) {
            long start = System.nanoTime();
            FutureTask<double[]> consumer = new FutureTask<>(() -> consume(pipeline, start, untimed, ticks));
            new Thread(consumer, "consumer").start();
            produce(pipeline, start, ticks);
            return List.copyOf(Quantiles.percentiles()
                    .indexes(50, 90, 99)
                    .compute(requireNonNull(Uninterruptibles.getUninterruptibly(consumer)))
                    .values());
        } catch (ExecutionException e) {
            throw new IOException(Throwables.getRootCause(e).getMessage(), e);
        }
    }

    /** The milliseconds that each timed result took. */
    private double[] consume(Pipeline pipeline, long start, long untimed, long ticks) throws IOException, SQLException {
        DoubleStream.Builder millis = DoubleStream.builder();
        for (long tick = 0; tick < ticks; tick++) {
            if (Ticks.price(tick) > Ticks.THRESHOLD) {
                require(pipeline.receive().equals(new Pipeline.Result(tick, Ticks.price(tick))));
                if (tick >= untimed) {
                    millis.add((System.nanoTime() - start) / 1e6 - due(tick));
                }
            }
        }
        return millis.build().toArray();
    }

    /** In milliseconds from the start. */
    private long due(long tick) {
        return tick * 1000 / rate;
    }

    /** What fell due while a batch was being acknowledged goes in the next, and that wait counts. */
    private void produce(Pipeline pipeline, long start, long ticks) throws IOException, SQLException {
        for (long sent = 0; sent < ticks; ) {
            LockSupport.parkNanos(start + due(sent) * MILLISECOND - System.nanoTime());
            long now = (System.nanoTime() - start) / MILLISECOND;
            long upTo = Longs.min(ticks, sent + BATCH, LongMath.divide((now + 1) * rate, 1000, RoundingMode.CEILING));
            pipeline.send(sent, upTo);
            sent = upTo;
        }
    }

    private static void require(boolean right) throws IOException {
        if (!right) {
            throw new IOException("a result was wrong");
        }
    }
}
