package org.agoradb.daemon;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agoradb.coordinator.market.Receipt;
import org.agoradb.coordinator.session.SqlService;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Money;
import org.agoradb.daemon.identity.Credentials;
import org.agoradb.yellowpages.Directory;

/** What a site tells Prometheus. No meter names a user or a table. */
final class Meters {
    private static final Duration[] BUCKETS = IntStream.of(1, 5, 25, 100, 500, 2500, 10_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Receipt.State, Counter> queries = new EnumMap<>(Receipt.State.class);
    private final Timer delay;
    private final Counter charged;
    private final Counter shipped;
    private final Counter tasks;
    private final Counter sold;

    Meters(SiteId self) {
        registry.config().commonTags("site", self.name());
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        Stream.of(Receipt.State.values())
                .filter(state -> state != Receipt.State.RUNNING)
                .forEach(state -> queries.put(
                        state,
                        counter("agora.queries", "Queries of its clients that have ended", "state", state.toString())));
        delay = Timer.builder("agora.query.duration")
                .description("From a finished query's text to its last row")
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
        charged = counter("agora.charged.credits", "What its clients were charged");
        shipped = counter("agora.shipped.bytes", "What its clients' queries sent between sites");
        tasks = counter("agora.tasks.delivered", "Tasks that it has run to their end");
        sold = counter("agora.sold.credits", "The prices of the tasks that it delivered to other sites");
    }

    void bought(Receipt receipt, Money charge) {
        requireNonNull(queries.get(receipt.state())).increment();
        if (receipt.state() == Receipt.State.FINISHED) {
            delay.record(receipt.planning().plus(receipt.auction()).plus(receipt.delay()));
        }
        charged.increment(charge.credits().doubleValue());
        shipped.increment((double) receipt.bytesShipped());
    }

    void delivered(Money price) {
        tasks.increment();
        sold.increment(price.credits().doubleValue());
    }

    void watch(Premises premises, Directory directory, SqlService clients, Optional<Credentials> credentials) {
        gauge("agora.sessions", "Open connections of clients", clients::sessions);
        gauge("agora.statements", "Statements of clients that are under way", clients::statements);
        gauge("agora.tasks.running", "Tasks that it is running", premises.manager()::runningTasks);
        gauge("agora.load", "Running tasks for each core", premises::load);
        gauge("agora.held.bytes", "The size of the fragments that it holds", premises.trader()::bytesHeld);
        for (boolean up : List.of(true, false)) {
            gauge(
                    "agora.sites",
                    "Sites that it knows",
                    () -> directory.members().stream()
                            .filter(member -> member.up() == up)
                            .count(),
                    "state",
                    up ? "up" : "down");
        }
        credentials.ifPresent(own -> gauge(
                "agora.certificate.expiry.seconds",
                "When its certificate runs out, since 1970",
                () -> own.certificate().getNotAfter().toInstant().getEpochSecond()));
    }

    String scrape() {
        return registry.scrape();
    }

    private Counter counter(String name, String meaning, String... tags) {
        return Counter.builder(name).description(meaning).tags(tags).register(registry);
    }

    private void gauge(String name, String meaning, Supplier<Number> value, String... tags) {
        Gauge.builder(name, value).description(meaning).tags(tags).register(registry);
    }
}
