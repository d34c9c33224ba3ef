package org.agoradb.daemon;

import io.grpc.BindableService;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.agoradb.bidder.pricing.Job;
import org.agoradb.bidder.pricing.Price;
import org.agoradb.coordinator.session.Home;
import org.agoradb.coordinator.system.Columns;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.market.Durations;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Routine;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.schema.SystemTable;
import org.agoradb.core.thread.Chores;
import org.agoradb.core.type.SqlType;
import org.agoradb.proto.Origin;
import org.agoradb.streams.host.Flink;
import org.agoradb.streams.host.Hall;
import org.agoradb.streams.host.StreamsConfig;
import org.agoradb.streams.host.Venue;
import org.agoradb.streams.log.Logs;
import org.agoradb.streams.steward.Desk;
import org.agoradb.streams.steward.Stewards;
import org.agoradb.streams.steward.Till;

/** A site's streams, wired together: the logs that it keeps, and the queries that it hosts or is steward of. Until it has any, they take no port or process. */
final class Waterworks implements AutoCloseable {
    /** The CPU seconds for which an hour of hosting is priced: a tenth of a core. */
    private static final double CPU_SECONDS_AN_HOUR = 360;

    final Desk desk;
    final Logs logs;
    final Hall hall;
    final Stewards stewards;

    /** Its chores wait for the disk and for other sites. */
    final ScheduledExecutorService chores = Executors.newScheduledThreadPool(2, Chores.named("streams"));

    private final Logs.Premises premises;
    private final Venue venue;
    private final Treasury treasury;
    private final Arcade arcade;
    private final List<BindableService> services;

    Waterworks(
            Logs.Premises premises,
            Venue venue,
            Defences defences,
            Treasury treasury,
            Arcade arcade,
            Path flinkLog,
            Executor threads) {
        this.premises = premises;
        this.venue = venue;
        this.treasury = treasury;
        this.arcade = arcade;
        Supplier<StreamsConfig> config = () -> defences.config.get().streams();
        logs = new Logs(premises);
        hall = new Hall(
                venue,
                new Flink(config, premises.storage().streams().resolve("flink"), flinkLog, threads),
                config,
                this::hourly,
                threads);
        desk = new Desk(venue, hall, new Till(treasury.ledger, treasury.cashier));
        stewards = new Stewards(threads);
        services = List.of(logs.service(venue.inspector(), defences.denials, threads), hall.service());
    }

    List<BindableService> services() {
        return services;
    }

    Stewards.Office office(Home home) {
        return new Stewards.Office(
                venue,
                premises.holdings(),
                home,
                desk.till(),
                premises.storage().streams().resolve("checkpoints"));
    }

    /** The load counts whole queries to a core, so that a site which has Flink up is not outbid for its second by one that would have to start it. */
    private Money hourly(Origin origin, List<String> tables, List<Routine> functions, int hosted) {
        functions.stream()
                .flatMap(function -> arcade.objection(function).stream())
                .findFirst()
                .ifPresent(reason -> {
                    throw Hall.refusal(venue.self(), reason);
                });
        int load = hosted / Premises.CORES;
        SiteId buyer = new SiteId(origin.getHome());
        Price price = treasury.counter.price(new Job(
                origin.getRequester(),
                buyer,
                buyer,
                "stream",
                tables,
                List.of(),
                0,
                LocalDateTime.now(ZoneId.systemDefault()),
                load,
                new Job.Usage(CPU_SECONDS_AN_HOUR * (1 + load), 0, 0)));
        if (price instanceof Price.Refused refused) {
            throw Hall.refusal(venue.self(), refused.reason());
        }
        return ((Price.Asked) price).cost();
    }

    /** This site's own rows of each. */
    List<SystemTable> tables() {
        Function<Logs.Listed, Streaming.Events> events =
                row -> row.stream().events().orElseThrow();
        SystemTable streams = new Columns<Logs.Listed>()
                .text("schema_name", row -> row.stream().name().schema())
                .text("name", row -> row.stream().name().name())
                .text("site", row -> venue.self())
                .text("role", Logs.Listed::role)
                .add("in_step", SqlType.BOOLEAN, Logs.Listed::mirrored)
                .text(
                        "ordered_by",
                        row -> row.stream()
                                .column(events.apply(row).timeColumn())
                                .name())
                .text("slack", events.andThen(kind -> Durations.format(kind.slack())))
                .text(
                        "timeout",
                        events.andThen(
                                kind -> kind.timeout().map(Durations::format).orElse("")))
                .text("retention", events.andThen(kind -> Durations.format(kind.retention())))
                .add("events", SqlType.BIGINT, row -> row.head().getTotalEvents())
                .add("late_events", SqlType.BIGINT, row -> row.head().getTotalLate())
                .add("silent", SqlType.BOOLEAN, row -> row.head().getSilent())
                .table("streams", () -> {
                    logs.tick();
                    return logs.list();
                });
        return List.of(streams, stewards.table(venue.self(), premises.holdings(), venue.catalog()));
    }

    @Override
    public void close() {
        chores.shutdown();
        try (logs) {
            hall.close();
        }
    }
}
