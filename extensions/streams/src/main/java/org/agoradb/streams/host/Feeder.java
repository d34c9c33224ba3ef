package org.agoradb.streams.host;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.agoradb.core.id.Words;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.ValueText;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.proto.Cargo;
import org.agoradb.proto.FlowCheckpoint;
import org.agoradb.proto.HostReport;
import org.agoradb.proto.Round;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamPosition;
import org.agoradb.proto.TailRequest;
import org.agoradb.streams.flow.Flow;
import org.agoradb.streams.log.Tailer;

/** Turns a run's entries and its tables' changes into rounds, on a thread of its own. It sends whatever it has as soon as nothing more is at hand. */
final class Feeder {
    private static final int ROUND_ROWS = 4096;
    private static final int ROUND_BYTES = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMillis(50);
    private static final Duration PULSE = Duration.ofSeconds(1);

    /** What the site keeps of a round until the job has answered it. */
    record Ticket(List<HostReport.Late> late, Optional<FlowCheckpoint.Builder> checkpoint) {}

    private final List<TableDefinition> streams = new ArrayList<>();
    private final List<Set<Integer>> readable = new ArrayList<>();
    private final List<Integer> ports = new ArrayList<>();
    private final List<TableFeed> tables = new ArrayList<>();
    private final Merge merge;
    private final Clock clock;
    private final Saving saving;
    private final BiConsumer<Round, Ticket> job;
    private final int mostEvents;
    private final List<HostReport.Late> late = new ArrayList<>();
    private Round.Builder round = Round.newBuilder();
    private long watermark;
    private int rows;
    private long bytes;
    private boolean hasNews = true;
    private long sentAt;

    /** The stamp of the entry that it is at; 0 while it waits for one. */
    private volatile long busyWith;

    /** {@code job} waits while too many rounds are under way. */
    Feeder(Venue site, Order order, Flow flow, Saving saving, BiConsumer<Round, Ticket> job) {
        List<Tailer> logs = new ArrayList<>();
        for (StreamPosition position : order.from().getPositionsList()) {
            List<Scan> scans = order.plan().all(Scan.class).stream()
                    .filter(scan -> scan.table().toString().equals(position.getTable()))
                    .toList();
            TableDefinition stream = site.table(scans.get(0));
            readable.add(
                    scans.stream().flatMap(scan -> scan.columnIds().stream()).collect(Collectors.toSet()));
            streams.add(stream);
            ports.add(flow.portOf(stream.id()));
            logs.add(new Tailer(
                    site.leaders(),
                    stream,
                    TailRequest.newBuilder()
                            .setAfter(position)
                            .setOrigin(order.origin())
                            .addAllColumns(Iterables.getLast(readable))
                            .setEager(!order.durable())
                            .setMerging(order.from().getPositionsCount() > 1)
                            .build()));
        }
        flow.tableScans()
                .forEach(scan -> tables.add(new TableFeed(
                        site, scan, tables.size(), order.start().since().micros())));
        this.merge = new Merge(logs);
        this.clock = new Clock(
                order.from(),
                order.start().at().map(Micros::of).orElse(Long.MIN_VALUE),
                flow.stages() == 0 ? Optional.empty() : Optional.of(flow::reopensAt));
        this.saving = saving;
        this.job = job;
        this.mostEvents = (int) Math.max(1, ROUND_ROWS / flow.fanOut());
        this.watermark = clock.watermark();
        round.addAllRestored(order.from().getStateList());
    }

    long busyWith() {
        return busyWith;
    }

    /** Ends only when {@code check} or something else throws. */
    void run(Runnable check) {
        try (merge) {
            while (true) {
                check.run();
                Optional<Merge.Next> next = merge.next();
                if (next.isPresent()) {
                    feed(next.get().stream(), next.get().entry(), check);
                } else if (hasNews || saving.isDue() || System.nanoTime() - sentAt > PULSE.toNanos()) {
                    send(saving.begins());
                } else {
                    busyWith = 0;
                    merge.fetch(PATIENCE, check);
                }
            }
        }
    }

    private void feed(int stream, StreamEntry entry, Runnable check) {
        busyWith = entry.getStamp();
        followTables(entry.getStamp(), check);
        Clock.Verdict verdict = clock.admit(stream, entry);
        verdict.late().forEach(place -> late.add(late(stream, entry, place)));
        Cargo.Builder cargo = null;
        for (ByteString event : verdict.onTime()) {
            if (rows >= mostEvents || bytes >= ROUND_BYTES) {
                send(false);
                cargo = null;
            }
            cargo = cargo == null ? round.addCargoBuilder().setPort(ports.get(stream)) : cargo;
            cargo.addRows(event);
            rows++;
            bytes += event.size();
        }
        watermark = clock.watermark();
        hasNews = true;
        saving.fed(entry.getSerializedSize());
        if (verdict.flush() || late.size() >= ROUND_ROWS || saving.isDue()) {
            round.setFlush(verdict.flush()).setLatest(clock.latest());
            send(saving.begins());
        }
    }

    /** Changes apply at the start of a round, so the events before them go first. */
    private void followTables(long stamp, Runnable check) {
        List<Round.Change> changes = new ArrayList<>();
        tables.forEach(table -> table.addUpTo(stamp, changes, check));
        for (List<Round.Change> some : Lists.partition(changes, ROUND_ROWS)) {
            if (hasNews) {
                send(false);
            }
            round.addAllChanges(some);
            hasNews = true;
        }
    }

    /** It shows only the columns that the query reads, as its owner may have no grant on the rest. */
    private HostReport.Late late(int stream, StreamEntry entry, int place) {
        EncodedRow values = new EncodedRow(entry.getEvents(place).toByteArray());
        String event = streams.get(stream).columns().stream()
                .filter(column -> readable.get(stream).contains(column.id()))
                .map(column -> Words.quoted(column.name()) + " = "
                        + Optional.ofNullable(values.get(column.id() - 1))
                                .map(value -> "'" + ValueText.format(value).replace("'", "''") + "'")
                                .orElse("NULL"))
                .collect(Collectors.joining(", "));
        return HostReport.Late.newBuilder()
                .setStream(streams.get(stream).name().toString())
                .setTime(entry.getTimes(place))
                .setEvent(event)
                .build();
    }

    /** It may {@code save} only between entries. */
    private void send(boolean save) {
        job.accept(
                round.setWatermark(watermark).setSave(save).build(),
                new Ticket(List.copyOf(late), save ? Optional.of(clock.checkpoint()) : Optional.empty()));
        round = Round.newBuilder();
        late.clear();
        rows = 0;
        bytes = 0;
        hasNews = false;
        sentAt = System.nanoTime();
    }
}
