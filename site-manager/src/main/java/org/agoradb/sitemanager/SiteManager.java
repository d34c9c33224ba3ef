package org.agoradb.sitemanager;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.BindableService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.agoradb.catalog.Arrival;
import org.agoradb.catalog.Holdings;
import org.agoradb.core.config.Memory;
import org.agoradb.core.error.Problem;
import org.agoradb.core.estimate.Efforts;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Capacity;
import org.agoradb.core.plan.Task;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.wire.Peers;
import org.agoradb.core.wire.Throughputs;
import org.agoradb.sitemanager.exchange.Exchanges;
import org.agoradb.sitemanager.exchange.Inlet;
import org.agoradb.sitemanager.exchange.Outlet;
import org.agoradb.sitemanager.image.Images;
import org.agoradb.sitemanager.image.Upkeep;
import org.agoradb.sitemanager.routine.Hires;
import org.agoradb.sitemanager.routine.Sandboxes;
import org.agoradb.sitemanager.source.Fetcher;
import org.agoradb.sitemanager.source.Sources;
import org.agoradb.storage.Storage;
import org.agoradb.transactions.Snapshot;
import org.agoradb.transactions.Transactions;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a site's tasks, and keeps its images and statistics current. */
public final class SiteManager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SiteManager.class);
    private static final Duration UPKEEP_PERIOD = Duration.ofSeconds(1);
    private static final Duration INTERRUPT_PERIOD = Duration.ofMillis(100);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(10);

    /** A task is large if its joins, groups and sorts are expected to hold more than this part of the engine's memory. */
    private static final int LARGE_SHARE = 16;

    private final Memory limits;
    private final BufferAllocator memory;
    private final Path scratch;
    private final Images images;
    private final Upkeep upkeep;
    private final Fetcher.Supplies supplies;
    private final Sandboxes sandboxes;
    private final Exchanges exchanges;
    private final Efforts efforts;
    private final Admission admission;
    private final AtomicLong assignments = new AtomicLong();
    private final Map<TaskRun, Execution> running = new ConcurrentHashMap<>();

    /** Not bounded, as every task must be there to take its inputs. {@link Admission} bounds those that compute. */
    private final ExecutorService taskThreads = Executors.newCachedThreadPool(Chores.named("task"));

    private final ScheduledExecutorService background = Executors.newScheduledThreadPool(2, Chores.named("upkeep"));

    /** {@code retention}, at least a second, is how long deleted row versions are kept. */
    public SiteManager(
            SiteId self,
            Storage storage,
            Holdings holdings,
            Transactions transactions,
            Peers peers,
            Duration retention,
            Memory limits,
            Supplier<Capacity> capacity,
            Sources sources,
            Sandboxes sandboxes) {
        this.sandboxes = sandboxes;
        this.limits = limits;
        this.memory = new RootAllocator(limits.batches());
        this.scratch = storage.scratch();
        this.efforts = new Efforts(holdings);
        this.admission = new Admission(
                () -> capacity.get().within(limits.engine()),
                Runtime.getRuntime().availableProcessors());
        this.images = new Images(storage, holdings, transactions, limits, memory);
        this.upkeep = new Upkeep(images, retention, sources);
        this.supplies = new Fetcher.Supplies(sources, holdings);
        this.exchanges = new Exchanges(self, peers, memory);
        Chores.repeat(background, UPKEEP_PERIOD, UPKEEP_PERIOD, upkeep::tick);
        Chores.repeat(
                background,
                INTERRUPT_PERIOD,
                INTERRUPT_PERIOD,
                () -> running.keySet().forEach(TaskRun::interruptIfStopped));
    }

    public List<BindableService> services() {
        return List.of(exchanges.service(), upkeep.service(), new Helm(running.values()));
    }

    /** Starts an assignment's tasks and returns at once. */
    public Execution start(Assignment assignment, TaskListener listener) {
        Admission.Rank rank = new Admission.Rank(assignment.home(), assignments.incrementAndGet());
        Iterator<Inlet> inlets = exchanges
                .inlets(assignment.tasks().stream().map(assignment::sourcesOf).toList())
                .iterator();
        List<TaskRun> runs = assignment.tasks().stream()
                .map(task -> {
                    double held = efforts.of(task).bytesHeld();
                    Output output = output(task, assignment, listener);
                    return new TaskRun(
                            task,
                            assignment.snapshot(),
                            images,
                            supplies,
                            new Hires(sandboxes),
                            inlets.next(),
                            held * LARGE_SHARE > limits.engine()
                                    ? new Backlog(output, taskThreads, () -> new BatchFile(scratch, limits, memory))
                                    : output,
                            check -> admission.await(rank, held, check));
                })
                .toList();
        Execution execution = new Execution(assignment.query(), rank, runs, listener);
        for (TaskRun run : runs) {
            running.put(run, execution);
            taskThreads.execute(() -> {
                try {
                    execution.run(run);
                } finally {
                    running.remove(run);
                }
            });
        }
        return execution;
    }

    /**
     * A task's rows, read on this thread; empty unless it only finds a few by key. Nothing could cancel a wait here, so
     * a read that must wait fails instead.
     */
    public Optional<List<List<@Nullable Object>>> readByKey(Task task, Snapshot snapshot) {
        Runnable impatience = () -> {
            throw Problem.CANCELLED.with("a wait");
        };
        return KeyRead.of(task.plan(), images, snapshot, impatience);
    }

    /** Readies a fragment that is arriving for its first scan. */
    public void prepare(Arrival arrival) {
        images.prepare(arrival);
    }

    /** Of tasks over this site's fragments. */
    public Efforts efforts() {
        return efforts;
    }

    public Throughputs throughputs() {
        return exchanges.throughputs();
    }

    public int runningTasks() {
        return running.size();
    }

    /** Whether no task runs, no link is open and no batch is held. */
    public boolean isIdle() {
        return running.isEmpty() && exchanges.openLinks() == 0 && memory.getAllocatedMemory() == 0;
    }

    private Output output(Task task, Assignment assignment, TaskListener listener) {
        if (task.output().routes().isEmpty()) {
            return new HomeOutput(task.plan().columns(), listener, memory);
        }
        List<Outlet> outlets = task.output().routes().stream()
                .map(route -> exchanges.outlet(
                        assignment.link(task.output().exchange(), task.id(), route.consumer()),
                        assignment.site(route.consumer())))
                .toList();
        return new RoutedOutput(task, outlets, memory);
    }

    @Override
    public void close() {
        running.values().forEach(execution -> execution.fail(Problem.SHUTTING_DOWN.with()));
        upkeep.finish();
        for (ExecutorService threads : List.of(taskThreads, background)) {
            threads.shutdown();
            if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, CLOSING_PATIENCE)) {
                LOG.warn("Stopping although some work has not ended");
            }
        }
        images.close();
    }
}
