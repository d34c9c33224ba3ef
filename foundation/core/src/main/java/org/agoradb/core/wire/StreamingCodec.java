package org.agoradb.core.wire;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.agoradb.core.id.TableId;
import org.agoradb.core.market.Money;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.schema.Streaming;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.type.Micros;
import org.agoradb.proto.TableSpec;

/** Streams and continuous queries, within a table's definition. */
final class StreamingCodec {
    private StreamingCodec() {}

    static void encode(Streaming streaming, TableSpec.Builder table) {
        if (streaming instanceof Streaming.Events events) {
            table.getEventsBuilder()
                    .setTimeColumn(events.timeColumn())
                    .setSlackNanos(events.slack().toNanos())
                    .setTimeoutNanos(events.timeout().orElse(Duration.ZERO).toNanos())
                    .setRetentionNanos(events.retention().toNanos());
            return;
        }
        Streaming.Standing query = (Streaming.Standing) streaming;
        TableSpec.Standing.Builder spec = table.getStandingBuilder()
                .setQuery(SchemaCodec.query(query.plan(), query.dependencies()))
                .setTarget(query.target().toString())
                .setText(query.wording().text())
                .setSchema(query.wording().schema())
                .setSince(query.start().since().micros())
                .setPaused(query.paused());
        query.start()
                .positions()
                .forEach(start -> spec.addStartsBuilder()
                        .setStream(start.stream().toString())
                        .setIndex(start.index())
                        .setStamp(start.stamp())
                        .setSilent(start.silent()));
        query.start().at().map(Micros::of).ifPresent(spec::setStartingAt);
        query.budget().map(Money::micros).ifPresent(spec::setHourlyBudgetMicros);
    }

    static Optional<Streaming> decode(TableSpec table) {
        if (table.hasEvents()) {
            TableSpec.Events events = table.getEvents();
            return Optional.of(new Streaming.Events(
                    events.getTimeColumn(),
                    Duration.ofNanos(events.getSlackNanos()),
                    Optional.of(Duration.ofNanos(events.getTimeoutNanos())).filter(timeout -> !timeout.isZero()),
                    Duration.ofNanos(events.getRetentionNanos())));
        }
        return table.hasStanding() ? Optional.of(standing(table.getStanding())) : Optional.empty();
    }

    private static Streaming standing(TableSpec.Standing spec) {
        List<Streaming.Position> positions = spec.getStartsList().stream()
                .map(start -> new Streaming.Position(
                        TableId.parse(start.getStream()), start.getIndex(), start.getStamp(), start.getSilent()))
                .toList();
        return new Streaming.Standing(
                PlanDecoder.decode(spec.getQuery().getPlan(), Operator.class),
                SchemaCodec.dependencies(spec.getQuery()),
                TableId.parse(spec.getTarget()),
                new Streaming.Wording(spec.getText(), spec.getSchema()),
                new Streaming.Start(
                        spec.hasStartingAt() ? Optional.of(Micros.toInstant(spec.getStartingAt())) : Optional.empty(),
                        positions,
                        new Timestamp(spec.getSince())),
                spec.hasHourlyBudgetMicros() ? Optional.of(new Money(spec.getHourlyBudgetMicros())) : Optional.empty(),
                spec.getPaused());
    }
}
