package org.agoradb.streams.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Conditions;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator;
import org.agoradb.core.plan.Operator.Filter;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.schema.FragmentStatistics;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.type.Micros;
import org.agoradb.core.type.SqlType;
import org.agoradb.core.type.Values;
import org.agoradb.core.wire.EncodedRow;
import org.agoradb.proto.Origin;
import org.agoradb.proto.StreamEntry;
import org.agoradb.proto.StreamHead;
import org.agoradb.proto.TailRequest;
import org.agoradb.sitemanager.source.Source;
import org.jspecify.annotations.Nullable;

/** A stream's retained events as a table. A scan gives all that were acknowledged when it began, whatever its query's snapshot. */
public record History(SiteId self, Leaders leaders) implements Source {
    private static final Duration PATIENCE = Duration.ofMillis(100);

    /** The times from one to another, and whether only the late events among them are wanted. */
    private record Wanted(long from, long to, boolean late) {
        static final Wanted ALL = new Wanted(Long.MIN_VALUE, Long.MAX_VALUE, false);

        Wanted and(Wanted other) {
            return new Wanted(Math.max(from, other.from), Math.min(to, other.to), late || other.late);
        }
    }

    @Override
    public Contents describe(String schema, Predicate<String> wanted) {
        return new Contents(List.of(), List.of());
    }

    @Override
    public FragmentStatistics measure(TableDefinition stream) {
        return Logs.statistics(
                stream, leaders.locate(stream, OptionalLong.empty(), () -> {}).getRetainedEvents());
    }

    @Override
    public boolean computes(Operator plan, Function<Scan, TableDefinition> tables) {
        return wanted(plan, tables).isPresent();
    }

    private static Optional<Wanted> wanted(Operator plan, Function<Scan, TableDefinition> tables) {
        if (!(plan instanceof Filter filter && filter.input() instanceof Scan scan)) {
            return Optional.of(Wanted.ALL).filter(all -> plan instanceof Scan);
        }
        Optional<Wanted> all = Optional.of(Wanted.ALL);
        for (Expression condition : Conditions.conjuncts(filter.condition())) {
            all = all.flatMap(
                    soFar -> wanted(condition, scan, tables.apply(scan)).map(soFar::and));
        }
        return all;
    }

    private static Optional<Wanted> wanted(Expression condition, Scan scan, TableDefinition stream) {
        BiPredicate<Expression, Integer> isColumn = (expression, id) -> expression instanceof Column column
                && scan.columns().contains(column)
                && scan.columnIds().get(scan.columns().indexOf(column)).equals(id);
        if (isColumn.test(condition, Scan.LATE)) {
            return Optional.of(new Wanted(Long.MIN_VALUE, Long.MAX_VALUE, true));
        }
        if (!(condition instanceof Call call
                && call.function().isComparison()
                && isColumn.test(call.operand(0), stream.events().orElseThrow().timeColumn())
                && call.operand(1) instanceof Literal bound
                && bound.value() != null
                && !bound.type().is(SqlType.Kind.DATE))) {
            return Optional.empty();
        }
        long time = Micros.of(Values.timestamp(bound.value()));
        return switch (call.function()) {
            case EQUAL -> Optional.of(new Wanted(time, time, false));
            case GREATER -> Optional.of(new Wanted(time + 1, Long.MAX_VALUE, false));
            case GREATER_OR_EQUAL -> Optional.of(new Wanted(time, Long.MAX_VALUE, false));
            case LESS -> Optional.of(new Wanted(Long.MIN_VALUE, time - 1, false));
            case LESS_OR_EQUAL -> Optional.of(new Wanted(Long.MIN_VALUE, time, false));
            default -> Optional.empty();
        };
    }

    /** The user's grants were checked when the task was taken on, so the site reads as itself. */
    @Override
    public void read(Request request, Consumer<List<@Nullable Object>> rows) {
        Scan scan = request.plan().all(Scan.class).get(0);
        TableDefinition stream = request.tables().apply(scan);
        Wanted wanted = wanted(request.plan(), request.tables()).orElseThrow();
        StreamHead head = leaders.locate(stream, OptionalLong.of(wanted.from), request.check());
        Origin origin = Origin.newBuilder()
                .setHome(self.name())
                .setRequester(self.asRequester())
                .build();
        try (Tailer log = new Tailer(
                leaders,
                stream,
                TailRequest.newBuilder()
                        .setAfter(head.getPosition())
                        .setOrigin(origin)
                        .build())) {
            for (long read = head.getPosition().getIndex(); read < head.getLast(); ) {
                request.check().run();
                if (log.entries().isEmpty()) {
                    log.fetch(PATIENCE, request.check());
                } else {
                    give(log.entries().remove(), wanted, scan, rows);
                    read++;
                }
            }
        }
    }

    private static void give(StreamEntry entry, Wanted wanted, Scan scan, Consumer<List<@Nullable Object>> rows) {
        Set<Integer> late = Set.copyOf(entry.getLateList());
        for (int i = 0; i < entry.getEventsCount(); i++) {
            if (entry.getTimes(i) >= wanted.from
                    && entry.getTimes(i) <= wanted.to
                    && (!wanted.late || late.contains(i))) {
                EncodedRow event = new EncodedRow(entry.getEvents(i).toByteArray());
                List<@Nullable Object> row = new ArrayList<>(scan.columnIds().size());
                for (int id : scan.columnIds()) {
                    row.add(id == Scan.LATE ? (Object) late.contains(i) : event.get(id - 1));
                }
                rows.accept(row);
            }
        }
    }

    @Override
    public void close() {}
}
