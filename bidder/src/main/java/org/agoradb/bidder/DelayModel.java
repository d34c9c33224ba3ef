package org.agoradb.bidder;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.Arrays;
import java.util.Queue;
import java.util.stream.IntStream;
import org.agoradb.core.estimate.Effort;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;

/**
 * How long a task takes when it has this site to itself, learnt from the tasks that the site has finished.
 *
 * <p>A regression finds how much slower than standard the site is in each phase of a task. It cannot mend a wrong guess
 * at a task's rows, so a task of a shape that ran lately is timed by those runs instead.
 */
final class DelayModel {
    private static final int SAMPLES_KEPT = 256;
    private static final int REFIT_EVERY = 8;

    /** Each phase is drawn toward the standard as if by one sample of this weight. */
    private static final double PRIOR_WEIGHT = 0.1;

    private static final double LEAST_SLOWNESS = 0.05;
    private static final double LEAST_SECONDS = 1e-5;

    /** The median of so many runs ignores a stray one, and follows a real change after three. */
    private static final int RUNS_KEPT = 5;

    /** A site that has stopped winning a shape must get the chance to show that it is quick again. */
    private static final Duration SHAPE_LIFE = Duration.ofMinutes(2);

    private static final int MOST_SHAPES = 10_000;

    private record Sample(Effort effort, double seconds) {}

    private final Queue<Sample> samples = EvictingQueue.create(SAMPLES_KEPT);
    private final Cache<Long, Queue<Double>> runs;
    private double[] slowness = {1, 1, 1, 1, 1};
    private long unfitted;

    DelayModel(Ticker ticker) {
        runs = Caffeine.newBuilder()
                .maximumSize(MOST_SHAPES)
                .expireAfterWrite(SHAPE_LIFE)
                .ticker(ticker::read)
                .executor(Runnable::run)
                .build();
    }

    synchronized double seconds(Effort effort) {
        Queue<Double> ratios = runs.getIfPresent(effort.shape());
        if (ratios == null) {
            return fitted(effort);
        }
        // A first run may have waited for code to load, so the fit has a vote until there are runs enough.
        double[] votes = new double[ratios.size() <= 2 ? ratios.size() + 1 : ratios.size()];
        double standard = effort.standardSeconds();
        int cast = 0;
        for (double ratio : ratios) {
            votes[cast++] = ratio * standard;
        }
        if (cast < votes.length) {
            votes[cast] = fitted(effort);
        }
        Arrays.sort(votes);
        return Math.sqrt(votes[(votes.length - 1) / 2] * votes[votes.length / 2]);
    }

    synchronized void learn(Effort effort, Duration alone) {
        double seconds = Math.max(LEAST_SECONDS, alone.toNanos() / 1e9);
        Queue<Double> ratios = runs.get(effort.shape(), shape -> EvictingQueue.create(RUNS_KEPT));
        ratios.add(seconds / effort.standardSeconds());
        runs.put(effort.shape(), ratios);
        samples.add(new Sample(effort, seconds));
        unfitted++;
    }

    /** The fit is made only when it is wanted, which it is not while tasks of known shapes repeat. */
    private double fitted(Effort effort) {
        if (unfitted >= REFIT_EVERY) {
            unfitted = 0;
            slowness = fit();
        }
        double[] phases = effort.phases();
        return IntStream.range(0, phases.length)
                .mapToDouble(i -> phases[i] * slowness[i])
                .sum();
    }

    /** Least squares on the relative error, so that long tasks do not drown short ones. */
    private double[] fit() {
        int phases = slowness.length;
        double[][] x = new double[phases + samples.size()][phases];
        double[] y = new double[x.length];
        int row = 0;
        for (; row < phases; row++) {
            x[row][row] = PRIOR_WEIGHT;
            y[row] = PRIOR_WEIGHT;
        }
        for (Sample sample : samples) {
            // A task whose rows were guessed far too high says nothing of the machine, and must not outweigh the rest.
            double scale = Math.max(sample.seconds(), sample.effort().standardSeconds());
            x[row] = Arrays.stream(sample.effort().phases())
                    .map(phase -> phase / scale)
                    .toArray();
            y[row++] = sample.seconds() / scale;
        }
        OLSMultipleLinearRegression regression = new OLSMultipleLinearRegression();
        regression.setNoIntercept(true);
        regression.newSampleData(y, x);
        return Arrays.stream(regression.estimateRegressionParameters())
                .map(factor -> Math.max(LEAST_SLOWNESS, factor))
                .toArray();
    }
}
