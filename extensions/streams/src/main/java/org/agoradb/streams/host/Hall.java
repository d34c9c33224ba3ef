package org.agoradb.streams.host;

import io.grpc.BindableService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.plan.RoutineUse;
import org.agoradb.proto.Origin;

/** The queries that a site hosts, and the terms on which it takes another. */
public final class Hall implements AutoCloseable {
    /** How often {@link #tick} should be called. */
    public static final Duration TICK = Duration.ofMillis(100);

    private static final int TICKS_PER_GRANT_CHECK = 10;

    /** The site owner's prices. */
    public interface Tariff {
        /** For an hour. Throws {@link #refusal} if the owner will not have the query. */
        Money hourly(Origin origin, List<String> tables, List<Routine> functions, int hosted);
    }

    private final Venue site;
    private final Flink flink;
    private final Supplier<StreamsConfig> config;
    private final Tariff tariff;
    private final Executor threads;
    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private long ticks;

    public Hall(Venue site, Flink flink, Supplier<StreamsConfig> config, Tariff tariff, Executor threads) {
        this.site = site;
        this.flink = flink;
        this.config = config;
        this.tariff = tariff;
        this.threads = threads;
    }

    public static AgoraException refusal(SiteId site, String reason) {
        return Problem.NO_TAKER.with("the query: " + site + " says that " + reason);
    }

    public BindableService service() {
        return new HostService(this, threads);
    }

    /** The price of an hour. Throws if the site will not host the plan. */
    public Money quote(Operator plan, Origin origin) {
        site.checkReading(plan, origin);
        requireRoom();
        return tariff.hourly(
                origin,
                plan.all(Scan.class).stream()
                        .map(scan -> scan.name().toString())
                        .distinct()
                        .toList(),
                RoutineUse.in(plan).stream().map(RoutineUse::routine).toList(),
                runs.size());
    }

    private void requireRoom() {
        int capacity = config.get().capacity();
        if (runs.size() >= capacity) {
            throw refusal(site.self(), "it hosts at most " + capacity + " queries that do not end");
        }
    }

    AgoraException dearer() {
        return refusal(site.self(), "its price has risen");
    }

    /** Returns once the job is up. {@code supervisor} is run at each tick, and may end the run by throwing. */
    public Run start(Order order, Runnable supervisor) {
        Run run = new Run(site, order, supervisor, runs::remove);
        synchronized (this) {
            requireRoom();
            runs.add(run);
        }
        try {
            run.start(flink, config.get().tasks(), threads);
            return run;
        } catch (RuntimeException e) {
            run.close();
            throw e;
        }
    }

    /** Whether the site's capacity has been lowered, and this is among the last that it took on. */
    boolean isSurplus(Run run) {
        return runs.indexOf(run) >= config.get().capacity();
    }

    Duration allowedLag() {
        return config.get().lag();
    }

    public void tick() {
        boolean grantsToo = ++ticks % TICKS_PER_GRANT_CHECK == 0;
        runs.forEach(run -> run.supervise(grantsToo));
        flink.tick();
    }

    @Override
    public void close() {
        runs.forEach(run -> run.fail(Problem.SHUTTING_DOWN.with()));
        flink.close();
    }
}
