package org.agoradb.providers;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.agoradb.core.error.AgoraException;
import org.agoradb.core.error.Problem;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source, and whether it was reached when last tried. A site declines work on one that was not. */
final class Attachment implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

    /** Long enough for the query that found it down to be auctioned again. */
    private static final Duration LEAST_OUTAGE = Duration.ofSeconds(2);

    private record Outage(String reason, Stopwatch since) {}

    final SourceConfig config;
    private final String name;
    private final Source source;
    private final AtomicBoolean probing = new AtomicBoolean();
    private final LongAdder rowsRead = new LongAdder();
    private volatile @Nullable Outage outage;

    Attachment(String name, SourceConfig config) {
        this.name = name;
        this.config = config;
        this.source = config.opener().open(name);
    }

    long rowsRead() {
        return rowsRead.sum();
    }

    Optional<String> outage() {
        return Optional.ofNullable(outage).map(Outage::reason);
    }

    @Override
    public Contents describe(String schema, Predicate<String> wanted) {
        return watched(() -> source.describe(schema, wanted));
    }

    @Override
    public FragmentStatistics measure(TableDefinition table) {
        return watched(() -> source.measure(table));
    }

    @Override
    public boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        return watched(() -> source.computes(plan, tables));
    }

    @Override
    public void read(Request request, Consumer<List<@Nullable Object>> rows) {
        watched(() -> {
            source.read(request, rows.andThen(row -> rowsRead.increment()));
            return true;
        });
    }

    /** Sees whether one that was down is back. */
    @Override
    public void probe() {
        Outage known = outage;
        if (known != null
                && known.since().elapsed().compareTo(LEAST_OUTAGE) >= 0
                && probing.compareAndSet(false, true)) {
            try {
                source.probe();
                outage = null;
            } catch (AgoraException e) {
                outage = new Outage(e.getMessage(), Stopwatch.createStarted());
            } finally {
                probing.set(false);
            }
        }
    }

    @Override
    public void close() {
        source.close();
    }

    @CanIgnoreReturnValue
    private <T> T watched(Supplier<T> use) {
        try {
            return use.get();
        } catch (AgoraException e) {
            if (e.is(Problem.SOURCE_DOWN)) {
                if (outage == null) {
                    LOG.warn("Declining work on {} for now: {}", name, e.getMessage());
                }
                outage = new Outage(e.getMessage(), Stopwatch.createStarted());
            }
            throw e;
        }
    }
}
